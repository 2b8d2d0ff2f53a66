// What is rendered: what the browser lays out and paints, whether or not a person can then see it.

import {liveGlobals} from './builtins.js';
import {memoized} from './memo.js';
import {childrenOf, isElement, isText, parentOf} from './tree.js';

/** @type {(el: Element) => CSSStyleDeclaration} */
export const styleOf = memoized((el) => getComputedStyle(el));

/** The elements whose content is never text. */
export const NO_TEXT = new Set(['script', 'style', 'noscript', 'template', 'head']);

/**
 * Whether the element around a node leaves it out, as a closed details does with all but its summary.
 * @param {Element} parent
 */
const foldsAway = (parent) => parent.matches('details:not([open])') || styleOf(parent).contentVisibility === 'hidden';

/**
 * Whether el has a box, or stands in a place where it would: neither it nor anything around it is left out.
 * @type {(el: Element) => boolean}
 */
export const isLaidOut = memoized((el) => {
  if (el.checkVisibility()) return true;
  const {display} = styleOf(el);
  if (!display || display === 'none') return false;
  // These have no box of their own. A select draws its options itself.
  const boxless = display === 'contents' || el.matches('select option, select optgroup');
  const parent = parentOf(el);
  return boxless && !!parent && isLaidOut(parent) && !foldsAway(parent);
});

/**
 * Whether an element or a text is laid out and painted. What is in an element that is not painted still may be.
 * @param {Element | Text} node
 * @returns {boolean}
 */
export function isRendered(node) {
  if (!isText(node)) return isLaidOut(node) && styleOf(node).visibility === 'visible';
  const parent = parentOf(node);
  return !!parent && isRendered(parent) && !foldsAway(parent);
}

// There is only one, since every range that is still about slows each change to the document.
const textRange = new Range();

/**
 * The boxes that an element or a text fills. An element that has none stands for what is in it.
 * @param {Node} node
 * @returns {DOMRect[]}
 */
export function boxesOf(node) {
  /** @param {DOMRectList} boxes */
  const filled = (boxes) => [...boxes].filter((box) => box.width > 0 && box.height > 0);
  if (isText(node)) {
    textRange.selectNodeContents(node);
    return filled(textRange.getClientRects());
  }
  if (!isElement(node)) return [];
  const own = filled(node.getClientRects());
  return own.length ? own : childrenOf(node).flatMap(boxesOf);
}

/**
 * A node's text, and the box of each part of it.
 * @param {Text} node
 * @param {[number, number][]} parts the start and the end of each
 */
export function measureText(node, parts) {
  const boxes = parts.map(([start, end]) => {
    textRange.setStart(node, start);
    textRange.setEnd(node, end);
    const {left, top, right, bottom} = textRange.getBoundingClientRect();
    return {left, top, right, bottom};
  });
  return {text: node.data, boxes};
}

/** The pixels of the screen to a CSS pixel, and whether the document overflows to the left and to the top. */
export function screenOf() {
  const root = document.body ?? document.documentElement;
  const {direction, writingMode} = root ? styleOf(root) : {direction: 'ltr', writingMode: 'horizontal-tb'};
  const horizontal = writingMode === 'horizontal-tb';
  return {
    pixelRatio: liveGlobals.devicePixelRatio,
    growsLeft: horizontal ? direction === 'rtl' : writingMode.endsWith('-rl'),
    growsUp: !horizontal && (direction === 'rtl') !== (writingMode === 'sideways-lr'),
  };
}

/**
 * Whether el is a select that shows only what is chosen until it is opened.
 * @param {Element} el
 * @returns {el is HTMLSelectElement}
 */
export const isDropdown = (el) => el.matches('select:not([multiple])') && /** @type {HTMLSelectElement} */ (el).size <= 1;

/**
 * Whether el starts and ends a line, or a cell, of the text around it.
 * @param {Element} el
 */
export const breaksText = (el) => el.localName === 'br' || !/^(inline|contents|ruby)/.test(styleOf(el).display);
