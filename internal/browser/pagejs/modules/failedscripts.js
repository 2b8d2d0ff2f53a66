// Reports the scripts that fail to load or are blocked. The browser's own log
// does not say which failed loads were scripts, and leaves some out.

import {Reflect, Set} from './builtins.js';
import {keepListening, wrap, wrapClass} from './wrap.js';

let reportUnseen = () => {};

/** Reports the failures that the browser has recorded, and may not hand over until the page is idle. */
export const flushFailedScripts = () => reportUnseen();

/**
 * Starts to watch, and must be called before the page runs.
 * @param {(name: string, value: unknown) => void} tell sends a signal to Go
 */
export function watchScripts(tell) {
  const {ErrorEvent, HTMLScriptElement, PerformanceObserver} = window;
  const listen = EventTarget.prototype.addEventListener;
  /** @type {Set<string>} */
  const told = new Set();
  const keyOf = (/** @type {{url: string, line?: number}} */ script) => `${script.url} ${script.line}`;

  /** @param {{url: string, line?: number, inline?: boolean, blocked?: boolean, module?: boolean}} script */
  function report(script) {
    const key = keyOf(script);
    if (told.has(key)) return;
    told.add(key);
    tell('failedScript', script);
  }

  /** @param {Event} event */
  function onError({target, isTrusted}) {
    if (isTrusted && target instanceof HTMLScriptElement) {
      report({url: target.src || document.URL, inline: !target.src, module: target.type === 'module'});
    }
  }

  /** @param {Event} event */
  function onViolation(event) {
    const violation = /** @type {SecurityPolicyViolationEvent} */ (event);
    const {blockedURI, effectiveDirective, disposition} = violation;
    // A refused eval is not among these: it throws, and libraries try it to see whether they may.
    if (disposition !== 'enforce' || !['script-src-elem', 'script-src-attr', 'worker-src'].includes(effectiveDirective)) return;
    if (blockedURI === 'inline') report({url: document.URL, line: violation.lineNumber, inline: true, blocked: true});
    else report({url: blockedURI, blocked: true});
  }

  keepListening(() => {
    listen.call(window, 'error', onError, true);
    listen.call(window, 'securitypolicyviolation', onViolation, true);
  });

  // An import() has no element to fail on, and the event of one in a shadow root stays there.
  /** @param {PerformanceEntryList} entries */
  function onLoads(entries) {
    for (const entry of /** @type {PerformanceResourceTiming[]} */ (entries)) {
      if (entry.initiatorType !== 'script') continue;
      if (entry.responseStatus >= 400) report({url: entry.name});
      else if (entry.responseStatus === 0 && !told.has(keyOf({url: entry.name}))) tell('failedScript', {url: entry.name, unsure: true});
    }
  }
  const loads = new PerformanceObserver((list) => onLoads(list.getEntries()));
  loads.observe({type: 'resource'});
  reportUnseen = () => onLoads(loads.takeRecords());

  const {URL} = window;
  for (const name of ['Worker', 'SharedWorker']) {
    wrapClass(name, (target, args, newTarget) => {
      const worker = Reflect.construct(target, args, newTarget);
      listen.call(worker, 'error', (event) => {
        // An ErrorEvent is an exception, which the worker reports itself.
        if (event.isTrusted && !(event instanceof ErrorEvent)) report({url: new URL(args[0], document.baseURI).href});
      });
      return worker;
    });
  }

  // The browser logs nothing of what an audio worklet loads.
  wrap(window.Worklet?.prototype, 'addModule', (add, worklet, args) =>
    Reflect.apply(add, worklet, args).catch((/** @type {DOMException} */ error) => {
      if (error?.name === 'AbortError') report({url: new URL(args[0], document.baseURI).href, module: true});
      throw error;
    }));
}
