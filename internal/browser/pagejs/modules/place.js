// Where an element is in the viewport, and what a pointer there would land on.

import {viewportSize} from './builtins.js';
import {fail} from './fail.js';
import {preview} from './preview.js';
import {boxesOf, styleOf} from './rendered.js';
import {childrenOf, isElement, isText, parentOf} from './tree.js';

/** @typedef {{x: number, y: number}} Point */

/**
 * What a pointer lands on, inside shadow roots too.
 * @param {Point} point
 */
export function topmostAt({x, y}) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) return slotAt(hit, {x, y}) ?? hit;
    hit = inner;
  }
  return hit;
}

/**
 * The slot that shows a host's own text at a point. The browser gives the host for such text.
 * @param {Element} host
 * @param {Point} point
 */
function slotAt(host, {x, y}) {
  /** @param {DOMRect} box the pointer finds a text anywhere in the height of its line */
  const holds = (box) => x >= box.left && x <= box.right && y >= box.top - box.height && y <= box.bottom + box.height;
  return [...host.childNodes].filter(isText).find((text) => boxesOf(text).some(holds))?.assignedSlot;
}

/**
 * The centre of what the viewport shows of el; of its first line, if it wraps.
 * @param {Element} el
 * @returns {Point | null}
 */
export function centre(el) {
  const {width, height} = viewportSize();
  for (const box of boxesOf(el)) {
    const left = Math.max(box.left, 0), right = Math.min(box.right, width);
    const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, height);
    if (right > left && bottom > top) return {x: (left + right) / 2, y: (top + bottom) / 2};
  }
  return null;
}

/**
 * The point of the viewport that lies at an offset from the corner of el's padding, or else at its centre.
 * @param {Element} el
 * @param {Point} [offset]
 * @returns {Point | null}
 */
export function pointOn(el, offset) {
  const [box] = boxesOf(el);
  if (!offset || !box) return centre(el);
  const x = box.left + el.clientLeft + offset.x;
  const y = box.top + el.clientTop + offset.y;
  const {width, height} = viewportSize();
  return x >= 0 && y >= 0 && x < width && y < height ? {x, y} : null;
}

/**
 * Refuses an offset that is not within el.
 * @param {Element} el
 * @param {Point} offset
 */
export function checkPosition(el, {x, y}) {
  const [{width, height} = {width: 0, height: 0}] = boxesOf(el);
  if (x < -el.clientLeft || y < -el.clientTop || x > width || y > height) {
    fail(`the position (${x}, ${y}) is outside ${preview(el)}, which is ${Math.round(width)}x${Math.round(height)}`);
  }
}

/**
 * The element to scroll to for el, which may have no box of its own.
 * @param {Element} el
 * @returns {Element}
 */
function anchorOf(el) {
  if (el.getClientRects().length) return el;
  const inner = childrenOf(el).filter(isElement).find((child) => boxesOf(child).length);
  if (inner) return anchorOf(inner);
  let outer = parentOf(el);
  while (outer && !outer.getClientRects().length) outer = parentOf(outer);
  return outer && boxesOf(el).length ? outer : el;
}

/**
 * @param {Element} el
 * @param {ScrollLogicalPosition} block
 * @param {ScrollLogicalPosition} inline
 */
export const scrollToElement = (el, block = 'center', inline = 'center') => anchorOf(el).scrollIntoView({block, inline, behavior: 'instant'});

/**
 * Brings a point of el to the middle of each scroller around it, as el may be far larger than they are.
 * @param {Element} el
 * @param {Point} offset
 */
function scrollToOffset(el, offset) {
  for (let outer = parentOf(el); outer; outer = parentOf(outer)) {
    const isPage = outer === document.scrollingElement;
    if (!isPage && !/auto|scroll/.test(styleOf(outer).overflow)) continue;
    const view = isPage ? {left: 0, top: 0, ...viewportSize()} : outer.getBoundingClientRect();
    const {left, top} = el.getBoundingClientRect();
    outer.scrollBy({left: left + offset.x - view.left - view.width / 2, top: top + offset.y - view.top - view.height / 2, behavior: 'instant'});
  }
}

/**
 * Input goes by the part of the viewport that a pinch has zoomed in on.
 * @param {Point} point
 */
export const onScreen = ({x, y}) => ({x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0)});

/**
 * Scrolls to el, unless all of it is on the screen.
 * @param {Element} el
 */
export function reveal(el) {
  const box = anchorOf(el).getBoundingClientRect();
  const {x, y} = onScreen(box);
  const {width, height} = visualViewport && visualViewport.scale > 1 ? visualViewport : viewportSize();
  if (x < 0 || y < 0 || y + box.height > height || x + box.width > width) scrollToElement(el);
}

/**
 * @typedef {object} Reach
 * @property {Point} [point]
 * @property {'uncovered' | 'in view'} [lacks]
 * @property {Element} [hit] what covers it
 * @property {string} [cover] the same, in words
 */

/**
 * Whether the topmost element at el's point is one that `accepts`, as the page is scrolled now.
 * @param {Element} el
 * @param {(hit: Element) => boolean} accepts
 * @param {Point} [offset]
 * @returns {Reach}
 */
export function hitTest(el, accepts, offset) {
  const point = pointOn(el, offset);
  const hit = point && topmostAt(point);
  if (!point || !hit) return {lacks: 'in view'};
  return accepts(hit) ? {point} : {point, lacks: 'uncovered', hit, cover: describeCover(hit, point)};
}

/**
 * Where an element is put, down and across, to get it clear of sticky rows and columns.
 * @type {[ScrollLogicalPosition, ScrollLogicalPosition][]}
 */
const SCROLL_TRIES = [['center', 'center'], ['end', 'center'], ['start', 'center'], ['center', 'end'], ['center', 'start'], ['center', 'center']];

/**
 * Scrolls until hitTest succeeds, if any position achieves that.
 * @type {typeof hitTest}
 */
export function reach(el, accepts, offset) {
  if (!offset) reveal(el);
  let found = hitTest(el, accepts, offset);
  for (const [block, inline] of SCROLL_TRIES) {
    if (!found.lacks) break;
    if (offset) scrollToOffset(el, offset);
    else scrollToElement(el, block, inline);
    found = hitTest(el, accepts, offset);
  }
  return found;
}

/**
 * @param {Element} hit
 * @param {Point} point
 */
export const describeCover = (hit, {x, y}) => `${preview(hit)} at (${Math.round(x)}, ${Math.round(y)})`;
