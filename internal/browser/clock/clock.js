// One document's clock. It replaces what the page reads the time from, and keeps the page script's list of timers.

/** @import {Timer, pageTimers} from '../pagejs/modules/timers.js' */

/**
 * This is setting in Go: the page's date was `date` when the real one was `real`.
 * @typedef {{version: number, date: number, real: number, paused: boolean}} Setting
 */

/**
 * The part of the page script that is used here.
 * @typedef {object} Api
 * @property {() => typeof globalThis} builtins
 * @property {typeof pageTimers} timers
 * @property {() => void} asInput
 * @property {() => Promise<void>} flush
 * @property {ReturnType<typeof newClock>} [clock]
 */

/** As in a browser, timers that set each other wait at least CLAMPED_DELAY ms once they are this deep. */
const MAX_NESTING = 5;
const CLAMPED_DELAY = 4;

/** @param {Api} api */
export const clockOf = (api) => api.clock ??= newClock(api);

/** @param {Api} api */
function newClock(api) {
  const {Date, Math, WeakMap} = api.builtins();
  const {timers} = api;
  const realDate = Date.now;
  const realTicks = timers.keeper.now;
  const rethrow = window.reportError.bind(window);

  // Ticks are what performance.now() gives, and what timers go by. Setting the date does not move them.
  let skew = 0;
  /** @type {number | null} */
  let stoppedAt = null;
  let dateAtZero = 0;
  let version = 0;
  let advancing = false;
  /** @type {WeakMap<Timer, number>} */
  const nesting = new WeakMap();
  let depth = 0; // of the timer that an advance is running

  /** @param {number} real */
  const ticksAt = (real) => stoppedAt ?? real + skew;
  const ticks = () => ticksAt(realTicks());
  const date = () => Math.round(dateAtZero + ticks());

  /**
   * A timer with no delay needs no time to pass, so it runs on a paused clock too.
   * @param {Timer} timer
   */
  const mayRun = (timer) => stoppedAt === null || !advancing && !timer.repeats && timer.due <= stoppedAt;

  timers.keeper = {
    now: ticks,
    admit(timer) {
      if (advancing) nesting.set(timer, depth + 1);
      if (advancing && depth > MAX_NESTING) timer.due = ticks() + Math.max(timer.delay, CLAMPED_DELAY);
      return mayRun(timer);
    },
  };
  replaceDate(api.builtins(), date);
  replaceTicks(api.builtins(), realTicks, ticksAt);

  function holdOrRelease() {
    for (const timer of timers.waiting.values()) {
      if (!mayRun(timer)) timers.hold(timer);
      else if (!timer.real) timers.release(timer);
    }
  }

  /** @param {Setting} setting */
  function follow(setting) {
    if (setting.version <= version) return;
    version = setting.version;
    advancing = false;
    if (setting.paused) {
      stoppedAt ??= Math.ceil(ticks());
    } else if (stoppedAt !== null) {
      skew = stoppedAt - realTicks();
      stoppedAt = null;
    }
    dateAtZero = setting.date + (setting.paused ? 0 : realDate() - setting.real) - ticks();
    holdOrRelease();
  }

  /**
   * The timer to fire first of those that are due by a time.
   * @param {number} end
   */
  function firstDue(end) {
    /** @type {Timer | undefined} */
    let first;
    for (const timer of timers.waiting.values()) {
      if (timer.due <= end && (!first || timer.due < first.due)) first = timer;
    }
    return first;
  }

  /** @param {Timer} timer */
  function fireEarly(timer) {
    depth = nesting.get(timer) ?? 1;
    api.asInput();
    try {
      timers.fire(timer);
    } catch (error) {
      rethrow(error);
    }
    if (timer.repeats) timer.due = ticks() + Math.max(timer.delay, CLAMPED_DELAY);
  }

  /**
   * Lets ms pass, and then follows the setting. It returns how many timers it fired.
   * @param {number} ms
   * @param {Setting} setting
   */
  async function advance(ms, setting) {
    if (setting.version <= version) return 0; // the document began after the advance did
    const from = version;
    stoppedAt ??= Math.ceil(ticks());
    const end = stoppedAt + ms;
    advancing = true;
    holdOrRelease();
    let fired = 0;
    for (let timer = firstDue(end); timer; timer = firstDue(end)) {
      stoppedAt = Math.max(stoppedAt, timer.due);
      fireEarly(timer);
      fired++;
      await api.flush(); // promises that it resolved may set more
      if (version !== from) return fired; // the step ran out of time, and another has taken over
    }
    stoppedAt = end;
    if (fired) api.asInput();
    follow(setting);
    return fired;
  }

  return {follow, advance};
}

/**
 * Has everything that tells today's date ask for it.
 * @param {typeof globalThis} builtins
 * @param {() => number} date
 */
function replaceDate({Date, Intl, Object, Proxy, Reflect}, date) {
  const realNow = Date.now;
  const now = new Proxy(realNow, {apply: date});
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    apply: () => new Date(date()).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [date()], newTarget),
    get: (target, key) => key === 'now' && target.now === realNow ? now : Reflect.get(target, key),
  });

  /** @type {ProxyHandler<any>} */
  const byDefaultToday = {apply: (format, self, [when]) => Reflect.apply(format, self, [when === undefined ? date() : when])};
  const formats = Intl.DateTimeFormat.prototype;
  formats.formatToParts = new Proxy(formats.formatToParts, byDefaultToday);
  const getFormat = /** @type {() => Function} */ (Object.getOwnPropertyDescriptor(formats, 'format')?.get);
  Object.defineProperty(formats, 'format', {get() {
    return new Proxy(Reflect.apply(getFormat, this, []), byDefaultToday);
  }});

  const {Temporal} = /** @type {any} */ (window);
  if (!Temporal?.Now) return;
  const {Now} = Temporal;
  Now.instant = () => Temporal.Instant.fromEpochMilliseconds(date());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const kind of ['DateTime', 'Date', 'Time']) {
    Now[`plain${kind}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
  }
}

/**
 * Moves performance.now(), and with it the times that pages compare it with.
 * @param {typeof globalThis} builtins
 * @param {() => number} realTicks
 * @param {(real: number) => number} ticksAt
 */
function replaceTicks({Event, Math, Object, Proxy, Reflect, performance}, realTicks, ticksAt) {
  performance.now = new Proxy(performance.now, {apply: () => ticksAt(realTicks())});
  window.requestAnimationFrame = new Proxy(window.requestAnimationFrame, {
    apply: (request, self, [callback]) => Reflect.apply(request, self, [
      typeof callback === 'function' ? (/** @type {number} */ real) => callback(ticksAt(real)) : callback,
    ]),
  });

  const getStamp = /** @type {() => number} */ (Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp')?.get);
  Object.defineProperty(Event.prototype, 'timeStamp', {get() {
    return ticksAt(Reflect.apply(getStamp, this, []));
  }});

  // The browser plays animations in real time, so one that starts at performance.now() must not wait for that to come.
  const animations = window.Animation.prototype;
  const setStart = /** @type {(time: unknown) => void} */ (Object.getOwnPropertyDescriptor(animations, 'startTime')?.set);
  Object.defineProperty(animations, 'startTime', {set(time) {
    const real = realTicks();
    const lead = Math.max(0, ticksAt(real) - real);
    Reflect.apply(setStart, this, [typeof time === 'number' && time > real ? time - lead : time]);
  }});
}
