// What hides all of an element and its content, however that is positioned: clip, clip-path, and facing away.

import {memoized} from './memo.js';
import {styleOf} from './rendered.js';
import {parentOf} from './tree.js';

/**
 * Whether el is drawn above the page, where nothing around it clips it or fades it.
 * @param {Element} el
 */
export const isInTopLayer = (el) => el.matches(':modal, :popover-open, :fullscreen');

/** @type {(length: string, whole: number) => number} */
const toPixels = (length, whole) => parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);

/**
 * The edges around what el's clip or clip-path leaves, from el's own corner, or null if that is all or is not known.
 * @param {CSSStyleDeclaration} style
 * @param {{width: number, height: number}} size
 * @returns {number[] | null} top, right, bottom and left
 */
function clipEdges(style, {width, height}) {
  const edges = /^rect\((.*)\)$/.exec(style.getPropertyValue('clip'))?.[1].split(',').map(parseFloat);
  if (edges && /absolute|fixed/.test(style.position)) return edges.map((edge, i) => Number.isNaN(edge) ? [0, width, height, 0][i] : edge);
  const insets = /^inset\(([-\d.px% ]+)(?:round|\))/.exec(style.clipPath)?.[1].trim().split(' ');
  if (insets) {
    const [top, right = top, bottom = top, left = right] = insets;
    return [toPixels(top, height), width - toPixels(right, width), height - toPixels(bottom, height), toPixels(left, width)];
  }
  const corners = /^polygon\(([-\d.px%, ]+)\)/.exec(style.clipPath)?.[1].split(', ').map((corner) => corner.split(' '));
  if (corners) {
    const xs = corners.map(([x]) => toPixels(x, width));
    const ys = corners.map(([, y]) => toPixels(y, height));
    return [Math.min(...ys), Math.max(...xs), Math.max(...ys), Math.min(...xs)];
  }
  return /^(circle|ellipse)\(0(px|%)/.test(style.clipPath) ? [0, 0, 0, 0] : null;
}

/**
 * The box of the viewport to which el's clip or clip-path cuts it, or null.
 * @type {(el: Element) => {left: number, right: number, top: number, bottom: number} | null}
 */
export const clipBoxOf = memoized((el) => {
  const style = styleOf(el);
  if (style.clipPath === 'none' && style.getPropertyValue('clip') === 'auto' || style.display === 'contents') return null;
  const box = el.getBoundingClientRect();
  const edges = clipEdges(style, box);
  return edges && {top: box.top + edges[0], right: box.left + edges[1], bottom: box.top + edges[2], left: box.left + edges[3]};
});

/**
 * Whether el is turned so that its back, which it hides, is to the front.
 * @param {Element} el
 */
function facesAway(el) {
  if (styleOf(el).backfaceVisibility !== 'hidden') return false;
  let turn = new DOMMatrix(styleOf(el).transform);
  for (let outer = parentOf(el); outer && styleOf(outer).transformStyle === 'preserve-3d'; outer = parentOf(outer)) {
    turn = new DOMMatrix(styleOf(outer).transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/**
 * Whether el leaves nothing of itself to be seen. A box of one pixel that cuts off its content is for screen readers alone.
 * @param {Element} el
 */
export function masksItself(el) {
  const box = clipBoxOf(el);
  if (box && (box.right <= box.left || box.bottom <= box.top)) return true;
  const {offsetWidth, offsetHeight} = styleOf(el).position === 'absolute' ? /** @type {HTMLElement} */ (el) : {offsetWidth: 0, offsetHeight: 0};
  return offsetWidth === 1 && offsetHeight === 1 && styleOf(el).overflow === 'hidden' || facesAway(el);
}

/**
 * The nearest of el and the elements around it that masks itself.
 * @type {(el: Element) => Element | null}
 */
export const maskOver = memoized((el) => {
  if (masksItself(el)) return el;
  const parent = parentOf(el);
  return parent && !isInTopLayer(el) ? maskOver(parent) : null;
});
