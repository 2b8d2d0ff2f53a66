// Which animations could move an element. Input waits for frames only if one could.

import {reading} from './memo.js';
import {styleOf} from './rendered.js';
import {parentOf, within} from './tree.js';

/** The members of a keyframe that are no properties. */
const KEYFRAME_MEMBERS = new Set(['offset', 'computedOffset', 'easing', 'composite']);
/** The properties that change no box. */
const ONLY_PAINTS = /^(opacity|color|(box|text)Shadow|(background|outline|fill|stroke)\w*|border\w*Radius|\w+Color)$/;
/** Those that move what is in their element, and nothing else. */
const TRANSFORMS = /^(transform|transformOrigin|translate|scale|rotate)$/;

/** @param {Element} el */
const isOutOfFlow = (el) => /^(absolute|fixed)$/.test(styleOf(el).position) && styleOf(el).display !== 'contents';

/**
 * Whether animated is laid out apart from el: in a box that is out of the flow, and that does not hold el.
 * @param {Element} animated
 * @param {Element} el
 */
function isApart(animated, el) {
  for (let /** @type {Element | null} */ at = animated; at && !within(el, at); at = parentOf(at)) {
    if (isOutOfFlow(at)) return true;
  }
  return false;
}

/**
 * Whether el may follow an element that is not around it, by anchor positioning.
 * @param {Element} el
 */
function mayBeAnchored(el) {
  for (let /** @type {Element | null} */ at = el; at; at = parentOf(at)) {
    if (!isOutOfFlow(at)) continue;
    if (at.matches('[popover]') || styleOf(at).getPropertyValue('position-anchor').startsWith('--')) return true;
  }
  return false;
}

/** @param {Element} el */
const isAnchor = (el) => styleOf(el).getPropertyValue('anchor-name').startsWith('--');

/**
 * @param {Animation} animation
 * @param {Element} el
 */
function couldMove({playState, effect}, el) {
  if (playState !== 'running') return false;
  const {target, pseudoElement} = /** @type {KeyframeEffect} */ (effect);
  const names = /** @type {KeyframeEffect} */ (effect).getKeyframes().flatMap(Object.keys).filter((name) => !KEYFRAME_MEMBERS.has(name));
  if (!target || !names.length || pseudoElement?.startsWith('::view-transition')) return true;
  const moving = names.filter((name) => !ONLY_PAINTS.test(name));
  if (!moving.length) return false;
  if (within(el, target) || isAnchor(target) || mayBeAnchored(el)) return true;
  if (!el.getClientRects().length || el.namespaceURI !== 'http://www.w3.org/1999/xhtml') return true; // its place is that of what is in it
  return !moving.every((name) => TRANSFORMS.test(name)) && !isApart(target, el);
}

/**
 * Whether an animation is running that could move el.
 * @param {Element} el
 */
export function mayBeMovedByAnimation(el) {
  const roots = new Set([document, /** @type {Document | ShadowRoot} */ (el.getRootNode())]);
  return reading(() => [...roots].some((root) => root.getAnimations().some((animation) => couldMove(animation, el))));
}
