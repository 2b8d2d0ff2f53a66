// Tells Go when a document asks another origin for anything, since go test must not cache a pass that rests on one.

import {Proxy, Reflect, Set, String, URL} from './builtins.js';
import {afterCalls} from './wrap.js';

/** @type {(address: unknown) => void} */
let reportIfElsewhere = () => {};

/** @param {string} url what the document has loaded, or failed to */
export const noteLoaded = (url) => reportIfElsewhere(url);

/**
 * Starts to watch, and must be called before the page runs.
 * @param {(name: string, value: unknown) => void} tell sends a signal to Go
 */
export function watchElsewhere(tell) {
  const ownHost = window.location.host;
  const ownStart = `${window.location.origin}/`;
  /** @type {Set<string>} */
  const told = new Set();

  reportIfElsewhere = (address) => {
    if (typeof address === 'string' && address.startsWith(ownStart)) return;
    try {
      const {protocol, host} = new URL(/** @type {Request} */ (address).url ?? String(address), document.baseURI);
      if (!host || host === ownHost || told.has(host)) return;
      told.add(host);
      tell('elsewhere', {url: `${protocol}//${host}`});
    } catch { /* the browser refuses it too */ }
  };

  // The browser lists a request only once it has ended, and a socket never.
  afterCalls(window, ['fetch'], ([input]) => reportIfElsewhere(input));
  afterCalls(window.XMLHttpRequest.prototype, ['open'], ([, url]) => reportIfElsewhere(url));
  for (const name of /** @type {const} */ (['WebSocket', 'EventSource', 'WebTransport'])) {
    if (!window[name]) continue;
    Reflect.set(window, name, window[name].prototype.constructor = new Proxy(window[name], {
      construct(target, args, newTarget) {
        reportIfElsewhere(args[0]);
        return Reflect.construct(target, args, newTarget);
      },
    }));
  }
}
