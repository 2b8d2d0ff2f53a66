// Keeps the cause through timers, frames, messages and the other ways to run a callback later.

import {listen} from './builtins.js';
import {begin, carry, drop, enter, finish, follow, FRAME_COST, ifNear, link, MAX_TIMER, resume, uncaused} from './cause.js';
import {noteShortTimer, startTask} from './fresh.js';
import {preceded, wrap, wrapClass} from './wrap.js';

/**
 * A callback that is waiting to run.
 * @typedef {object} Scheduled
 * @property {import('./cause.js').Work | null} work
 * @property {() => void} [ended] is called when it runs or is cancelled
 * @property {() => void} [ran]
 */

/**
 * Wraps a function that schedules a callback, and those that cancel it.
 * @param {string} start
 * @param {string[]} stop
 * @param {(argument: any) => Scheduled} track is given the argument after the callback
 */
export function wrapScheduler(start, stop, track) {
  /** @type {Map<unknown, Scheduled>} */
  const waiting = new Map();
  /** @param {unknown} id */
  const end = (id) => {
    const scheduled = waiting.get(id);
    waiting.delete(id);
    scheduled?.ended?.();
    return scheduled?.work;
  };
  wrap(window, start, (schedule, self, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== 'function') return Reflect.apply(schedule, self, args);
    /** @type {unknown} */
    const id = Reflect.apply(schedule, self, [preceded(callback, () => {
      startTask();
      waiting.get(id)?.ran?.();
      finish(end(id));
    }), ...rest]);
    waiting.set(id, track(rest[0]));
    return id;
  });
  for (const name of stop) {
    wrap(window, name, (cancel, self, args) => {
      drop(end(typeof args[0] === 'string' ? Number(args[0]) : args[0]));
      return Reflect.apply(cancel, self, args);
    });
  }
}

/** @param {any} ms */
const beginTimer = (ms) => begin(`a timer of ${+ms || 0} ms`, link());

wrapScheduler('setTimeout', ['clearTimeout', 'clearInterval'], (ms) => ms > MAX_TIMER ? {work: null} : {work: beginTimer(ms), ended: noteShortTimer()});
wrapScheduler('requestIdleCallback', ['cancelIdleCallback'], () => ({work: document.hidden ? null : begin('an idle callback', carry(FRAME_COST))}));

wrap(window, 'setInterval', (schedule, self, args) => {
  const [callback, ...rest] = args;
  if (typeof callback !== 'function') return Reflect.apply(schedule, self, args);
  return Reflect.apply(schedule, self, [/** @this {unknown} */ function (/** @type {unknown[]} */ ...given) {
    startTask();
    enter(null);
    return uncaused(() => Reflect.apply(callback, this, given));
  }, ...rest]);
});

const schedulerPrototype = /** @type {any} */ (window).Scheduler?.prototype;
wrap(schedulerPrototype, 'postTask', (post, scheduler, [callback, ...rest]) => {
  const delay = rest[0]?.delay;
  const work = delay > MAX_TIMER ? null : delay > 0 ? beginTimer(delay) : begin('a posted task', carry(1));
  // The promise lasts as long as one that the callback returns, whose work is followed in its own right.
  const promise = Reflect.apply(post, scheduler, [preceded(callback, () => finish(work)), ...rest]);
  return work ? promise.finally(() => drop(work)) : promise;
});
wrap(schedulerPrototype, 'yield', (pause, scheduler, args) => follow(Reflect.apply(pause, scheduler, args), begin('a posted task', carry(1))));

wrap(Document.prototype, 'startViewTransition', (start, self, args) => {
  const work = begin('a view transition', carry(1));
  if (!work) return Reflect.apply(start, self, args);
  const [given] = args;
  const updating = () => resume(work);
  try {
    const transition = Reflect.apply(start, self, [given?.update ? {...given, update: preceded(given.update, updating)} : preceded(given, updating)]);
    transition.finished.then(() => finish(work), () => finish(work));
    return transition;
  } catch (error) {
    drop(work);
    throw error;
  }
});

// Frameworks schedule their rendering by posting to a channel of their own.
/** @type {WeakMap<MessagePort, (import('./cause.js').Cause | null)[]>} */
const inboxes = new WeakMap();
wrapClass('MessageChannel', (target, args, newTarget) => {
  const made = Reflect.construct(target, args, newTarget);
  for (const [from, to] of [[made.port1, made.port2], [made.port2, made.port1]]) {
    /** @type {(import('./cause.js').Cause | null)[]} */
    const inbox = [];
    inboxes.set(from, inbox);
    listen(to, 'message', () => enter(inbox.shift()));
  }
  return made;
});
wrap(MessagePort.prototype, 'postMessage', (post, port, args) => {
  const inbox = inboxes.get(port);
  if (inbox && inbox.length < 100) inbox.push(ifNear(carry(1)));
  return Reflect.apply(post, port, args);
});

// A wrapper of postMessage would become the sender of other windows' messages. The cause is still lingering, though.
listen(window, 'message', (event) => {
  if (event.source === window) enter(ifNear(carry(1)));
}, true);
