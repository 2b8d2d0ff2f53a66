// One line that tells a person which element is meant.

import {collapse} from './space.js';
import {markupText} from './text.js';

/**
 * @param {string} text
 * @param {number} length
 */
export const clip = (text, length) => text.length > length ? text.slice(0, length).toWellFormed() + '…' : text;

const TELLING_ATTRIBUTES = ['id', 'class', 'name', 'type', 'role', 'data-testid', 'aria-label', 'href', 'disabled', 'readonly', 'hidden'];

/** @param {Element} el */
export function startTag(el) {
  let tag = '<' + el.localName;
  for (const name of TELLING_ATTRIBUTES) {
    const value = el.getAttribute(name);
    if (value !== null) tag += value ? ` ${name}="${clip(value, 60)}"` : ' ' + name;
  }
  return tag + '>';
}

/** @param {Element} el */
export function preview(el) {
  const text = el.localName === 'textarea' || el.childElementCount > 20 ? '' : clip(collapse(markupText(el).slice(0, 2000)), 50);
  return text ? `${startTag(el)}${text}</${el.localName}>` : startTag(el);
}
