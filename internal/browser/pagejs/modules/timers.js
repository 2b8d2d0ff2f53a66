// Lists the page's timers, so that a clock (package clock) can take over even those that were set before it came.
// It wraps the wrappers of schedulers.js: a timer that is held here has been cleared there, and so is no pending work.

import {MAX_TIMER, uncaused} from './cause.js';
import './schedulers.js';
import {now} from './turns.js';
import {wrap} from './wrap.js';

/**
 * @typedef {object} Timer
 * @property {number} id as the page knows it
 * @property {number} real the id of the browser's timer that runs it, or 0 while it is held
 * @property {number} delay
 * @property {boolean} repeats
 * @property {number} due on the scale of the keeper's now
 * @property {() => void} run
 */

/**
 * What timers go by.
 * @typedef {object} Timekeeper
 * @property {() => number} now
 * @property {(timer: Timer) => boolean} admit is told of each timer that is set, and says whether the browser may run it
 */

const {setTimeout: followTimeout, setInterval: followInterval, clearTimeout: clearFollowed} = window;

export const pageTimers = {
  /** @type {Map<number, Timer>} */
  waiting: new Map(),
  /** @type {Timekeeper} */
  keeper: {now, admit: () => true},

  /** @param {Timer} timer */
  fire(timer) {
    if (timer.repeats) timer.due = pageTimers.keeper.now() + timer.delay;
    else pageTimers.waiting.delete(timer.id);
    timer.run();
  },

  /**
   * Keeps the browser from running a timer.
   * @param {Timer} timer
   */
  hold(timer) {
    clearFollowed(timer.real);
    timer.real = 0;
  },

  /**
   * Has the browser run a held timer when it is due.
   * @param {Timer} timer
   */
  release(timer) {
    const fire = () => pageTimers.fire(timer);
    const repeat = () => {
      timer.real = followInterval(fire, timer.delay);
      uncaused(fire);
    };
    const start = () => followTimeout(timer.repeats ? repeat : fire, Math.ceil(timer.due - pageTimers.keeper.now()));
    timer.real = timer.repeats || timer.delay > MAX_TIMER ? uncaused(start) : start();
  },
};

/**
 * Says whether a call is about this window's timers. Another's have ids of their own, and end with it.
 * @param {unknown} self
 */
const isOwn = (self) => (self ?? window) === window;

for (const name of ['setTimeout', 'setInterval']) {
  wrap(window, name, (schedule, self, args) => {
    const [callback, ms, ...rest] = args;
    if (typeof callback !== 'function' || !isOwn(self)) return Reflect.apply(schedule, self, args);
    const delay = Math.max(0, ms | 0);
    const id = Reflect.apply(schedule, self, [() => pageTimers.fire(timer), delay]);
    /** @type {Timer} */
    const timer = {
      id, real: id, delay, repeats: name === 'setInterval', due: pageTimers.keeper.now() + delay,
      run: () => Reflect.apply(callback, window, rest),
    };
    pageTimers.waiting.set(id, timer);
    if (!pageTimers.keeper.admit(timer)) pageTimers.hold(timer);
    return id;
  });
}

for (const name of ['clearTimeout', 'clearInterval']) {
  wrap(window, name, (cancel, self, args) => {
    const timer = isOwn(self) ? pageTimers.waiting.get(args[0] | 0) : undefined;
    if (timer) pageTimers.waiting.delete(timer.id);
    return Reflect.apply(cancel, self, timer ? [timer.real] : args);
  });
}
