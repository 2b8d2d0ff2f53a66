// Whether a part of a selector that matches nothing may have been meant for a frame.
// The text of a selector often cannot tell, so what the document has had is remembered.

import {rules} from './rules.js';

/** @import {Part} from './engines.js' */

/** @param {Element} el */
export const isFrame = (el) => el.localName === 'iframe' || el.localName === 'frame';

/**
 * Whether el is a frame that will load only once it is scrolled to.
 * @param {Element} el
 */
export const isUnloadedFrame = (el) => el.matches('iframe[loading=lazy i][src]') &&
  /** @type {HTMLIFrameElement} */ (el).contentDocument?.URL === 'about:blank';

const MAX_REMEMBERED = 5000;

/**
 * The parts, ids and test ids that have stood for something other than a frame.
 * @type {Set<string>}
 */
const containers = new Set();

/** @param {string} key */
function remember(key) {
  if (containers.size < MAX_REMEMBERED) containers.add(key);
}

/** @param {Part} part one that has matched, and no frame */
export const noteContainer = (part) => remember(JSON.stringify(part));

/** Notes the ids of what is there now, since input may remove it. */
export function noteContainers() {
  if (containers.size >= MAX_REMEMBERED) return;
  const all = document.querySelectorAll(':is([id], [data-testid]):not(iframe, frame, :empty)');
  for (let i = 0; i < Math.min(all.length, MAX_REMEMBERED); i++) {
    const id = all[i].getAttribute('id');
    const testId = all[i].getAttribute('data-testid');
    if (id) remember('#' + id);
    if (testId) remember('testid=' + testId);
  }
}

/**
 * @param {import('./match.js').Compound} compound
 */
function mayBeFrame({css, filters = []}) {
  if (/^i?frame\b/i.test(css)) return true;
  if (/^\w/.test(css) || filters.some((filter) => filter.text)) return false; // it has another tag, or text
  const id = /^#[\w-]+/.exec(css)?.[0];
  const testId = /^\[data-testid=["']?([^"'\]]+)/.exec(css)?.[1];
  if (containers.has(id ?? 'testid=' + testId)) return false;
  return !!rules.classesMayBeFrames || /^#|\[(id|name|title|src)\b|frame/i.test(css);
}

/** @param {Part} part */
export function mayNameFrame(part) {
  const {engine, value = '', deep = []} = part;
  if (containers.has(JSON.stringify(part))) return false;
  switch (engine) {
    case 'css': return deep.some((complex) => mayBeFrame(complex[complex.length - 1]));
    case 'xpath': return /(^|\/)(i?frame|\*)(\[.*)?\)?(\[.*)?$/.test(value);
    case 'testid': return !containers.has('testid=' + value) && (!!rules.classesMayBeFrames || /frame/i.test(value));
  }
  return engine === 'title';
}
