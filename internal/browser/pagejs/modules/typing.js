// Gets a field ready for text, and sees what becomes of the text.

import {rules} from './rules.js';
import {isEditor} from './states.js';
import {isText} from './tree.js';

const WHOLE_VALUES = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'];
const NO_TYPING = ['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit'];

/**
 * How el takes text, as keyboard.Field in Go has it, or '' if it does not.
 * @param {Element} el
 */
export function fieldKind(el) {
  if (el.localName === 'select') return 'select';
  if (el.localName === 'textarea') return 'keys';
  if (el.localName !== 'input') return isEditor(el) ? 'editable' : '';
  const {type} = /** @type {HTMLInputElement} */ (el);
  if (NO_TYPING.includes(type)) return '';
  return WHOLE_VALUES.includes(type) ? 'value' : 'keys';
}

/** @param {Element} el */
const contentOf = (el) => isEditor(el) ? el.innerText : /** @type {HTMLInputElement} */ (el).value;

/**
 * @typedef {object} Typing
 * @property {Element} el
 * @property {() => Element[]} findAgain for a field that the page has drawn anew
 * @property {string} before what el held when the text began to arrive
 * @property {boolean} begun
 * @property {Map<Element, string>} others what the other fields held
 * @property {InputEvent[]} overlong the insertions that did not fit a maxlength
 * @property {MutationRecord[]} changes
 * @property {MutationObserver} observer
 */

/** @type {Typing | null} */
let typing = null;

/** @param {Element} el */
function fieldsBeside(el) {
  const roots = new Set([document, /** @type {Document | ShadowRoot} */ (el.getRootNode())]);
  return [...roots].flatMap((root) => [...root.querySelectorAll('input:not([type=hidden]), textarea')]).filter((other) => other !== el);
}

/** @param {KeyboardEvent} event */
function onTypedKey({key, isTrusted}) {
  if (!typing || typing.begun || !isTrusted || key === 'Delete' || key === 'End') return;
  typing.begun = true;
  typing.before = contentOf(typing.el); // now that it has been cleared
}

/** @param {InputEvent} event */
function onInsertion(event) {
  if (!typing || !event.isTrusted) return;
  const {maxLength, value, selectionStart, selectionEnd, type} = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (!event.inputType.startsWith('insert') || !(maxLength >= 0) || type === 'number') return;
  const replaced = selectionStart === null ? String(getSelection()).length : Number(selectionEnd) - selectionStart;
  if (value.length - replaced + (event.data?.length ?? 0) > maxLength) typing.overlong.push(event);
}

export function stopTyping() {
  typing?.observer.disconnect();
  typing = null;
}

/**
 * @param {Element} el
 * @param {Typing['findAgain']} findAgain
 */
function watchTyping(el, findAgain) {
  stopTyping();
  /** @type {MutationRecord[]} */
  const changes = [];
  const observer = new MutationObserver((records) => { changes.push(...records.slice(0, 1000 - changes.length)); });
  typing = {el, findAgain, before: contentOf(el), begun: false, others: new Map(), overlong: [], changes, observer};
  if (!rules.fieldsMayFormat) return;
  for (const other of fieldsBeside(el)) typing.others.set(other, contentOf(other));
  for (const root of [document, el.getRootNode()]) observer.observe(root, {subtree: true, childList: true, characterData: true});
  addEventListener('keydown', onTypedKey, true);
  addEventListener('beforeinput', onInsertion, true);
}

/**
 * Selects the field's text, goes to its end, or leaves the caret where it is.
 * @param {Element} el
 * @param {'replace' | 'append' | 'caret'} place
 * @param {Typing['findAgain']} findAgain
 */
export function prepareField(el, place, findAgain) {
  const input = /** @type {HTMLInputElement} */ (el);
  const kind = fieldKind(el);
  const field = {kind, empty: kind === 'editable' ? !el.textContent : !input.value && !input.validity.badInput, caret: true, selected: false};
  if (place === 'caret') field.selected = String(getSelection()) !== '';
  if (kind === 'editable' && place !== 'caret') {
    getSelection()?.selectAllChildren(el);
    if (place === 'append') getSelection()?.collapseToEnd();
  } else if (kind === 'keys' && place === 'replace') {
    input.select();
  } else if (kind === 'keys' && place === 'append') {
    field.caret = input.selectionStart !== null;
    if (field.caret) input.setSelectionRange(input.value.length, input.value.length);
  }
  watchTyping(el, findAgain);
  return field;
}

const MAX_ADDED = 20000;

/** What has become of the text so far, as keyboard.Outcome in Go has it, or null if nothing is being typed. */
export function typingOutcome() {
  if (!typing) return null;
  const {before, others, overlong, changes, observer} = typing;
  const again = rules.fieldsMayFormat && !typing.el.isConnected ? typing.findAgain().filter(fieldKind) : [];
  const el = again.length === 1 ? again[0] : typing.el;
  const outcome = {value: contentOf(el), before, gone: !el.isConnected, cutAt: 0, others: /** @type {string[]} */ ([]), added: ''};
  if (!rules.fieldsMayFormat) return outcome;
  const cut = overlong.find((event) => !event.defaultPrevented);
  if (cut) outcome.cutAt = Math.max(1, /** @type {HTMLInputElement} */ (el).maxLength || 0);
  outcome.others = fieldsBeside(el).filter((other) => contentOf(other) !== (others.get(other) ?? '')).map(contentOf);
  changes.push(...observer.takeRecords());
  for (const node of new Set(changes.flatMap(({target, addedNodes}) => isText(target) ? [target] : [...addedNodes]))) {
    if (node.isConnected && !el.contains(node) && !node.contains(el) && outcome.added.length < MAX_ADDED) outcome.added += ' ' + node.textContent?.slice(0, MAX_ADDED);
  }
  return outcome;
}
