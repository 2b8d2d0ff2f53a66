// The tests that a selector makes of one element, and CSS that the browser cannot match by itself.

import {fail} from './fail.js';
import {mayShow} from './mayshow.js';
import {memoized} from './memo.js';
import {NO_TEXT} from './rendered.js';
import {rules} from './rules.js';
import {foldText, markupText, ownTexts, shownText} from './text.js';
import {childrenOf, deepElements, holderOf, isElement, parentOf} from './tree.js';

/**
 * These are the types of package selector in Go.
 * @typedef {{value: string, exact: boolean, regex?: {source: string, flags: string}}} Wanted
 * @typedef {{kind: string, text?: string, list?: Compound[][]}} Filter
 * @typedef {{combinator: string, css: string, filters?: Filter[]}} Compound
 * @typedef {Document | Element | ShadowRoot} Root
 */

/**
 * Returns the test for a selector's text: a regex, an equal text, or a part of one in any case.
 * @type {(wanted: Wanted) => (text: string) => boolean}
 */
export const textTest = memoized(({value, exact, regex}) => {
  if (regex && rules.regexes) {
    let pattern;
    try {
      pattern = new RegExp(regex.source, regex.flags);
    } catch (error) {
      fail(`invalid selector: ${/** @type {Error} */ (error).message}`);
    }
    return (text) => foldText(text).search(pattern) >= 0;
  }
  if (regex && !value) fail('invalid selector: a regex needs "rules": 2');
  const wanted = exact ? foldText(value) : foldText(value).toLowerCase();
  return exact ? (text) => foldText(text) === wanted : (text) => foldText(text).toLowerCase().includes(wanted);
});

/**
 * @param {Element} el
 * @param {Filter} filter
 * @param {string} css the compound that has the filter
 */
function hasText(el, {kind, text = ''}, css) {
  if (rules.shownText) {
    const wanted = foldText(text);
    if (!mayShow(el, wanted)) return false;
    const whole = foldText(shownText(el));
    return kind === 'text' ? whole === wanted || ownTexts(el).includes(wanted) : whole.toLowerCase().includes(wanted.toLowerCase());
  }
  if (NO_TEXT.has(el.localName) && !/^(script|style|noscript|template|head|#)/i.test(css)) return false; // unless it is asked for by name
  const sources = [markupText(el), el.getAttribute('aria-label'), el.getAttribute('title')].map((source) => source?.trim()).filter(Boolean);
  return kind === 'text' ? sources.includes(text) : sources.join(' ').toLowerCase().includes(text.toLowerCase());
}

/**
 * @param {Element} el
 * @param {Filter[] | undefined} filters
 * @param {string} css
 * @returns {boolean}
 */
export function passesFilters(el, filters = [], css = '') {
  return filters.every((filter) => {
    if (!filter.list) return hasText(el, filter, css);
    if (filter.kind === 'has') return searchList(el, filter.list, true).length > 0;
    return filter.list.some((complex) => fitsComplex(el, complex, complex.length - 1, null)) === (filter.kind === 'is');
  });
}

/**
 * The next node that a combinator may lead back to.
 * @param {Element} el
 * @param {string} combinator
 * @returns {Node | null}
 */
function stepBack(el, combinator) {
  if (combinator === '+' || combinator === '~') return el.previousElementSibling;
  if (!rules.pierceShadows) return el.parentNode;
  return combinator === '>' ? holderOf(el) : parentOf(el);
}

/**
 * Whether el matches complex[0..at], and its first compound stands to the anchor as its combinator says.
 * @param {Element} el
 * @param {Compound[]} complex
 * @param {number} at
 * @param {Root | null} anchor
 * @returns {boolean}
 */
function fitsComplex(el, complex, at, anchor) {
  const {css, filters, combinator} = complex[at];
  if (!el.matches(css) || !passesFilters(el, filters, css)) return false;
  if (at === 0 && !anchor) return true;
  for (let other = stepBack(el, combinator); other; other = isElement(other) ? stepBack(other, combinator) : null) {
    if (at === 0 ? other === anchor : isElement(other) && fitsComplex(other, complex, at - 1, anchor)) return true;
    if (combinator === '>' || combinator === '+') break;
  }
  return false;
}

/**
 * Every element below root, through shadow roots and slots, in the order of their drawing. Those in no slot come last.
 * @type {(root: Root) => Element[]}
 */
const drawnBelow = memoized((root) => {
  /** @type {Set<Element>} */
  const found = new Set();
  /** @param {Node} node */
  const visit = (node) => {
    if (!isElement(node)) return;
    found.add(node);
    childrenOf(node).forEach(visit);
  };
  (isElement(root) ? childrenOf(root) : [...root.children]).forEach(visit);
  for (const el of deepElements(root)) found.add(el);
  return [...found];
});

/**
 * Whether a search below root has shadow roots to go through.
 * @type {(root: Root) => boolean}
 */
export const crossesShadows = memoized((root) => !!rules.pierceShadows &&
  (root.getRootNode() !== document || isElement(root) && !!root.shadowRoot || deepElements(root).some((el) => el.shadowRoot)));

/**
 * The elements below root that match a compound, or a list of them.
 * @param {Root} root
 * @param {string} css
 */
export const elementsBelow = (root, css) => crossesShadows(root) ? drawnBelow(root).filter((el) => el.matches(css)) : [...root.querySelectorAll(css)];

/**
 * The matches below root of CSS that has been taken apart.
 * @param {Root} root
 * @param {Compound[][]} list
 * @param {boolean} relative whether each starts at root, as in :has()
 */
export function searchList(root, list, relative) {
  const sideways = list.some(([first]) => first.combinator === '+' || first.combinator === '~');
  const scope = sideways && /** @type {Root | null} */ (root.parentNode) || root;
  const candidates = elementsBelow(scope, list.map((complex) => complex[complex.length - 1].css).join(','));
  return candidates.filter((el) => list.some((complex) =>
    fitsComplex(el, complex, complex.length - 1, relative || sideways || complex[0].combinator ? root : null)));
}
