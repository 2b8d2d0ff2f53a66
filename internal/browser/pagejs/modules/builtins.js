// The built-ins, taken before the page can replace them. This module is linked first, so these names shadow the page's.

export const {setTimeout, clearTimeout, requestAnimationFrame, MutationObserver, Promise, Map, Set, WeakMap, Proxy, Reflect, Error} = window;

/** The size of the viewport, in CSS pixels. */
export const viewportSize = () => ({width: window.innerWidth, height: window.innerHeight});
