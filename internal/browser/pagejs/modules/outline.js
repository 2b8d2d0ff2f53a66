// An element's roles, names and states as text for a baseline. It holds no selector, address or focus, which change for no reason.

import {nameOf} from './name.js';
import {NO_TEXT, breaksText, isLaidOut, styleOf} from './rendered.js';
import {ariaState, isAriaHidden, roleOf, roleSet} from './role.js';
import {checkedState, enabled, isEditor, isPassword, liveValue} from './states.js';
import {foldText, isShownText} from './text.js';
import {childrenOf, isElement, isText} from './tree.js';
import {isDrawnByPage, isMerelyEmpty, visible} from './visibility.js';

/**
 * An element that has a line, or a run of text.
 * @typedef {{head: string, inner: Outlined[]} | string} Outlined
 */

/** These have no line, and their text runs on with that around them. */
const UNLISTED_ROLES = roleSet('generic presentation rowgroup strong emphasis code subscript superscript time');
/** Unless it is given, the name of these only repeats the lines under them. */
const TABLE_PARTS = roleSet('row cell gridcell columnheader rowheader');
const NATIVE_FIELDS = 'input, select, textarea';

/**
 * A line for el and for each part of it that is shown to both the eye and a screen reader.
 * @param {Element} el
 */
export const outlineOf = (el) => outlineLines(outlinedParts([el]), '').join('\n');

/**
 * @param {Outlined[]} parts
 * @param {string} indent
 * @returns {string[]}
 */
function outlineLines(parts, indent) {
  return parts.flatMap((part) => {
    if (typeof part === 'string') return [`${indent}text: ${JSON.stringify(part)}`];
    const {head, inner} = part;
    if (inner.length === 1 && typeof inner[0] === 'string') return [`${indent}${head}: ${JSON.stringify(inner[0])}`];
    return [indent + head, ...outlineLines(inner, indent + '  ')];
  });
}

/** @param {Node[]} nodes */
function outlinedParts(nodes) {
  /** @type {Outlined[]} */
  const parts = [];
  let run = '';
  const endRun = () => {
    const text = foldText(run);
    if (text) parts.push(text);
    run = '';
  };
  /** @type {(node: Node, counts: boolean, inLabel: boolean) => void} */
  const visit = (node, counts, inLabel) => {
    if (isText(node) && counts && isShownText(node)) run += node.data;
    if (!isElement(node) || NO_TEXT.has(node.localName) || !isLaidOut(node)) return;
    const role = isOutlined(node) ? outlinedRole(node) : '';
    if (role) {
      endRun();
      parts.push(outlinedElement(node, role));
      return;
    }
    const named = inLabel || givesItsName(node);
    if (breaksText(node)) endRun();
    for (const child of childrenOf(node)) visit(child, !named && !isAriaHidden(node) && !holdsSecret(node), named);
    if (breaksText(node)) endRun();
  };
  for (const node of nodes) visit(node, true, false);
  endRun();
  return parts;
}

/** @param {Element} el */
const isOutlined = (el) => !isAriaHidden(el) && (visible(el) || isMerelyEmpty(el) || isDrawnByPage(el));

/**
 * Whether el is a label whose text is on the line of its control.
 * @param {Element} el
 */
function givesItsName(el) {
  const control = el.localName === 'label' && /** @type {HTMLLabelElement} */ (el).control;
  return !!control && isOutlined(control) && !control.matches('[aria-label], [aria-labelledby]');
}

/**
 * The word that starts the line of el, or '' if it has none. Some controls have no role.
 * @param {Element} el
 */
function outlinedRole(el) {
  const role = roleOf(el);
  if (role) return UNLISTED_ROLES.has(role) ? '' : role;
  if (el.localName === 'input') return isPassword(el) ? 'textbox' : /** @type {HTMLInputElement} */ (el).type;
  if (isEditor(el) && !el.parentElement?.isContentEditable) return 'textbox';
  return el.matches('iframe, video, audio, canvas') ? el.localName : '';
}

/**
 * @param {Element} el
 * @param {string} role
 * @returns {Outlined}
 */
function outlinedElement(el, role) {
  const name = TABLE_PARTS.has(role) && !el.matches('[aria-label], [aria-labelledby]') ? '' : foldText(nameOf(el));
  const states = outlinedStates(el, role).map((state) => `[${state}]`);
  const head = [role, name && JSON.stringify(name), ...states].filter(Boolean).join(' ');
  const inner = el.matches(NATIVE_FIELDS) || holdsSecret(el) ? [] : outlinedParts(childrenOf(el));
  const repeatsName = inner.every((part) => typeof part === 'string') && inner.join(' ') === name;
  return {head, inner: repeatsName ? [] : inner};
}

/** @param {Element} el */
const holdsSecret = (el) => isPassword(el) || !['', 'none'].includes(styleOf(el).getPropertyValue('-webkit-text-security'));

/**
 * @param {Element} el
 * @param {string} role
 */
function outlinedStates(el, role) {
  /** @param {string} name */
  const declared = (name) => {
    const word = el.getAttribute('aria-' + name)?.trim().toLowerCase();
    return word === 'true' || word !== 'false' && word;
  };
  const {required, readOnly} = /** @type {HTMLInputElement} */ (el);
  const states = {
    level: ariaState(el, 'level'),
    checked: checkedState(el),
    pressed: ariaState(el, 'pressed'),
    selected: ariaState(el, 'selected'),
    expanded: ariaState(el, 'expanded'),
    current: declared('current'),
    sort: declared('sort') !== 'none' && declared('sort'),
    invalid: declared('invalid'),
    busy: declared('busy'),
    required: required === true || declared('required'),
    readonly: readOnly === true || declared('readonly'),
    disabled: !enabled(el),
    password: holdsSecret(el),
    value: holdsSecret(el) ? '' : outlinedValue(el, role),
  };
  return Object.entries(states).filter(([, state]) => state).map(([name, state]) => state === true ? name : `${name}=${state}`);
}

/**
 * What a control holds, quoted, or ''.
 * @param {Element} el
 * @param {string} role
 */
function outlinedValue(el, role) {
  if (el.localName === 'select') return [.../** @type {HTMLSelectElement} */ (el).selectedOptions].map(({label}) => JSON.stringify(label)).join(', ');
  const {files} = /** @type {HTMLInputElement} */ (el);
  if (files) return [...files].map(({name}) => JSON.stringify(name)).join(', ');
  const holdsOne = el.matches('input, textarea, progress[value], meter') && role !== 'button' && checkedState(el) === null;
  const value = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow') ?? (holdsOne ? String(liveValue(el)) : '');
  return value && JSON.stringify(value);
}
