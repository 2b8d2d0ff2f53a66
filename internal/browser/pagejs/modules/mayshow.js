// A quick test, from the markup alone, of whether an element could show a text. Reading what it
// does show takes its styles and boxes, which costs twenty times as much.

import {memoized} from './memo.js';
import {NO_TEXT} from './rendered.js';
import {buttonCaption, foldText} from './text.js';
import {childrenOf, isElement, isText} from './tree.js';

/**
 * Both sides are put in one case in a way that does not depend on where a text is cut, as a final sigma does.
 * @param {string} text
 */
const caseless = (text) => foldText(text).toLowerCase().replaceAll('ς', 'σ');

/**
 * Each piece of text in el, any of which may be hidden.
 * @type {(el: Element) => string[]}
 */
const piecesOf = memoized((el) => {
  if (NO_TEXT.has(el.localName)) return [];
  const own = el.localName === 'option' ? /** @type {HTMLOptionElement} */ (el).label : buttonCaption(el);
  const pieces = own ? [caseless(own)] : [];
  for (const node of childrenOf(el)) {
    if (isElement(node)) for (const piece of piecesOf(node)) pieces.push(piece);
    else if (isText(node) && /\S/.test(node.data)) pieces.push(caseless(node.data));
  }
  return pieces;
});

/**
 * Whether a word is in one piece, or runs from the end of one through later ones.
 * @param {string[]} pieces
 * @param {string} word
 */
function spells(pieces, word) {
  /** @type {Set<number>} how much of the word may have been spelt at the end of an earlier piece */
  const begun = new Set();
  for (const piece of pieces) {
    if (piece.includes(word)) return true;
    for (const length of begun.size ? [...begun] : []) {
      if (piece.startsWith(word.slice(length))) return true;
      if (word.startsWith(piece, length)) begun.add(length + piece.length);
    }
    const last = piece.slice(-1);
    for (let at = last ? word.indexOf(last) : -1; at >= 0; at = word.indexOf(last, at + 1)) {
      if (piece.endsWith(word.slice(0, at + 1))) begun.add(at + 1);
    }
  }
  return false;
}

/** @type {(text: string) => string[]} */
const wordsToShow = memoized((text) => caseless(text).split(' ').filter(Boolean));

/**
 * False only if el cannot be showing the text, in any case.
 * @param {Element} el
 * @param {string} text
 */
export const mayShow = (el, text) => wordsToShow(text).every((word) => spells(piecesOf(el), word));
