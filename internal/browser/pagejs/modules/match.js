// The tests that a selector makes of one element, and CSS that the browser cannot match by itself.

import {UNRANKED, anchorsOf, isSideways, ranker, scopeOf} from './combinators.js';
import {fail} from './fail.js';
import {mayShow} from './mayshow.js';
import {memoized} from './memo.js';
import {NO_TEXT} from './rendered.js';
import {rules} from './rules.js';
import {foldText, markupText, ownTexts, shownText} from './text.js';
import {childrenOf, deepElements, isElement} from './tree.js';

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
    if (filter.kind === 'has') return holdersOf(filter.list)(scopeOf(el, filter.list)).has(el);
    return filter.list.some((complex) => freeRanker(complex)(el) === 0) === (filter.kind === 'is');
  });
}

/**
 * Returns the test for the CSS of a compound. Where that counts or searches other elements,
 * the browser does so again for each element that it is asked about, but only once for a whole tree.
 * @type {(css: string) => (el: Element) => boolean}
 */
const cssTest = memoized((css) => {
  if (!/:nth-|:has\(|~[^=]/i.test(css) || /:scope|:host|&/i.test(css)) return (el) => el.matches(css);
  const matchesIn = memoized((/** @type {Node} */ tree) => new Set(/** @type {Root} */ (tree).querySelectorAll(css)));
  return (el) => el.isConnected ? matchesIn(el.getRootNode()).has(el) : el.matches(css);
});

/**
 * Returns the test for a compound. An ancestor's filters are worked out once, however many descendants ask.
 * @type {(compound: Compound) => (el: Element) => boolean}
 */
const compoundTest = memoized(({css, filters}) => {
  const fitsCSS = cssTest(css);
  return filters?.length ? memoized((el) => fitsCSS(el) && passesFilters(el, filters, css)) : fitsCSS;
});

/**
 * Ranks by a complex selector that may start anywhere.
 * @type {(complex: Compound[]) => (el: Element) => number}
 */
const freeRanker = memoized((complex) => ranker(complex, compoundTest, null));

/**
 * The nodes, of a scope and its children, that have a match of the list in :has().
 * @type {(list: Compound[][]) => (scope: Root) => Set<Node>}
 */
const holdersOf = memoized((list) => memoized((scope) => {
  const candidates = candidatesOf(scope, list);
  return new Set(list.flatMap((complex) => anchorsOf(candidates, complex, compoundTest, scope)));
}));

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
export const elementsBelow = (root, css) => crossesShadows(root) ? drawnBelow(root).filter(cssTest(css)) : [...root.querySelectorAll(css)];

/**
 * @param {Root} scope
 * @param {Compound[][]} list
 */
const candidatesOf = (scope, list) => elementsBelow(scope, list.map((complex) => complex[complex.length - 1].css).join(','));

/**
 * The matches of CSS that has been taken apart: those of the first root, then those of the next, and so on.
 * Roots whose siblings are searched share one search of their parent.
 * @param {Root[]} roots
 * @param {(root: Root) => Compound[][]} listFor
 */
export function searchList(roots, listFor) {
  /** @type {{el: Element, rank: number}[]} */
  const found = [];
  const ranked = roots.map((root, rank) => /** @type {[Root, number]} */ ([root, rank]));
  for (const [list, users] of Map.groupBy(ranked, ([root]) => listFor(root))) {
    for (const [scope, sharers] of Map.groupBy(users, ([root]) => scopeOf(root, list))) {
      const anchors = {scope, ranks: new Map(sharers.toReversed())}; // a root that is there twice keeps its first rank
      const rankers = list.map((complex) => {
        if (isSideways(list) || complex[0].combinator) return ranker(complex, compoundTest, anchors);
        const rankOf = freeRanker(complex);
        return (/** @type {Element} */ el) => rankOf(el) + sharers[0][1];
      });
      for (const el of candidatesOf(scope, list)) {
        const rank = Math.min(...rankers.map((rankOf) => rankOf(el)));
        if (rank !== UNRANKED) found.push({el, rank});
      }
    }
  }
  return found.sort((a, b) => a.rank - b.rank).map(({el}) => el);
}
