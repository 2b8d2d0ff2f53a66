// Which element takes a press that is meant for another.

import {listen} from './builtins.js';
import {masksItself} from './masks.js';
import {centre, reach, reveal, topmostAt} from './place.js';
import {boxesOf, isRendered, styleOf} from './rendered.js';
import {rules} from './rules.js';
import {backdropAround} from './scrolling.js';
import {hasFocus} from './states.js';
import {closestOf, parentOf, within} from './tree.js';
import {isDrawnByPage, visible} from './visibility.js';

/** @import {Point} from './place.js' */

const BUTTONS_AND_LINKS = 'button, a[href], [role=button], [role=link]';
const PRESSABLE = BUTTONS_AND_LINKS + ', summary, label, [role=tab], [role=option], [role=combobox], [role^=menuitem], ' +
  '[role=checkbox], [role=radio], [role=switch], [role=treeitem]';

/**
 * Whether a press on hit acts on el: a label passes it on, and a button or link takes it for its content.
 * @param {Element} hit
 * @param {Element} el
 */
export function actsOn(hit, el) {
  if (within(hit, el) || /** @type {HTMLLabelElement | null} */ (closestOf(hit, 'label'))?.control === el) return true;
  const around = closestOf(el, styleOf(el).pointerEvents === 'none' ? PRESSABLE : BUTTONS_AND_LINKS);
  return !!around && around !== el && closestOf(hit, PRESSABLE) === around;
}

/**
 * Whether el is there to take input: it is visible, or it is a control that the page draws.
 * @param {Element} el
 */
export const takesInput = (el) => visible(el) || isDrawnByPage(el) && !rules.visibleInContext;

/**
 * What is clicked to toggle a box: itself or, if it is hidden behind a drawing of one, its label or that drawing.
 * @param {Element} box
 * @returns {Element}
 */
export function handleFor(box) {
  const label = [.../** @type {HTMLInputElement} */ (box).labels ?? []].find(visible);
  if (label) return !visible(box) || reach(box, (hit) => actsOn(hit, box)).lacks ? label : box;
  return isDrawnByPage(box) && !boxesOf(box).length && parentOf(box) || box;
}

/**
 * What is pointed at for el, which is el unless the page shows something else in its place.
 * @param {Element} el
 */
export function pointedAtFor(el) {
  if (el.matches('input[type=checkbox], input[type=radio]') && isDrawnByPage(el)) {
    return reach(el, (hit) => actsOn(hit, el)).lacks ? handleFor(el) : el;
  }
  // The words that an icon button has for screen readers.
  const button = !visible(el) && isRendered(el) && masksItself(el) && closestOf(el, PRESSABLE);
  return button || el;
}

/**
 * What lies over the whole page, and so keeps a person from getting to el by any means, or null.
 * @param {Element} el
 */
export function screenOver(el) {
  if (hasFocus(el)) return null;
  reveal(el);
  const point = centre(el);
  const backdrop = point && backdropAround(topmostAt(point));
  return backdrop && !within(el, backdrop) ? backdrop : null;
}

/**
 * A point on a label that is on none of the links in it.
 * @param {Element} label
 * @param {Point} point
 */
export function besideLinks(label, point) {
  const others = boxesOf(label).flatMap((line) => [0.02, 0.1, 0.3, 0.7, 0.9].map((share) => ({x: line.left + line.width * share, y: line.top + line.height / 2})));
  return [point, ...others].find((at) => closestOf(topmostAt(at), 'a[href], button, label') === label) ?? point;
}

/** Whether this document may run scripts. In one that may not, no listener or timer of ours is called either. */
export function runsScripts() {
  let heard = false;
  const target = new EventTarget();
  listen(target, 'test', () => { heard = true; });
  target.dispatchEvent(new Event('test'));
  return heard;
}
