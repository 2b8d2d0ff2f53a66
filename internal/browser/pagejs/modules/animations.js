// Which animations could move an element. Input waits for frames only if one could.

import {reading} from './memo.js';
import {styleOf} from './rendered.js';
import {deepElements, parentOf, within} from './tree.js';

/** The members of a keyframe that are no properties. */
const KEYFRAME_MEMBERS = new Set(['offset', 'computedOffset', 'easing', 'composite']);
/** The properties that change no box. */
const ONLY_PAINTS = /^(opacity|color|(box|text)Shadow|(background|outline|fill|stroke)\w*|border\w*Radius|\w+Color)$/;
/** Those that move what is in their element, and nothing else. */
const TRANSFORMS = /^(transform|transformOrigin|translate|scale|rotate)$/;

/** @param {Element} el */
const isOutOfFlow = (el) => /^(absolute|fixed)$/.test(styleOf(el).position) && styleOf(el).display !== 'contents';

/**
 * The nearest box around animated that is out of the flow and does not hold el, if there is one. It is laid out apart from el.
 * @param {Element} animated
 * @param {Element} el
 */
function boxApart(animated, el) {
  for (let /** @type {Element | null} */ at = animated; at && !within(el, at); at = parentOf(at)) {
    if (isOutOfFlow(at)) return at;
  }
  return null;
}

/** @param {Element} el */
const isAnchor = (el) => styleOf(el).getPropertyValue('anchor-name').startsWith('--');

/**
 * Whether el may follow something in moved, which is not around it, by anchor positioning.
 * @param {Element} el
 * @param {Element} moved
 */
function mayBeAnchored(el, moved) {
  let positioned = false;
  for (let /** @type {Element | null} */ at = el; at; at = parentOf(at)) {
    if (!isOutOfFlow(at)) continue;
    if (at.matches('[popover]') || styleOf(at).getPropertyValue('position-anchor').startsWith('--')) return true;
    positioned = true;
  }
  return positioned && (isAnchor(moved) || deepElements(moved).some(isAnchor));
}

/** @param {Element} el */
const treeOf = (el) => /** @type {Document | ShadowRoot} */ (el.getRootNode());

const STYLE_RULE = 1;
const KEYFRAMES_RULE = 7;

/**
 * The keyframes rules of a name in a sheet, or in a rule that holds others.
 * @param {any} holder
 * @param {string} name
 * @returns {CSSRule[]}
 */
function keyframesRulesIn(holder, name) {
  if (holder.type === STYLE_RULE) return [];
  if (holder.type === KEYFRAMES_RULE) return holder.name === name ? [holder] : [];
  try {
    return [...(holder.styleSheet ?? holder).cssRules ?? []].flatMap((rule) => keyframesRulesIn(rule, name));
  } catch {
    return []; // a sheet of another origin
  }
}

/** @type {WeakMap<Animation, boolean>} */
const setsVariables = new WeakMap();

/**
 * Whether a CSS animation may set custom properties, which the browser leaves out of its keyframes.
 * @param {Animation} animation
 * @param {Element} target
 */
function maySetVariables(animation, target) {
  const {animationName} = /** @type {CSSAnimation} */ (animation);
  if (animationName && !setsVariables.has(animation)) {
    const sheets = [...new Set([document, treeOf(target)])].flatMap((tree) => [...tree.styleSheets, ...tree.adoptedStyleSheets]);
    const found = sheets.flatMap((sheet) => keyframesRulesIn(sheet, animationName));
    setsVariables.set(animation, !found.length || found.some((rule) => /[{;]\s*--/.test(rule.cssText)));
  }
  return !!setsVariables.get(animation);
}

/**
 * @param {Animation} animation
 * @param {Element} el
 */
function couldMove(animation, el) {
  if (animation.playState !== 'running') return false;
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  const {target, pseudoElement} = effect;
  const names = effect.getKeyframes().flatMap(Object.keys).filter((name) => !KEYFRAME_MEMBERS.has(name));
  if (!target || !names.length || pseudoElement?.startsWith('::view-transition')) return true;
  if (maySetVariables(animation, target)) names.push('--');
  const moving = names.filter((name) => !ONLY_PAINTS.test(name));
  if (!moving.length) return false;
  if (within(el, target)) return true;
  if (!el.getClientRects().length || el.namespaceURI !== 'http://www.w3.org/1999/xhtml') return true; // its place is that of what is in it
  const moved = moving.every((name) => TRANSFORMS.test(name)) ? target : boxApart(target, el);
  return !moved || mayBeAnchored(el, moved);
}

/**
 * Whether an animation is running that could move el.
 * @param {Element} el
 */
export function mayBeMovedByAnimation(el) {
  /** @type {Set<Document | ShadowRoot>} */
  const trees = new Set([document]);
  for (let /** @type {Element | null} */ at = el; at?.isConnected; at = parentOf(at)) trees.add(treeOf(at));
  return reading(() => [...trees].some((tree) => tree.getAnimations().some((animation) => couldMove(animation, el))));
}
