// What keeps a person from scrolling for a while, and what lets them scroll a box that has no scrollbar.

import {viewportSize} from './builtins.js';
import {isRendered, styleOf} from './rendered.js';
import {deepElements, parentOf} from './tree.js';
import {wrap} from './wrap.js';

/**
 * The elements on which a script can take over the wheel.
 * @type {WeakSet<object>}
 */
const wheeled = new WeakSet();

wrap(EventTarget.prototype, 'addEventListener', (add, target, args) => {
  if (args[0] === 'wheel' && target && !args[2]?.passive) wheeled.add(target);
  return Reflect.apply(add, target, args);
});

/**
 * Whether a script scrolls el with the wheel, as one that draws its own scrollbars does.
 * @param {Element} el
 */
export const scrollsByScript = (el) => wheeled.has(el);

/**
 * The fixed element over the whole viewport that hit is, or is in.
 * @param {Element | null} hit
 */
export function backdropAround(hit) {
  const {width, height} = viewportSize();
  for (let el = hit; el; el = parentOf(el)) {
    if (styleOf(el).position !== 'fixed') continue;
    const box = el.getBoundingClientRect();
    if (box.left <= 1 && box.top <= 1 && box.right >= width * 0.95 && box.bottom >= height * 0.95) return el;
  }
  return null;
}

/** Whether a dialog or a menu holds the page, which can be scrolled again once that is closed. */
export function isPageHeld() {
  if (document.body && styleOf(document.body).pointerEvents === 'none' || backdropAround(document.elementFromPoint(1, 1))) return true;
  return deepElements(document).some((el) => el.matches(':modal, [aria-modal=true]') && isRendered(el));
}
