// Follows the combinators of CSS that the browser cannot match by itself.
// No way back is walked twice, so the work grows with the page and not with its square.

import {rules} from './rules.js';
import {holderOf, isElement, parentOf} from './tree.js';

/** @import {Compound, Root} from './match.js' */

/**
 * @typedef {(compound: Compound) => (el: Element) => boolean} CompoundTest
 * @typedef {{scope: Root, ranks: Map<Node, number>}} Anchors where a selector may start: a scope or its children, each with a rank
 */

/** The rank of an element that does not match. */
export const UNRANKED = Infinity;

/** @param {string} combinator */
const joinsSiblings = (combinator) => combinator === '+' || combinator === '~';

/** @param {string} combinator */
const takesOneStep = (combinator) => combinator === '>' || combinator === '+';

/**
 * Whether any selector of a list starts at a sibling of its root.
 * @param {Compound[][]} list
 */
export const isSideways = (list) => list.some(([first]) => joinsSiblings(first.combinator));

/**
 * The node below which a list that starts at root has its matches.
 * @param {Root} root
 * @param {Compound[][]} list
 */
export const scopeOf = (root, list) => isSideways(list) && /** @type {Root | null} */ (root.parentNode) || root;

/**
 * The next node that a combinator may lead back to. Nothing leads out of the scope.
 * @param {Node} node
 * @param {string} combinator
 * @param {Root} [scope]
 * @returns {Node | null}
 */
function stepBack(node, combinator, scope) {
  if (node === scope || !isElement(node)) return null;
  if (joinsSiblings(combinator)) return node.previousElementSibling;
  if (!rules.pierceShadows) return node.parentNode;
  return combinator === '>' ? holderOf(node) : parentOf(node);
}

/**
 * Returns a function that gives the lowest rank of the anchors from which an element matches complex.
 * Without anchors, every match has rank 0.
 * @param {Compound[]} complex
 * @param {CompoundTest} testOf
 * @param {Anchors | null} anchors
 * @returns {(el: Element) => number}
 */
export function ranker(complex, testOf, anchors) {
  const tests = complex.map(testOf);
  /** @type {Map<Node, number>[]} by compound, what rankBehind has found */
  const known = complex.map(() => new Map());

  /** @type {(node: Node, at: number) => number} the rank of node as a match of complex[0..at] */
  const rankAt = (node, at) => {
    if (at < 0) return anchors?.ranks.get(node) ?? UNRANKED;
    if (!isElement(node) || !tests[at](node)) return UNRANKED;
    return at === 0 && !anchors ? 0 : rankBehind(node, at);
  };

  /** @type {(start: Node, at: number) => number} the lowest rank of the nodes that the combinator of complex[at] leads back to */
  const rankBehind = (start, at) => {
    const {combinator} = complex[at];
    /** @type {{node: Node, rank: number}[]} */
    const walked = [];
    let node = start;
    while (!known[at].has(node)) {
      const other = stepBack(node, combinator, anchors?.scope);
      const rank = other ? rankAt(other, at - 1) : UNRANKED;
      if (!other || rank === 0 || takesOneStep(combinator)) {
        known[at].set(node, rank);
      } else {
        walked.push({node, rank});
        node = other;
      }
    }
    let lowest = known[at].get(node) ?? UNRANKED;
    for (const step of walked.reverse()) {
      lowest = Math.min(lowest, step.rank);
      known[at].set(step.node, lowest);
    }
    return lowest;
  };

  return (el) => rankAt(el, complex.length - 1);
}

/**
 * The nodes from which one of the candidates matches complex.
 * @param {Element[]} candidates
 * @param {Compound[]} complex
 * @param {CompoundTest} testOf
 * @param {Root} scope
 */
export function anchorsOf(candidates, complex, testOf, scope) {
  /** @type {Node[]} */
  let nodes = candidates;
  for (const compound of complex.toReversed()) {
    const {combinator} = compound;
    /** @type {Set<Node>} */
    const reached = new Set();
    for (const el of nodes.filter(isElement).filter(testOf(compound))) {
      let other = stepBack(el, combinator, scope);
      while (other && !reached.has(other)) {
        reached.add(other);
        other = takesOneStep(combinator) ? null : stepBack(other, combinator, scope);
      }
    }
    nodes = [...reached];
  }
  return nodes;
}
