// What a copy puts on the clipboard, as far as it is text. A page cannot read that back, so it is worked out.

import {isLaidOut} from './rendered.js';
import {isShownText} from './text.js';
import {focusedElement, isElement, isText} from './tree.js';

/**
 * Texts by their media type. What only the browser has, a picture or a selection's markup, is empty. This is clipboard.content in Go.
 * @typedef {Record<string, string>} Copied
 */

export const PLAIN_TEXT = 'text/plain';
export const MARKUP = 'text/html';
const commandIsEnabled = Document.prototype.queryCommandEnabled;

/**
 * @param {DataTransfer} transfer
 * @returns {Copied}
 */
export const textsOfTransfer = (transfer) => Object.fromEntries(transfer.types.map((type) => [type, transfer.getData(type)]));

/**
 * Whether what was found on the browser's clipboard is still what the run copied.
 * @param {Copied} found
 * @param {Copied} own
 */
export function isOwnContent(found, own) {
  const isSelection = own[MARKUP] === '';
  /** @param {Copied} copied */
  const text = (copied) => (copied[PLAIN_TEXT] ?? '').replace(isSelection ? /\s/g : /\r(?=\n)/g, '');
  return Object.keys(own).length > 0 && text(found) === text(own);
}

/**
 * What the browser copies if the page leaves that to it.
 * @param {string} command copy or cut
 * @returns {Copied}
 */
export function copiedSelection(command) {
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  const selection = getSelection();
  if (!selection?.rangeCount || field?.type === 'password') return {};
  if (command === 'cut' && !commandIsEnabled.call(document, 'delete')) return {};
  const shown = String(selection);
  const range = selection.getRangeAt(0);
  if (range.collapsed) { // it is in a field or a shadow root
    if (!shown) return {};
    if (!field?.matches('input, textarea')) return {[PLAIN_TEXT]: shown.replaceAll('\u00a0', ' '), [MARKUP]: ''};
    return {[PLAIN_TEXT]: field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) || shown};
  }
  const nodes = selectedNodes(range);
  if (!shown && !nodes.some(isCopiedImage)) return {};
  return {[PLAIN_TEXT]: asWritten(shown, nodes, range).replaceAll('\u00a0', ' '), [MARKUP]: ''};
}

/** @param {Range} range */
function selectedNodes(range) {
  const walker = document.createTreeWalker(range.commonAncestorContainer);
  const nodes = [walker.root];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) nodes.push(node);
  const first = range.startContainer;
  return nodes.filter((node) => node === first || range.comparePoint(node, 0) === 0);
}

/**
 * @param {Node} node
 * @returns {node is HTMLImageElement}
 */
const isCopiedImage = (node) => isElement(node) && node.localName === 'img' && isLaidOut(node) && getComputedStyle(node).userSelect !== 'none';

/**
 * The text of a selection as it is copied: without text-transform, and with the alt of each image.
 * @param {string} shown
 * @param {Node[]} nodes
 * @param {Range} range
 */
function asWritten(shown, nodes, range) {
  let written = '';
  let rest = shown;
  for (const node of nodes) {
    if (isCopiedImage(node)) written += node.alt;
    if (!isText(node) || !isShownText(node)) continue;
    const selected = node.data.slice(node === range.startContainer ? range.startOffset : 0, node === range.endContainer ? range.endOffset : undefined);
    for (const word of selected.match(/\S+|\s+$/g) ?? []) {
      const gap = /^\s*/.exec(rest)?.[0] ?? '';
      const next = word.trim() ? gap + word : gap.slice(0, 1);
      if (rest.slice(0, next.length).toLowerCase() !== next.toLowerCase()) continue;
      written += next;
      rest = rest.slice(next.length);
    }
  }
  return written + rest;
}
