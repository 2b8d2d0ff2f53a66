// Follows the work that an input or the page's load starts, and the work that this starts in turn.
// Whatever is begun while a task has a cause is pending, and passes the cause to its callback.

import {later, nextTurn} from './turns.js';

/**
 * What a task descends from.
 * @typedef {object} Cause
 * @property {number} round which input it was, or 0 for the load
 * @property {number} links the requests and timers since then
 * @property {number} carries the cost of the messages, frames and reads since the last of those
 */

/** @typedef {{label: string, next: Cause}} Work */

/** In ms. A longer timer is not part of the reaction. */
export const MAX_TIMER = 300;
const MAX_LINKS = 5;
const MAX_CARRIES = 30;
/** What an animation frame counts among the carries, so that an animation is followed for three frames only. */
export const FRAME_COST = 10;
/** What a read or a write counts. A page may well await hundreds in turn, and seldom does so without end. */
export const SERVICE_COST = 1 / 32;

/** Settling never waits for work from an earlier round. */
export let round = 0;
let loaded = document.readyState === 'complete';
/** @type {Cause | null} */
let cause = null;
let muted = false;
/** @type {Set<Work>} */
const pending = new Set();
/**
 * The part of the pending work that settling waits for.
 * @type {Set<Work>}
 */
const awaited = new Set();
/** @type {(() => void) | null} */
let wake = null;

/**
 * What follows the loading of scripts, which no wrapper sees.
 * @typedef {object} ScriptFollower
 * @property {() => void} catchUp enters the cause of any script that has just arrived
 * @property {(next: Cause) => void} entered is told of each cause that is entered
 * @property {() => number} turns how many turns an import() may take if it needs no request
 */

/** @type {ScriptFollower} */
let scriptFollower;

/** @param {ScriptFollower} follower */
export function followScriptsWith(follower) {
  scriptFollower = follower;
}

/** @returns {Cause} */
export const firstCause = () => ({round, links: 0, carries: 0});

/** The cause of the running task, if it has one. */
export function currentCause() {
  renew();
  if (muted) return null;
  if (!cause) scriptFollower.catchUp();
  return cause ?? (loaded || round > 0 ? null : firstCause());
}

/** Whether the running task descends from the latest input. */
export const inRound = () => currentCause()?.round === round;

/**
 * Calls run as something that no input caused.
 * @template T
 * @param {() => T} run
 */
export function uncaused(run) {
  const outer = muted;
  muted = true;
  try {
    return run();
  } finally {
    muted = outer;
  }
}

// A cause lingers for a few turns, and so reaches what the browser queues for the task without any wrapper seeing it:
// a message to the window, a toggle event, or the import() of a module that is loaded already.
/** @type {Cause | null} */
let lingering = null;
let turnsLeft = 0;

function linger() {
  if (--turnsLeft > 0) later(linger);
  else lingering = null;
  cause = lingering;
  if (lingering?.round !== round) wake?.();
}

/**
 * Sets the cause for the rest of this task, promise reactions included.
 * @param {Cause | null | undefined} next
 */
export function enter(next) {
  cause = next ?? null;
  if (!cause) return;
  scriptFollower.entered(cause);
  if (lingering && lingering.round > cause.round) return;
  if (turnsLeft === 0) later(linger);
  lingering = cause;
  turnsLeft = scriptFollower.turns();
}

/**
 * The cause that a request or a timer passes on.
 * @returns {Cause | null}
 */
export function link() {
  const from = currentCause();
  return from && {round: from.round, links: from.links + 1, carries: 0};
}

/**
 * The cause that lesser work passes on.
 * @param {number} cost
 * @returns {Cause | null}
 */
export function carry(cost) {
  const from = currentCause();
  return from && {...from, carries: from.carries + cost};
}

/**
 * Returns next, unless it is too far from the input to be followed.
 * @param {Cause | null | undefined} next
 */
export const ifNear = (next) => next && next.links <= MAX_LINKS && next.carries <= MAX_CARRIES ? next : null;

/**
 * Begins work, if it is to be followed.
 * @param {string} label
 * @param {Cause | null | undefined} next
 */
export function begin(label, next) {
  next = ifNear(next);
  if (!next) return null;
  const work = {label, next};
  pending.add(work);
  if (next.round === round) awaited.add(work);
  return work;
}

/**
 * Gives the running task the cause of work, which goes on.
 * @param {Work | null | undefined} work
 */
export const resume = (work) => enter(work && pending.has(work) ? work.next : null);

/**
 * Ends work, whose callback is about to run.
 * @param {Work | null | undefined} work
 */
export function finish(work) {
  resume(work);
  drop(work);
}

/**
 * Ends work that has no callback to run.
 * @param {Work | null | undefined} work
 */
export function drop(work) {
  if (!work) return;
  pending.delete(work);
  if (awaited.delete(work) && !lingering) later(() => wake?.());
}

const NativePromise = (async () => {})().constructor;
const promiseThen = NativePromise.prototype.then;

/**
 * Finishes work when a promise settles, and returns the promise for the page. That is a derived one,
 * so that a rejection which the page ignores is still reported.
 * @param {any} promise or any thenable, where the page wrapped a function before we did
 * @param {Work | null} work
 * @param {(value: any, error?: unknown) => void} [note]
 */
export function follow(promise, work, note) {
  const fulfilled = (/** @type {unknown} */ value) => {
    finish(work);
    note?.(value);
    return value;
  };
  const rejected = (/** @type {unknown} */ error) => {
    finish(work);
    note?.(null, error);
  };
  if (promise instanceof NativePromise) {
    return promiseThen.call(promise, fulfilled, (/** @type {unknown} */ error) => {
      rejected(error);
      throw error;
    });
  }
  if (typeof promise?.then === 'function') promise.then(fulfilled, rejected);
  else drop(work);
  return promise;
}

/** Starts a round: from here on, settling waits only for what input starts. */
export function startRound() {
  renew();
  round++;
  awaited.clear();
}

/** Ends the time in which every task descends from the load. */
export function endLoad() {
  enter(currentCause());
  loaded = true;
}

/** Forgets the pending work, and so whatever that would have started. */
export function giveUpWork() {
  pending.clear();
  awaited.clear();
  cause = lingering = null;
}

/** @param {Set<Work>} works */
const workLabels = (works) => [...works].slice(0, 10).map((work) => work.label);

/**
 * Waits until the work of this round has ended, and returns what is left of it when the limit has passed.
 * @param {number} limit in ms
 * @returns {Promise<string[]>}
 */
export const settleRound = (limit) => new Promise((resolve) => {
  let over = false;
  const idle = () => !over && !awaited.size && lingering?.round !== round;
  const done = () => {
    over = true;
    clearTimeout(timer);
    if (wake === check) wake = null;
    resolve(workLabels(awaited));
    awaited.clear();
  };
  // The turn lets an input that is still queued begin.
  const check = () => {
    if (idle()) later(() => idle() && done());
  };
  const timer = setTimeout(done, limit);
  wake = check;
  check();
});

/** The pending work of every round. There is none only once the page is idle. */
export async function pendingWork() {
  renew();
  for (let turned = false; !pending.size && (lingering || !turned); turned = true) await nextTurn();
  return workLabels(pending);
}

// A new tab or frame keeps its window, and so this script, when it goes from its blank page to one of the same origin.
let ownDocument = document;
/** @type {(() => void)[]} */
const renewals = [];

/** @param {() => void} renewal is called when the window turns out to have another document */
export const onNewDocument = (renewal) => renewals.push(renewal);

export function renew() {
  if (ownDocument === document) return;
  ownDocument = document;
  loaded = document.readyState === 'complete';
  round = 0;
  giveUpWork();
  for (const renewal of renewals) renewal();
}
