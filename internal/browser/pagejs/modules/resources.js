// Keeps the cause through the loading of scripts and style sheets.
//
// Nothing can wrap import(), and a page learns of a script only once it has arrived. So when caused
// tasks have run, Go looks at which scripts the browser is loading, and passes them to followScripts.

import {listen} from './builtins.js';
import {begin, drop, enter, finish, followScriptsWith, ifNear, link, onNewDocument} from './cause.js';
import {onInsertions, onLinkChange} from './insertions.js';
import {now} from './turns.js';

/** @typedef {import('./cause.js').Cause} Cause */

/** An import() takes a turn for each level of its static imports, beyond these. */
const IMPORT_TURNS = 3;
const MAX_IMPORT_LEVELS = 20;

// Each of these is by URL.
/** @type {Set<string>} */
const arrivedScripts = new Set();
/** @type {Map<string, import('./cause.js').Work | null>} */
const loadingScripts = new Map();
/**
 * The causes of the script elements that have been added and have not loaded.
 * @type {Map<string, Cause | null>}
 */
const addedScripts = new Map();

/** Any other script is put down to the latest round that has run a task, unless it was requested after the last look. */
let importingRound = 0;
let lookedAt = Infinity;
/** Some scripts of a document that was there before this script arrived unseen. */
const earlierDocument = document.readyState === 'loading' ? null : document;

onNewDocument(() => {
  importingRound = 0;
  lookedAt = Infinity;
});

/** @param {string} url */
const withoutFragment = (url) => url.split('#')[0];

/**
 * @param {string} url
 * @param {number} requestedAt
 * @returns {Cause | null | undefined}
 */
function causeOfScript(url, requestedAt) {
  if (addedScripts.has(url)) return addedScripts.get(url);
  return requestedAt <= lookedAt ? {round: importingRound, links: 1, carries: 0} : null;
}

/** @param {PerformanceEntryList} entries */
function noteArrivals(entries) {
  for (const {name, initiatorType, startTime} of /** @type {PerformanceResourceTiming[]} */ (entries)) {
    if (!['script', 'link', 'other', 'early-hints'].includes(initiatorType)) continue; // all but the first are preloads
    const url = withoutFragment(name);
    arrivedScripts.add(url);
    if (loadingScripts.has(url)) finish(loadingScripts.get(url));
    else enter(causeOfScript(url, startTime));
    loadingScripts.delete(url);
    addedScripts.delete(url);
  }
}

const arrivals = new PerformanceObserver((list) => noteArrivals(list.getEntries()));
arrivals.observe({type: 'resource', buffered: true});
const catchUpWithArrivals = () => noteArrivals(arrivals.takeRecords());

followScriptsWith({
  catchUp: catchUpWithArrivals,
  entered(next) {
    importingRound = Math.max(importingRound, next.round);
    lookedAt = Infinity;
  },
  turns: () => IMPORT_TURNS + Math.min(arrivedScripts.size, MAX_IMPORT_LEVELS),
});

/** Whether a caused task has run since this was last asked, so that Go must look at the scripts. */
export function needsLook() {
  if (lookedAt !== Infinity) return false;
  lookedAt = now();
  return true;
}

/**
 * Follows those of the scripts that are still loading, and returns whether there is more to wait for.
 * @param {{url: string, answered: boolean}[]} scripts
 */
export function followScripts(scripts) {
  catchUpWithArrivals();
  let more = lookedAt === Infinity;
  for (const {url, answered} of scripts) {
    const arrived = arrivedScripts.has(url) ? answered || !addedScripts.has(url) : answered && document === earlierDocument;
    if (arrived || loadingScripts.has(url)) continue;
    loadingScripts.set(url, begin(`GET ${url}`, causeOfScript(url, 0)));
    more = true;
  }
  return more;
}

/**
 * @param {Element} el
 * @param {() => void} loaded
 */
function onceLoaded(el, loaded) {
  for (const type of ['load', 'error']) listen(el, type, loaded, {capture: true, once: true});
}

// Whether a script element loads anything cannot be told from it, so its work begins only when Go has seen the request.
/** @param {HTMLScriptElement} el */
function noteAddedScript(el) {
  const url = withoutFragment(el.src);
  const next = ifNear(link());
  addedScripts.set(url, next);
  onceLoaded(el, () => {
    if (loadingScripts.has(url)) finish(loadingScripts.get(url));
    else enter(next);
    loadingScripts.delete(url);
    addedScripts.delete(url);
  });
}

/** @type {Map<Element, import('./cause.js').Work | null>} */
const loadingSheets = new Map();

/**
 * The URL of a style sheet that a link or style element has yet to load, if there is one.
 * @param {Element} element
 * @returns {string | undefined}
 */
function awaitedSheet(element) {
  const el = /** @type {HTMLLinkElement} */ (element);
  if (!el.isConnected || el.namespaceURI !== 'http://www.w3.org/1999/xhtml') return undefined;
  if (el.localName === 'style') return awaitedImport(el.sheet);
  const isSheet = el.relList.contains('stylesheet') && ['', 'text/css'].includes(el.type);
  const loads = isSheet && !el.disabled && el.getAttribute('href')?.trim() && el.href.startsWith('http');
  return loads && el.sheet?.href !== el.href ? el.href : undefined;
}

/** @param {CSSStyleSheet | null} sheet */
function awaitedImport(sheet) {
  for (const rule of /** @type {Iterable<CSSImportRule>} */ (sheet?.cssRules ?? [])) {
    if (rule.styleSheet === null) return rule.href;
    if (!rule.styleSheet && !('nameList' in rule)) break; // only @layer may come before an @import
  }
  return undefined;
}

/** @param {Element} el a link or style element that has been added or changed */
function noteSheet(el) {
  drop(loadingSheets.get(el));
  loadingSheets.delete(el);
  const url = awaitedSheet(el);
  if (!url) return;
  const work = begin(`GET ${url}`, link());
  loadingSheets.set(el, work);
  onceLoaded(el, () => {
    if (loadingSheets.get(el) !== work) return;
    loadingSheets.delete(el);
    finish(work);
  });
}

const SHEETS = 'link, style';

/** @param {Node} node */
const holdsSheet = (node) => ['link', 'style'].includes(/** @type {Element} */ (node).localName);

/** @param {MutationRecord} record */
function noteAddedSheets({target, addedNodes}) {
  if (holdsSheet(target)) noteSheet(/** @type {Element} */ (target)); // it has new text
  for (let i = 0; i < addedNodes.length; i++) {
    const el = /** @type {Element} */ (addedNodes[i]);
    if (holdsSheet(el)) noteSheet(el);
    else if (el.firstElementChild) el.querySelectorAll(SHEETS).forEach(noteSheet);
  }
}

/** @param {MutationRecord} record */
function noteAddedScripts({addedNodes}) {
  for (let i = 0; i < addedNodes.length; i++) {
    const el = /** @type {HTMLScriptElement} */ (addedNodes[i]);
    if (el.localName === 'script' && typeof el.src === 'string' && el.src) noteAddedScript(el);
  }
}

/**
 * Whether any style sheet is awaited in the trees that have changed.
 * @param {MutationRecord[]} records
 */
function anySheetAwaited(records) {
  const roots = new Set([...new Set(records.map(({target}) => target))].map((target) => target.getRootNode()));
  return [...roots].some((root) => root.isConnected && [.../** @type {Document} */ (root).querySelectorAll(SHEETS)].some(awaitedSheet));
}

/**
 * Reading what was added costs more than adding it did. Among more records than these, scripts are looked for only
 * in the head. Among more records or nodes, style sheets are looked for only if one search shows that there may be any.
 */
const MAX_RECORDS = 200;

onInsertions((records) => {
  const {head} = document;
  const many = records.length > MAX_RECORDS;
  (many ? records.filter(({target}) => target === head) : records).forEach(noteAddedScripts);
  const large = many || records.some(({addedNodes}) => addedNodes.length > MAX_RECORDS);
  if (!large || anySheetAwaited(records)) records.forEach(noteAddedSheets);
  for (const [el, work] of loadingSheets) {
    if (el.isConnected) continue;
    loadingSheets.delete(el); // it fires no event now
    drop(work);
  }
});

onLinkChange(noteSheet);
