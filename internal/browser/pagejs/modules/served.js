// Tells Go what it needs to know of a top document's loads, and cannot ask once the page has moved on.

import {listen, performance} from './builtins.js';

/**
 * Must be called before the page runs.
 * @param {(name: string, value: unknown) => void} tell sends a signal to Go
 */
export function tellOfLoads(tell) {
  if (window.top !== window) return;
  // The browser logs an error status itself.
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (navigation?.responseStatus > 200 && navigation.responseStatus < 400) tell('served', navigation.responseStatus);

  listen(window, 'load', () => {
    const icons = /** @type {NodeListOf<HTMLLinkElement>} */ (document.querySelectorAll('link[rel~=icon i]'));
    if (icons.length > 0) tell('icons', [...icons].map((icon) => icon.href));
  });
}
