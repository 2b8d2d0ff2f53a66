// Reports the scripts that fail to load or are blocked. The browser's own log
// does not say which failed loads were scripts, and leaves some out.

import {Proxy, Reflect, Set} from './builtins.js';

/**
 * Starts to watch, and must be called before the page runs.
 * @param {(name: string, value: unknown) => void} tell sends a signal to Go
 */
export function watchScripts(tell) {
  const {ErrorEvent, HTMLScriptElement, PerformanceObserver} = window;
  const listen = EventTarget.prototype.addEventListener;
  /** @type {Set<string>} */
  const told = new Set();

  /** @param {{url: string, line?: number, inline?: boolean, blocked?: boolean, module?: boolean}} script */
  function report(script) {
    const key = `${script.url} ${script.line}`;
    if (told.has(key)) return;
    told.add(key);
    tell('failedScript', script);
  }

  listen.call(window, 'error', ({target, isTrusted}) => {
    if (isTrusted && target instanceof HTMLScriptElement) {
      report({url: target.src || document.URL, inline: !target.src, module: target.type === 'module'});
    }
  }, true);

  listen.call(window, 'securitypolicyviolation', (event) => {
    const violation = /** @type {SecurityPolicyViolationEvent} */ (event);
    const {blockedURI, effectiveDirective, disposition} = violation;
    // A refused eval is not among these: it throws, and libraries try it to see whether they may.
    if (disposition !== 'enforce' || !['script-src-elem', 'script-src-attr', 'worker-src'].includes(effectiveDirective)) return;
    if (blockedURI === 'inline') report({url: document.URL, line: violation.lineNumber, inline: true, blocked: true});
    else report({url: blockedURI, blocked: true});
  }, true);

  // An import() has no element to fail on, and the event of one in a shadow root stays there.
  new PerformanceObserver((list) => {
    for (const entry of /** @type {PerformanceResourceTiming[]} */ (list.getEntries())) {
      if (entry.initiatorType === 'script' && entry.responseStatus >= 400) report({url: entry.name});
    }
  }).observe({type: 'resource'});

  const {URL} = window;
  for (const name of /** @type {const} */ (['Worker', 'SharedWorker'])) {
    if (!window[name]) continue;
    Reflect.set(window, name, new Proxy(window[name], {
      construct(target, args, newTarget) {
        const worker = Reflect.construct(target, args, newTarget);
        listen.call(worker, 'error', (event) => {
          // An ErrorEvent is an exception, which the worker reports itself.
          if (event.isTrusted && !(event instanceof ErrorEvent)) report({url: new URL(args[0], document.baseURI).href});
        });
        return worker;
      },
    }));
  }
}
