// Where on the page a person can see things, scrolling as far as they like.

import {viewportSize} from './builtins.js';
import {clipBoxOf, isInTopLayer} from './masks.js';
import {memoized} from './memo.js';
import {styleOf} from './rendered.js';
import {isPageHeld, scrollsByScript} from './scrolling.js';
import {parentOf} from './tree.js';

/**
 * A stretch of one axis, in the viewport's present coordinates.
 * @typedef {{from: number, to: number}} Span
 */

/**
 * The area in which content can be seen, with the element that last cut it down.
 * @typedef {{x: Span, y: Span, by: Element | null}} Region
 */

/** @type {Span} */
const NOWHERE = {from: 0, to: 0};

/**
 * @param {Span} a
 * @param {Span} b
 * @returns {Span}
 */
const overlapOf = (a, b) => ({from: Math.max(a.from, b.from), to: Math.min(a.to, b.to)});

/**
 * A window of one pixel, in which text is put for screen readers alone, shows nothing.
 * @param {Span} span
 */
const isShut = (span) => span.to - span.from <= 1;

/**
 * Whether any of a box lies in a region.
 * @param {DOMRect} box
 * @param {Region} region
 */
export function liesIn(box, region) {
  const x = overlapOf({from: box.left, to: box.right}, region.x);
  const y = overlapOf({from: box.top, to: box.bottom}, region.y);
  return x.to - x.from > Math.min(0.5, box.width / 2) && y.to - y.from > Math.min(0.5, box.height / 2);
}

const FIXING_PROPERTIES = ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdrop-filter'];

/**
 * Whether fixed elements in el are placed against it, and not against the viewport.
 * @type {(el: Element) => boolean}
 */
const holdsFixed = memoized((el) => {
  const style = styleOf(el);
  return FIXING_PROPERTIES.some((name) => style.getPropertyValue(name) !== 'none') ||
    /paint|layout|strict|content/.test(style.contain) || /transform|perspective|filter/.test(style.willChange);
});

/**
 * The region in which el itself can be seen.
 * @param {Element} el
 * @returns {Region}
 */
export function regionAround(el) {
  const region = regionOfBlock(el);
  const box = clipBoxOf(el);
  return box ? {x: overlapOf(region.x, {from: box.left, to: box.right}), y: overlapOf(region.y, {from: box.top, to: box.bottom}), by: el} : region;
}

/**
 * The region of the box against which el is placed.
 * @param {Element} el
 * @returns {Region}
 */
function regionOfBlock(el) {
  const {position, display} = styleOf(el);
  let block = parentOf(el);
  if (display === 'contents' || position !== 'absolute' && position !== 'fixed') return block ? regionIn(block) : pageRegion(document);
  /** @param {Element} outer */
  const holds = (outer) => styleOf(outer).display !== 'contents' &&
    (position === 'absolute' && styleOf(outer).position !== 'static' || holdsFixed(outer));
  if (isInTopLayer(el)) block = null;
  while (block && !holds(block)) block = isInTopLayer(block) ? null : parentOf(block);
  if (block) return regionIn(block);
  return position === 'fixed' ? viewportRegion() : pageRegion(document);
}

/** @returns {Region} */
function viewportRegion() {
  const {width, height} = viewportSize();
  return {x: {from: 0, to: width}, y: {from: 0, to: height}, by: null};
}

/**
 * All that scrolling can bring into a window. Content runs on from its start or, if reversed, back from its end.
 * @param {Span} shown
 * @param {number} slack how far it can be scrolled
 * @param {number} scrolled
 * @param {boolean} reversed
 * @returns {Span}
 */
const scrollRange = (shown, slack, scrolled, reversed) => ({
  from: shown.from - scrolled - (reversed ? slack : 0),
  to: shown.to - scrolled + (reversed ? 0 : slack),
});

/** @param {CSSStyleDeclaration} style */
const runsLeftward = (style) => style.direction === 'rtl' || style.writingMode === 'vertical-rl';

/** The element whose overflow is the viewport's. */
const overflowSource = () => styleOf(document.documentElement).overflow === 'visible' && document.body || document.documentElement;

/** @type {(doc: Document) => Region} */
const pageRegion = memoized((doc) => {
  const region = viewportRegion();
  const scroller = doc.scrollingElement ?? doc.documentElement;
  const {overflowX, overflowY} = styleOf(overflowSource());
  /** @param {string} overflow */
  const scrolls = (overflow) => overflow !== 'hidden' && overflow !== 'clip';
  if (scrolls(overflowX)) {
    const reversed = runsLeftward(styleOf(doc.body ?? doc.documentElement));
    region.x = scrollRange(region.x, scroller.scrollWidth - scroller.clientWidth, scroller.scrollLeft, reversed);
  }
  const slack = scroller.scrollHeight - scroller.clientHeight;
  if (scrolls(overflowY) || slack > 0 && isPageHeld()) {
    region.y = scrollRange(region.y, slack, scroller.scrollTop, false);
  }
  return region;
});

const NEVER_CLIPS = /^(inline|contents|table-row|table-row-group|table-header-group|table-footer-group)$/;

/**
 * The region in which what flows in el can be seen.
 * @type {(el: Element) => Region}
 */
export const regionIn = memoized((el) => {
  const outer = regionAround(el);
  const style = styleOf(el);
  if (style.contentVisibility === 'auto') { // far from the viewport, its size is only a guess at its content's
    const {top} = el.getBoundingClientRect();
    return top >= outer.y.from && top <= outer.y.to && !isShut(outer.y) ? {...outer, y: {from: outer.y.from, to: Infinity}} : outer;
  }
  const contained = /paint|strict|content/.test(style.contain);
  if (style.overflow === 'visible' && !contained) return outer;
  const flowless = el.matches('svg *') || NEVER_CLIPS.test(style.display) && el.localName !== 'svg';
  if (flowless || el === document.documentElement || el === overflowSource()) return outer;

  const box = el.getBoundingClientRect();
  const {offsetWidth, offsetHeight} = /** @type {HTMLElement} */ (el);
  const scaleX = offsetWidth ? box.width / offsetWidth : 1;
  const scaleY = offsetHeight ? box.height / offsetHeight : 1;
  const left = box.left + el.clientLeft * scaleX;
  const top = box.top + el.clientTop * scaleY;
  const x = {from: left, to: left + el.clientWidth * scaleX};
  const y = {from: top, to: top + el.clientHeight * scaleY};
  const flow = style.display.includes('flex') ? style.flexDirection : '';
  const leftward = runsLeftward(style) !== (flow === 'row-reverse');
  /** @param {Span} open */
  const rangeX = (open) => scrollRange(open, (el.scrollWidth - el.clientWidth) * scaleX, el.scrollLeft * scaleX, leftward);
  /** @param {Span} open */
  const rangeY = (open) => {
    const upsideDown = new DOMMatrix(style.transform).d < 0; // as a list of messages may be
    const scrolled = el.scrollTop * (upsideDown ? -scaleY : scaleY);
    return scrollRange(open, (el.scrollHeight - el.clientHeight) * scaleY, scrolled, upsideDown !== (flow === 'column-reverse'));
  };

  /** @type {(overflow: string, around: Span, shown: Span, range: (open: Span) => Span) => Span} */
  const cut = (overflow, around, shown, range) => {
    if (overflow === 'visible' && !contained) return around;
    const open = overlapOf(around, shown);
    if (isShut(open)) return NOWHERE;
    return overflow === 'auto' || overflow === 'scroll' || scrollsByScript(el) ? range(open) : open;
  };
  return {x: cut(style.overflowX, outer.x, x, rangeX), y: cut(style.overflowY, outer.y, y, rangeY), by: liesIn(box, outer) || !outer.by ? el : outer.by};
});
