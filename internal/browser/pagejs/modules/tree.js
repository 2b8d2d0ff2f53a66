// The tree as it is drawn: a host holds its open shadow root, and a slot what is assigned to it.

import {memoized} from './memo.js';

/**
 * @param {Node} node
 * @returns {node is Element}
 */
export const isElement = (node) => node.nodeType === 1;

/**
 * @param {Node} node
 * @returns {node is Text}
 */
export const isText = (node) => node.nodeType === 3;

/**
 * The element that holds a node in the markup, which for the top of a shadow root is its host.
 * @param {Node} node
 * @returns {Element | null}
 */
export const holderOf = (node) => node.parentElement ?? /** @type {ShadowRoot | null} */ (node.parentNode)?.host ?? null;

/**
 * The element in which a node is drawn.
 * @param {Node} node
 * @returns {Element | null}
 */
export const parentOf = (node) => /** @type {Element} */ (node).assignedSlot ?? holderOf(node);

/**
 * The nodes that are drawn in an element.
 * @param {Element} el
 * @returns {Node[]}
 */
export function childrenOf(el) {
  const nodes = el.localName === 'slot' ? /** @type {HTMLSlotElement} */ (el).assignedNodes?.() ?? [] : [];
  if (nodes.length) return nodes;
  for (let /** @type {Node | null} */ node = (el.shadowRoot ?? el).firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/**
 * Whether node is ancestor, or is drawn in it.
 * @param {Node | null} node
 * @param {Node} ancestor
 */
export function within(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return !!node;
}

/**
 * The nearest of el and the elements around it that matches css.
 * @param {Element | null} el
 * @param {string} css
 */
export function closestOf(el, css) {
  while (el && !el.matches(css)) el = parentOf(el);
  return el;
}

/**
 * Every element below root, in open shadow roots too. A shadow root's come right after its host.
 * @type {(root: Element | Document | ShadowRoot) => Element[]}
 */
export const deepElements = memoized((root) => {
  /** @type {Element[]} */
  const found = [];
  /** @param {ParentNode} scope */
  const collect = (scope) => {
    const all = scope.querySelectorAll('*');
    for (let i = 0; i < all.length; i++) {
      const el = all[i];
      found.push(el);
      if (el.shadowRoot) collect(el.shadowRoot);
    }
  };
  if (isElement(root) && root.shadowRoot) collect(root.shadowRoot);
  collect(root);
  return found;
});

/**
 * The element that has the focus, inside whatever shadow roots hold it.
 * @returns {Element | null}
 */
export function focusedElement() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}
