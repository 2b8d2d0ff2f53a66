// Resolves parsed selectors. Matching never alters the DOM.

import {namesItsRoot, scoped, searchEach, searchPart} from './engines.js';
import {fail} from './fail.js';
import {isFrame, isUnloadedFrame, mayNameFrame, noteContainer} from './frames.js';
import {textTest} from './match.js';
import {reading} from './memo.js';
import {LATEST_RULES, rules, underRules} from './rules.js';
import {visible} from './visibility.js';

/** @import {Part} from './engines.js' */
/** @import {Compound} from './match.js' */

/**
 * Refuses a bad selector even where no match would ever bring it into use.
 * @param {Part[]} parts
 */
export function validate(parts) {
  const fragment = document.createDocumentFragment();
  /** @type {(text: string, read: () => unknown) => void} */
  const check = (text, read) => {
    try {
      read();
    } catch {
      fail(`invalid selector: the browser cannot read ${JSON.stringify(text)}`);
    }
  };
  /** @param {string} css */
  const checkCSS = (css) => check(css, () => fragment.querySelector(css));
  /** @type {(list?: Compound[][]) => void} */
  const checkList = (list) => list?.flat().forEach((compound) => {
    checkCSS(compound.css);
    compound.filters?.forEach((filter) => checkList(filter.list));
  });
  for (const {engine, value = '', text, list, filters} of parts) {
    if (text) textTest(text);
    filters?.forEach((filter) => checkList(filter.list));
    if (engine === 'xpath') check(value, () => document.createExpression(value));
    else if (list) checkList(list);
    else if (engine === 'css') checkCSS(scoped(value));
  }
}

/**
 * What a search found in this document.
 * @typedef {object} Found
 * @property {Element[]} matches
 * @property {{frame: Element, rest: number}[]} hops the frames in which it goes on, and from which part
 * @property {boolean} lacksFrame a part that may name a frame matched nothing, so the rest was searched nowhere
 */

/**
 * @param {Part[]} parts
 * @returns {Found}
 */
export function search(parts) {
  return reading(() => {
    validate(parts);
    /** @type {Found} */
    const found = {matches: searchPart(document, parts[0]), hops: [], lacksFrame: false};
    if (parts[0].engine === 'focus' && found.matches.some(isFrame)) return {...found, matches: [], hops: [{frame: found.matches[0], rest: 0}]};
    let named = 0; // the last part that is no nth
    for (let i = 1; i <= parts.length; i++) {
      if (found.matches.length && !found.matches.some(isFrame)) noteContainer(parts[named]);
      const part = parts[i];
      if (!part) break;
      if (part.engine === 'nth') {
        found.matches = [found.matches.at(part.index ?? 0) ?? []].flat();
        continue;
      }
      if (!found.matches.length) {
        found.lacksFrame ||= !found.hops.length && parts.slice(named, parts.findLastIndex(({engine}) => engine !== 'nth')).some(mayNameFrame);
        break;
      }
      found.lacksFrame ||= found.matches.some(isUnloadedFrame);
      found.hops.push(...found.matches.filter(isFrame).map((frame) => ({frame, rest: i})));
      found.matches = searchWithin(found.matches.filter((el) => !isFrame(el)), part);
      named = i;
    }
    return found;
  });
}

/**
 * The matches of a part that follows those of the parts before it.
 * @param {Element[]} containers
 * @param {Part} part
 */
export function searchWithin(containers, part) {
  const entersByItself = rules.pierceShadows && !namesItsRoot(part);
  const roots = containers.flatMap((el) => el.shadowRoot && !entersByItself ? [el.shadowRoot, el] : [el]);
  return [...new Set(searchEach(roots, part))];
}

/**
 * The matches in this document.
 * @param {Part[]} parts
 */
export const query = (parts) => search(parts).matches;

/**
 * The matches, were the text of what is transparent or clipped away to count.
 * @param {Part[]} parts
 */
export const queryUnseen = (parts) => underRules({...rules, visibleInContext: false}, () => query(parts));

/**
 * The matches for input, which may be for something that shows its text only under the pointer.
 * @param {Part[]} parts
 */
export function queryForInput(parts) {
  const matches = query(parts);
  return matches.length || !rules.visibleInContext ? matches : queryUnseen(parts);
}

/**
 * How many matches there are, and how many of them are visible.
 * @typedef {object} Tally
 * @property {number} count
 * @property {number} shown counted up to two
 * @property {boolean} ambiguous the latest rule set finds several, though the one in force may not mind
 */

/**
 * @param {Element[]} matches
 * @param {Part[] | null} parts
 * @returns {Tally}
 */
export function tally(matches, parts) {
  let shown = 0;
  reading(() => matches.some((el) => visible(el) && ++shown === 2));
  let ambiguous = (shown || matches.length) > 1;
  if (ambiguous && parts && !rules.oneMatch) {
    const literal = {...LATEST_RULES, regexes: false};
    ambiguous = underRules(literal, () => tally(query(parts), null).ambiguous);
  }
  return {count: matches.length, shown, ambiguous};
}

/**
 * The matches that a selector could mean, with the place of each among all its matches.
 * @param {Part[]} parts
 */
export function rivals(parts) {
  return reading(() => {
    const all = queryForInput(parts).map((el, index) => ({el, index}));
    const shown = all.filter(({el}) => visible(el));
    return shown.length ? shown : all;
  });
}
