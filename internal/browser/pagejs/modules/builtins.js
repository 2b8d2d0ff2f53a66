// The built-ins, taken before the page can replace or shadow them. This module is linked first, so every
// other finds them under their plain names. A test names any global that a script uses and that is missing here.

// The linker also makes each of these a member of `builtins`, below.
export const {
  globalThis, self, Object, Function, Array, String, Number, Boolean, BigInt, Symbol, RegExp, Date, Math, Intl, Promise, Proxy,
  Map, Set, WeakMap, WeakSet, WeakRef, Error, TypeError, ArrayBuffer, Uint8Array,
  parseInt, parseFloat, isNaN, isFinite, encodeURIComponent, decodeURIComponent,
  console, performance, crypto, history, navigator, visualViewport, CSS,
  setTimeout, clearTimeout, queueMicrotask, requestAnimationFrame, addEventListener, removeEventListener, dispatchEvent,
  getComputedStyle, getSelection, matchMedia, atob, btoa, structuredClone,
  Node, Text, Comment, Element, Document, DocumentType, DocumentFragment, ShadowRoot, Range, NodeFilter, XPathResult,
  HTMLElement, HTMLInputElement, HTMLScriptElement, HTMLTextAreaElement, HTMLTemplateElement, SVGElement, CSSStyleSheet, DocumentTimeline,
  EventTarget, Event, ErrorEvent, InputEvent, AbortController, DOMException, DOMMatrix, DOMRect, DataTransfer, History, MutationObserver,
  URL, Headers, Blob, File, TextDecoder, WritableStream,
} = window;

// These are copied, since pages replace their members too.
export const JSON = {parse: window.JSON.parse, stringify: window.JSON.stringify};
export const Reflect = /** @type {typeof window.Reflect} */ (Object.create(null, Object.getOwnPropertyDescriptors(window.Reflect)));

/** The globals that must be read each time, because they change or because reading them has an effect. */
const LIVE_GLOBALS = ['innerWidth', 'innerHeight', 'scrollX', 'scrollY', 'devicePixelRatio', 'origin', 'parent', 'frameElement',
  'localStorage', 'sessionStorage', 'indexedDB'];

/**
 * The live globals, as the browser gives them. The page script reads them here, since a plain name may be the page's.
 * @type {Record<string, any>}
 */
export const liveGlobals = Object.create(null);

/**
 * The scope around a script that is sent later, which holds every built-in.
 * @type {Record<string, any>}
 */
export const builtins = Object.assign(Object.create(liveGlobals), {JSON, Reflect});

/**
 * Fills the scopes. It runs last, so that it takes the getters that the page script has wrapped.
 * @param {Record<string, any>} taken
 */
export function shareBuiltins(taken) {
  for (const name of Object.keys(taken)) {
    const value = taken[name];
    // A function that is found in a scope would be called on that scope.
    builtins[name] = typeof value === 'function' && name[0] >= 'a' ? value.bind(window) : value;
  }
  for (const name of LIVE_GLOBALS) {
    const get = Object.getOwnPropertyDescriptor(window, name)?.get;
    if (get) Object.defineProperty(liveGlobals, name, {get: get.bind(window)});
  }
}

/** The size of the viewport, in CSS pixels. */
export const viewportSize = () => ({width: liveGlobals.innerWidth ?? window.innerWidth, height: liveGlobals.innerHeight ?? window.innerHeight});

const addListener = EventTarget.prototype.addEventListener;

/**
 * Adds a listener unseen by a library that has patched addEventListener, as zone.js does.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 * @param {boolean | AddEventListenerOptions} [options]
 */
export const listen = (target, type, listener, options) => addListener.call(target, type, listener, options);
