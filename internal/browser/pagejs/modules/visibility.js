// What is visible: what a person who looks at the screen, and scrolls, can see.

import {liesIn, regionAround, regionIn} from './clipping.js';
import {isInTopLayer, maskOver, masksItself} from './masks.js';
import {memoized, reading} from './memo.js';
import {startTag} from './preview.js';
import {boxesOf, isDropdown, isLaidOut, isRendered, styleOf} from './rendered.js';
import {rules} from './rules.js';
import {childrenOf, isElement, isText, parentOf, within} from './tree.js';

/** @param {Element} el */
function hasNoOpacity(el) {
  const {opacity, filter, display} = styleOf(el);
  return (opacity === '0' || filter.includes('opacity(0)')) && display !== 'contents';
}

/**
 * The nearest of el and the elements around it that makes it fully transparent.
 * @type {(el: Element) => Element | null}
 */
const fadedBy = memoized((el) => {
  if (hasNoOpacity(el)) return el;
  const parent = parentOf(el);
  return parent && !isInTopLayer(el) ? fadedBy(parent) : null;
});

/**
 * Why el is transparent, or '' if it is not.
 * @param {Element} el
 */
export function transparency(el) {
  const by = rules.visibleInContext ? fadedBy(el) : styleOf(el).opacity === '0' && hasNoOpacity(el) && el;
  if (!by) return '';
  return by === el ? 'it has opacity: 0' : `${startTag(by)} around it has opacity: 0`;
}

/**
 * If el is a form control that is hidden so that the page can draw one in its place, the element that hides it.
 * That is el or, inside its component, a wrapper with nothing else in it.
 * @param {Element} el
 */
function hiderOf(el) {
  if (!el.matches('input:not([type=button], [type=submit], [type=reset], [type=image]), select, textarea') || !isRendered(el)) return null;
  if (hasNoOpacity(el)) return el;
  if (!rules.visibleInContext) return null;
  if (el.matches('[type=checkbox], [type=radio], [type=range], [type=file], select') && masksItself(el)) return el;
  const {host} = /** @type {ShadowRoot} */ (el.getRootNode());
  const wrapper = host && fadedBy(el);
  /** @type {(node: Node) => boolean} */
  const isBare = (node) => isText(node) ? !node.data.trim() : node === el || !isElement(node) || !node.matches('button, input') && childrenOf(node).every(isBare);
  return wrapper && wrapper !== host && within(wrapper, host) && isBare(wrapper) ? wrapper : null;
}

/** @param {Element} el */
export const isDrawnByPage = (el) => !!hiderOf(el);

/**
 * Why el is not rendered, or '' if it is.
 * @param {Element} el
 */
function unrendered(el) {
  const {display, visibility} = styleOf(el);
  if (display === 'none') return 'it has display: none';
  if (!isLaidOut(el)) return 'an element around it is hidden';
  return visibility === 'visible' || display === 'contents' ? '' : 'it has visibility: ' + visibility;
}

/**
 * Why el, were it opaque, would have no place in which to be seen, or '' if it has one.
 * @param {Element} el
 */
function unplaced(el) {
  const mask = rules.visibleInContext && maskOver(el);
  if (rules.visibleInContext && el.matches(':is(defs, symbol, clipPath, mask, marker, pattern) *')) return 'it is only defined, and not drawn';
  if (mask) return mask === el ? 'it is clipped away' : `it is clipped away by ${startTag(mask)}`;
  const box = el.getBoundingClientRect();
  if (box.width > 0 && box.height > 0) {
    if (!rules.visibleInContext) return '';
    const region = regionAround(el);
    if (liesIn(box, region)) return '';
    return region.by ? `it is clipped away by ${startTag(region.by)}` : 'it lies where no scrolling reaches';
  }
  const boxless = styleOf(el).display === 'contents';
  if ((boxless || rules.visibleInContext) && childrenOf(el).some(isVisibleNode)) return '';
  return boxless ? 'nothing in it is visible' : `its box is ${box.width}x${box.height}`;
}

/**
 * Why el is not visible, or '' if it is.
 * @type {(el: Element) => string}
 */
export const hiddenBy = memoized((el) => {
  const why = unrendered(el);
  if (why) return why;
  if (rules.visibleInContext) {
    const hider = hiderOf(el);
    const parent = hider && parentOf(hider);
    if (parent) return hiddenWithin(parent);
    const select = el.localName === 'option' && el.closest('select');
    if (select && isDropdown(select)) return el.matches(':checked') ? hiddenBy(select) : 'its list is closed';
  }
  return transparency(el) || unplaced(el);
});

/**
 * Why the parent of a control that hides itself is not visible. A bare wrapper stands for what is around it.
 * @param {Element} parent
 * @returns {string}
 */
function hiddenWithin(parent) {
  const {width, height} = parent.getBoundingClientRect();
  if (width > 0 && height > 0) return hiddenBy(parent);
  const outer = parentOf(parent);
  return outer && styleOf(parent).overflow === 'visible' ? transparency(parent) || hiddenWithin(outer) : 'the element around it has no size';
}

/** @param {Element} el */
export const visible = (el) => !hiddenBy(el);

/**
 * Whether a person can see an element or a text.
 * @param {Node} node
 * @returns {boolean}
 */
export function isVisibleNode(node) {
  if (!isText(node)) return isElement(node) && visible(node) && !isDrawnByPage(node);
  const parent = parentOf(node);
  if (!parent || !isRendered(node)) return false;
  if (!rules.visibleInContext) return boxesOf(node).length > 0;
  return !fadedBy(parent) && !maskOver(parent) && boxesOf(node).some((box) => liesIn(box, regionIn(parent)));
}

/**
 * Whether nothing but its opacity keeps el from being seen.
 * @param {Element} el
 */
export function isOnlyTransparent(el) {
  return reading(() => {
    if (unrendered(el) || !transparency(el)) return false;
    if (!rules.visibleInContext) return boxesOf(el).length > 0;
    return !maskOver(el) && boxesOf(el).some((box) => liesIn(box, regionAround(el)));
  });
}

/**
 * Whether el is rendered, opaque and empty: there is nothing in it to see, but nothing hides it.
 * @param {Element} el
 */
export function isMerelyEmpty(el) {
  if (unrendered(el) || transparency(el) || maskOver(el) || boxesOf(el).length) return false;
  const {x, y} = regionAround(el);
  return x.to > x.from && y.to > y.from;
}
