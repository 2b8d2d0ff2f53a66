// The text of an element: as it is shown or, under the first rule set, as it is in the markup.

import {memoized, reading} from './memo.js';
import {NO_TEXT, boxesOf, breaksText, isDropdown, isLaidOut, isRendered, styleOf} from './rendered.js';
import {rules} from './rules.js';
import {collapse} from './space.js';
import {childrenOf, isElement, isText} from './tree.js';
import {isVisibleNode, visible} from './visibility.js';

/**
 * The text in el's markup, less that of scripts and their kin.
 * @param {Element} el
 * @returns {string}
 */
export function markupText(el) {
  if (!el.querySelector('script, style, noscript, template')) return el.textContent ?? '';
  let text = '';
  for (let node = el.firstChild; node; node = node.nextSibling) {
    if (isText(node)) text += node.data;
    else if (isElement(node) && (!NO_TEXT.has(node.localName) || node.localName === 'head')) text += markupText(node);
  }
  return text;
}

/**
 * The words on an input that is a button, or ''.
 * @param {Element} el
 */
export function buttonCaption(el) {
  if (el.localName !== 'input') return '';
  const {type, value} = /** @type {HTMLInputElement} */ (el);
  return type === 'button' || type === 'submit' || type === 'reset' ? value : '';
}

/**
 * Whether a text counts as shown. White space has no box where a line breaks at it, and still parts words.
 * @param {Text} node
 */
export const isShownText = (node) => rules.visibleInContext && /\S/.test(node.data) ? isVisibleNode(node) : isRendered(node);

// While text is put together, these stand for what folding must not touch. No text may hold them, as they are noncharacters.
const KEPT = {' ': '\ufdd0', '\t': '\ufdd1', '\n': '\ufdd2'};
const LINE_END = '\ufdd3'; // several in a row are one
const EMPTY_LINE = '\ufdd4';

/**
 * Whether the page preserves the white space in el.
 * @param {Element} el
 */
export const preservesSpace = (el) => styleOf(el).getPropertyValue('white-space-collapse') !== 'collapse';

/**
 * @param {string} data
 * @param {Element} parent
 */
function markSpace(data, parent) {
  const mode = styleOf(parent).getPropertyValue('white-space-collapse');
  if (mode === 'collapse') return data;
  if (mode === 'preserve-breaks') return data.replace(/[ \t]*\n[ \t]*/g, KEPT['\n']);
  return data.replaceAll('\u00a0', ' ').replace(/[ \t\n]/g, (space) => KEPT[/** @type {keyof KEPT} */ (space)]);
}

/**
 * The text that el shows, not yet folded. What is in a field is its value, and no text.
 * @type {(el: Element) => string}
 */
const markedText = memoized((el) => {
  if (NO_TEXT.has(el.localName) || el.localName === 'textarea' || el.localName === 'iframe' || !isLaidOut(el)) return '';
  if (el.localName === 'input') return buttonCaption(el) && visible(el) ? ` ${buttonCaption(el)} ` : '';
  if (el.localName === 'option') return visible(el.closest('select') ?? el) ? /** @type {HTMLOptionElement} */ (el).label : '';
  if (isDropdown(el)) return isVisibleNode(el) ? ` ${/** @type {HTMLSelectElement} */ (el).selectedOptions[0]?.label ?? ''} ` : '';
  return /flex|grid/.test(styleOf(el).display) ? itemsText(el) : flowText(el);
});

/**
 * The text of content that flows, in which blocks end lines.
 * @param {Element} el
 */
function flowText(el) {
  let text = '';
  for (const node of childrenOf(el)) {
    if (isText(node) && isShownText(node)) text += markSpace(node.data, el);
    if (!isElement(node) || !isLaidOut(node)) continue;
    const inner = markedText(node);
    const floats = () => /absolute|fixed/.test(styleOf(node).position) || styleOf(node).float !== 'none';
    if (!breaksText(node) || !inner && floats()) text += inner;
    else if (!preservesSpace(el)) text += ` ${inner} `;
    else text += node.localName === 'br' ? EMPTY_LINE + LINE_END : LINE_END + inner + LINE_END;
  }
  return text;
}

/**
 * The text of a flex or grid container. Its items are all blocks, so only their places tell whether they read as one word.
 * @param {Element} el
 */
function itemsText(el) {
  let text = '';
  /** @type {Node | null} */
  let previous = null;
  /** @param {Node} node */
  const add = (node) => {
    if (isElement(node) && styleOf(node).display === 'contents') return childrenOf(node).forEach(add);
    const inner = isElement(node) ? markedText(node) : isText(node) && isShownText(node) ? markSpace(node.data, el) : '';
    if (!/[^\s\ufdd0-\ufdd4]/.test(inner)) {
      text += isText(node) && inner ? ' ' : '';
      return;
    }
    if (previous && !touch(edgeBox(previous, -1), edgeBox(node, 0))) text += preservesSpace(el) ? LINE_END : ' ';
    text += inner;
    previous = node;
  };
  childrenOf(el).forEach(add);
  return text;
}

/**
 * The first (0) or last (-1) box of the text that a node shows.
 * @param {Node} node
 * @param {0 | -1} end
 * @returns {DOMRect | undefined}
 */
function edgeBox(node, end) {
  if (isText(node)) return boxesOf(node).at(end);
  const children = isElement(node) ? childrenOf(node) : [];
  /** @param {Node} child */
  const hasText = (child) => isElement(child) ? /\S/.test(markedText(child)) : isText(child) && /\S/.test(child.data);
  const edge = end ? children.findLast(hasText) : children.find(hasText);
  return edge && edgeBox(edge, end);
}

/**
 * Whether two boxes of text are side by side, with less than a space between them.
 * @param {DOMRect | undefined} a
 * @param {DOMRect | undefined} b
 */
function touch(a, b) {
  if (!a || !b || a.bottom <= b.top + 2 || b.bottom <= a.top + 2) return false;
  const gap = Math.max(b.left - a.right, a.left - b.right);
  return gap > -2 && gap < Math.min(a.height, b.height) / 6;
}

/**
 * Drops the characters that take up no room.
 * @param {string} text
 */
const withoutZeroWidth = (text) => text.replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, '');

/**
 * Text as selectors compare it.
 * @param {string} text
 */
export const foldText = (text) => collapse(rules.shownText ? withoutZeroWidth(text) : text);

/**
 * The text that a person sees in el. White space is folded, except where the page preserves it.
 * @param {Element} el
 */
export function shownText(el) {
  const folded = collapse(withoutZeroWidth(markedText(el)));
  if (!/[\ufdd0-\ufdd4]/.test(folded)) return folded;
  return folded.replace(/ ?\ufdd3[ \ufdd3]*/g, '\n').replaceAll(EMPTY_LINE, '')
    .replaceAll(KEPT[' '], ' ').replaceAll(KEPT['\t'], '\t').replaceAll(KEPT['\n'], '\n').trim();
}

/**
 * The text of el by the rules in force.
 * @param {Element} el
 */
export function textOf(el) {
  if (!rules.shownText) return markupText(el).trim();
  return el.localName === 'textarea' ? /** @type {HTMLTextAreaElement} */ (el).value.trim() : shownText(el);
}

/**
 * Each run of shown text that stands in el itself, between the elements in it.
 * @param {Element} el
 */
export function ownTexts(el) {
  const runs = [''];
  /** @param {Node} node */
  const visit = (node) => {
    if (isText(node)) runs[runs.length - 1] += isShownText(node) ? node.data : '';
    else if (isElement(node) && node.localName === 'slot') childrenOf(node).forEach(visit);
    else if (isElement(node) && isLaidOut(node)) runs.push('');
  };
  reading(() => childrenOf(el).forEach(visit));
  return runs.map(foldText).filter(Boolean);
}
