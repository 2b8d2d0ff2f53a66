// The states of a control, and the control that an element stands for.

import {closestOf, deepElements} from './tree.js';

const FIELDS = 'input:not([type=hidden]), select, textarea';
const CONTROLS = FIELDS + ', button, a[href], [aria-checked], [contenteditable]:not([contenteditable=false])';

/**
 * The control that el is, wraps in its shadow root, is a part of, or labels. If there is none, el.
 * @param {Element} el
 * @returns {Element}
 */
export function controlOf(el) {
  if (el.matches(CONTROLS)) return el;
  // A field's own buttons, as for clearing it, are left out of the tab order.
  const wrapped = el.shadowRoot ? deepElements(el).filter((inner) => inner.matches(`:is(${CONTROLS}):not(button[tabindex="-1"])`)) : [];
  if (wrapped.length === 1) return wrapped[0];
  const around = closestOf(el, CONTROLS + ', label');
  return (around?.localName === 'label' ? /** @type {HTMLLabelElement} */ (around).control : around) ?? el;
}

/** @param {Element} el */
export function enabled(el) {
  const nearest = closestOf(el, '[aria-disabled=true i], [aria-disabled=false i]');
  return !el.matches(':disabled') && !nearest?.matches('[aria-disabled=true i]');
}

/**
 * Whether el is checked, or null if it is nothing that can be.
 * @param {Element} el
 * @returns {boolean | 'mixed' | null}
 */
export function checkedState(el) {
  if (el.localName === 'label') el = /** @type {HTMLLabelElement} */ (el).control ?? el;
  const {type, checked, indeterminate} = /** @type {HTMLInputElement} */ (el);
  const declared = el.getAttribute('aria-checked');
  if (el.localName === 'input' && type === 'radio') return checked;
  if (el.localName === 'input' && type === 'checkbox') return indeterminate || declared === 'mixed' ? 'mixed' : checked;
  if (declared === null) return null;
  return declared === 'mixed' ? declared : declared === 'true';
}

/** @param {Element} el */
export const hasFocus = (el) => /** @type {Document | ShadowRoot} */ (el.getRootNode()).activeElement === el;

/** @param {Element} el */
export const isPassword = (el) => el.localName === 'input' && (/** @type {HTMLInputElement} */ (el).type === 'password' ||
  /\b(current-password|new-password|one-time-code)\b/i.test(el.getAttribute('autocomplete') ?? ''));

/**
 * Whether el holds what is typed as its content, and not as a value.
 * @param {Element} el
 * @returns {el is HTMLElement}
 */
export const isEditor = (el) => !!(/** @type {HTMLElement} */ (el).isContentEditable) && !el.matches('input, select, textarea');

/**
 * What el holds now, or null if it has no value.
 * @param {Element} el
 * @returns {string | number | null}
 */
export function liveValue(el) {
  if (isEditor(el)) return el.innerText.trim();
  const {value} = /** @type {{value?: unknown}} */ (el);
  return typeof value === 'string' || typeof value === 'number' ? value : null;
}
