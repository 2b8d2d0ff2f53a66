// Has a key paste the run's content. That is put back on the browser's clipboard first, so that the paste is the browser's own.
// Only if the browser then finds something else is the text inserted in its stead.

import {listen} from './builtins.js';
import {MARKUP, PLAIN_TEXT, isOwnContent, textsOfTransfer} from './copied.js';
import {focusedElement} from './tree.js';
import {keepListening} from './wrap.js';

/** @import {Copied} from './copied.js' */

const runCommand = Document.prototype.execCommand;

/**
 * The paste that is under way.
 * @type {{own: Copied, steady: DataTransfer, puttingBack?: boolean, before?: InputEvent, found?: DataTransfer | null} | null}
 */
let pasting = null;

/**
 * Says that the key or the middle click which comes next pastes, and what.
 * @param {Copied} own
 */
export function expectPaste(own) {
  pasting = {own, steady: new DataTransfer()};
}

/** Reports whether the focus is in a frame that may run no scripts, so that nothing hears what a key copies there. */
export function focusIsUnseen() {
  const focused = focusedElement();
  return Boolean(focused?.matches('iframe[sandbox]:not([sandbox~="allow-scripts" i])'));
}

keepListening(() => {
  listen(window, 'keydown', putBackAtKey, true);
  listen(window, 'paste', startPaste, true);
  listen(window, 'beforeinput', announcePaste, true);
  listen(window, 'textInput', checkPaste, true);
  listen(window, 'keyup', endPaste, true);
});

/**
 * @param {DataTransfer} transfer
 * @param {Copied} copied
 */
function fillTransfer(transfer, copied) {
  for (const [type, text] of Object.entries(copied)) {
    if (text) transfer.setData(type, text);
  }
}

/**
 * Copies the run's content again, unless the browser may still have more of it. The key is the gesture that allows this.
 * @param {KeyboardEvent} event
 */
function putBackAtKey(event) {
  if (!pasting || !event.isTrusted || !['KeyV', 'Insert'].includes(event.code)) return;
  const entries = Object.entries(pasting.own);
  if (!entries.length || entries.some(([type, text]) => !text && type !== PLAIN_TEXT)) return;
  putBack();
}

/** Copies the run's content again, as far as it is text, even if there is none. It needs a gesture. */
export function putBack() {
  if (!pasting) return;
  pasting.puttingBack = true;
  runCommand.call(document, 'copy');
  pasting.puttingBack = false;
}

/** @param {ClipboardEvent} event */
function startPaste(event) {
  if (!pasting || !event.isTrusted || !event.clipboardData) return;
  const {own, steady} = pasting;
  const found = textsOfTransfer(event.clipboardData);
  const isOwn = isOwnContent(found, own);
  if (isOwn && event.clipboardData.files.length) return;
  // The browser's own is read anew each time, and so may change under the page's handlers. Like that, this is empty afterwards.
  fillTransfer(steady, isOwn ? found : own);
  Object.defineProperty(event, 'clipboardData', {value: steady});
  setTimeout(() => steady.clearData());
}

/**
 * Serves an event of the copy that puts the run's content back, and keeps it from the page. It reports whether this was one.
 * @param {ClipboardEvent} event
 */
export function takesOwnCopy(event) {
  if (!pasting?.puttingBack) return false;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (!event.clipboardData) return true;
  if (!Object.values(pasting.own).some(Boolean)) event.clipboardData.setData(PLAIN_TEXT, ''); // a copy of nothing would leave what is there
  fillTransfer(event.clipboardData, pasting.own);
  return true;
}

/** @param {InputEvent} event */
function announcePaste(event) {
  if (!pasting || !event.isTrusted || event.inputType !== 'insertFromPaste') return;
  pasting.before = event;
  pasting.found = event.dataTransfer;
  if (findsOwn(event)) return;
  if (pasting.found) Object.defineProperty(event, 'dataTransfer', {value: pasting.steady});
  else Object.defineProperty(event, 'data', {value: pasting.own[PLAIN_TEXT] ?? ''});
}

/**
 * A field's events have the text. An editor has a DataTransfer, which turns empty once the browser's clipboard changes.
 * @param {InputEvent} event
 */
function findsOwn(event) {
  const {own = {}, found} = pasting ?? {};
  if (!found) return isOwnContent({...own, [PLAIN_TEXT]: event.data ?? ''}, own);
  const texts = textsOfTransfer(found);
  return isOwnContent(texts, own) && (found.files.length > 0 || Object.values(texts).some(Boolean));
}

/**
 * By now the browser has read what it is about to insert.
 * @param {InputEvent} event
 */
function checkPaste(event) {
  if (!pasting?.before) return;
  pasting.before = undefined;
  if (findsOwn(event)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  insertOwn(pasting.own);
}

/** Ends the paste that is under way, if any. */
export function endPaste() {
  if (pasting?.before?.defaultPrevented === false) insertOwn(pasting.own); // the browser found nothing
  pasting = null;
}

/** @param {Copied} own */
function insertOwn({[PLAIN_TEXT]: text = '', [MARKUP]: html}) {
  const focused = focusedElement();
  const inOneLine = text.replace(/[\r\n]+$/, '').replace(/\r?\n/g, ' ');
  if (html && !focused?.matches('input, textarea')) runCommand.call(document, 'insertHTML', false, html);
  else if (text) runCommand.call(document, 'insertText', false, focused?.localName === 'input' ? inOneLine : text);
}
