// Follows the work that an input or the page's load starts, and the work that
// this starts in turn. `cause` is what the running task descends from; anything
// begun while it is set is waited for, and passes the cause to its callback.

const MAX_LINKS = 5;     // requests and timers in one chain
const MAX_TIMER = 300;   // ms; a longer timer is not part of the reaction
const MAX_CARRIES = 30;  // messages and frames between two links
const FRAME_COST = 10;   // so that an animation is followed for three frames only

// The page may replace any of these.
const stringify = JSON.stringify;
const now = performance.now.bind(performance);
const debug = console.debug;
const postMessage = MessagePort.prototype.postMessage;
const then = Promise.prototype.then;

let round = 0;           // settling never waits for work from an earlier round
let cause = null;
let muted = false;
let entries = 0;
let lastMotion = -1e9;   // when a script last did something that may move elements
let changed = false;
let loaded = document.readyState === 'complete';
let wake = null;
const pending = new Set();
const awaited = new Set(); // the part of it that settling waits for
const failures = [];

// Tells Go at once, even if the document is about to go.
const signal = api.signal = (name, value) => debug('\0seqtest:' + name + ' ' + stringify(value));

const channel = new MessageChannel();
const queued = [];
channel.port1.onmessage = () => queued.shift()();
const later = (task) => { queued.push(task); postMessage.call(channel.port2, 0); };

const origin = () => ({round, links: 0, carries: 0});

function current() {
  renew();
  if (muted) return null;
  return cause ?? (loaded || round > 0 ? null : origin());
}

const inRound = () => current()?.round === round;

// Sets the cause for the rest of this task, promise reactions included.
let leaving = false;
function enter(next) {
  cause = next ?? null;
  if (!cause) return;
  entries++;
  if (leaving) return;
  leaving = true;
  later(() => { leaving = false; cause = null; wake?.(); });
}

function begin(label, next) {
  if (!next || next.links > MAX_LINKS || next.carries > MAX_CARRIES) return null;
  const work = {label, next};
  pending.add(work);
  if (next.round === round) awaited.add(work);
  return work;
}

const link = () => { const from = current(); return from && {round: from.round, links: from.links + 1, carries: 0}; };
const carry = (cost) => { const from = current(); return from && {...from, carries: from.carries + cost}; };

function finish(work) {
  awaited.delete(work);
  enter(pending.delete(work) ? work.next : null);
}

function drop(work) {
  pending.delete(work);
  if (awaited.delete(work)) later(() => wake?.());
}

function wrap(owner, name, apply) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply});
}

// Wraps a function that schedules a callback, and the one that cancels it.
function wrapScheduler(start, stop, track, ran) {
  const works = new Map();
  wrap(window, start, (schedule, self, [callback, ...rest]) => {
    if (typeof callback !== 'function') return Reflect.apply(schedule, self, [callback, ...rest]);
    const work = track(rest[0]);
    const id = Reflect.apply(schedule, self, [function (...args) {
      works.delete(id);
      finish(work);
      ran?.();
      return Reflect.apply(callback, this, args);
    }, ...rest]);
    if (work) works.set(id, work);
    return id;
  });
  for (const name of stop) {
    wrap(window, name, (cancel, self, args) => {
      drop(works.get(args[0]));
      works.delete(args[0]);
      return Reflect.apply(cancel, self, args);
    });
  }
}

wrapScheduler('setTimeout', ['clearTimeout', 'clearInterval'], (ms) => ms > MAX_TIMER ? null : begin(`a timer of ${+ms || 0} ms`, link()));
wrapScheduler('requestAnimationFrame', ['cancelAnimationFrame'],
  () => document.hidden ? null : begin('an animation frame', carry(FRAME_COST)), () => { lastMotion = now(); });

wrap(window, 'setInterval', (schedule, self, [callback, ...rest]) => Reflect.apply(schedule, self, [
  typeof callback !== 'function' ? callback : function (...args) {
    enter(null);
    muted = true;
    try { return Reflect.apply(callback, this, args); } finally { muted = false; }
  }, ...rest]));

// The page gets a derived promise, so that a rejection which it ignores is still reported.
const follow = (promise, work, note) => then.call(promise,
  (value) => { finish(work); note?.(value); return value; },
  (error) => { finish(work); note?.(null, error); throw error; });

function noteFailure(method, url, status, error) {
  if (status >= 400 || error) failures.push({method, url, status, error: error && String(error)});
  if (failures.length > 50) failures.shift();
}

// The browser stops receiving an uncacheable body that the page does not read. One that a step wants is read here.
let drained = null;
api.drain = (part) => { drained = part; };
function drain(url, response) {
  if (drained === null || !response || !url.includes(drained) && !response.url.includes(drained)) return;
  response.clone().body?.pipeTo(new WritableStream()).catch(() => {});
}

api.fetch = fetch.bind(window); // the browser's own, whatever the page puts in its place
wrap(window, 'fetch', (fetch, self, args) => {
  const promise = Reflect.apply(fetch, self, args);
  let method = 'GET', url = '';
  try {
    method = String(args[1]?.method ?? args[0]?.method ?? 'GET').toUpperCase();
    url = new URL(args[0]?.url ?? args[0], document.baseURI).href;
  } catch { /* fetch rejects it too */ }
  return follow(promise, begin(`${method} ${url}`, link()), (response, error) => {
    noteFailure(method, url, response?.status, error);
    drain(url, response);
  });
});

for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
  wrap(Response.prototype, name, (read, response, args) => {
    const promise = Reflect.apply(read, response, args);
    const stream = response?.headers?.get('content-type')?.includes('event-stream');
    return follow(promise, stream ? null : begin(`the body of ${response?.url}`, carry(1)));
  });
}

const requests = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (open, xhr, args) => {
  if (!requests.has(xhr)) {
    xhr.addEventListener('readystatechange', () => {
      const request = requests.get(xhr);
      if (xhr.readyState !== 4 || !request.async) return;
      finish(request.work);
      noteFailure(request.method, xhr.responseURL || request.url, xhr.status, xhr.status ? undefined : 'no response');
    }, true);
  }
  drop(requests.get(xhr)?.work);
  requests.set(xhr, {method: String(args[0]).toUpperCase(), url: String(args[1]), async: args.length < 3 || !!args[2]});
  return Reflect.apply(open, xhr, args);
});
wrap(XMLHttpRequest.prototype, 'send', (send, xhr, args) => {
  const result = Reflect.apply(send, xhr, args);
  const request = requests.get(xhr);
  if (request?.async) request.work = begin(`${request.method} ${request.url}`, link());
  return result;
});

// Frameworks schedule their rendering by posting to a channel of their own.
const inboxes = new WeakMap();
window.MessageChannel = new Proxy(MessageChannel, {
  construct(target, args, newTarget) {
    const made = Reflect.construct(target, args, newTarget);
    for (const [from, to] of [[made.port1, made.port2], [made.port2, made.port1]]) {
      const inbox = [];
      inboxes.set(from, inbox);
      to.addEventListener('message', () => enter(inbox.shift()));
    }
    return made;
  },
});
wrap(MessagePort.prototype, 'postMessage', (post, port, args) => {
  const inbox = inboxes.get(port), next = carry(1);
  if (inbox?.length < 100) inbox.push(next?.carries <= MAX_CARRIES ? next : null);
  return Reflect.apply(post, port, args);
});

const INPUT_EVENTS = ['pointerdown', 'pointerup', 'pointerover', 'pointermove', 'mousedown', 'mouseup', 'click', 'auxclick',
  'dblclick', 'contextmenu', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'submit', 'wheel', 'touchstart',
  'touchmove', 'touchend', 'dragstart', 'dragenter', 'dragover', 'drop', 'dragend', 'paste', 'hashchange', 'popstate'];
const onInput = (event) => { if (event.isTrusted && !inRound()) enter(origin()); };
// On the window, or on an element whose events do not get there.
api.listenOn = (target) => {
  for (const type of INPUT_EVENTS) target.addEventListener(type, onInput, {capture: true, passive: true});
};
const listenForInput = () => api.listenOn(window);
listenForInput();
addEventListener('load', () => { enter(current()); loaded = true; });

// While a gesture is under way, what the page does about scrolling is its doing too.
let gesturing = false;
let scrolls = 0;
const onGesture = () => { if (gesturing && !inRound()) enter(origin()); };
addEventListener('scroll', () => { lastMotion = now(); scrolls++; onGesture(); }, {capture: true, passive: true});
window.IntersectionObserver = new Proxy(IntersectionObserver, {
  construct: (target, [callback, ...rest], newTarget) => Reflect.construct(target, [
    typeof callback !== 'function' ? callback : function (...args) {
      onGesture();
      return Reflect.apply(callback, this, args);
    }, ...rest], newTarget),
});
const watchStyles = () => new MutationObserver(() => { lastMotion = now(); }).observe(document, {subtree: true, attributeFilter: ['style']});
watchStyles();

// A new tab or frame keeps its window, and so this script, when it goes from its blank page to one of the same
// origin. The browser skips the window's listeners until the new document has seen one of their kind added.
let ownDocument = document;
function renew() {
  if (ownDocument === document) return;
  ownDocument = document;
  loaded = document.readyState === 'complete';
  round = 0;
  api.giveUp();
  watchStyles();
  for (const type of INPUT_EVENTS) addEventListener(type, () => {}, {capture: true, passive: true});
}

const EVERYTHING = {subtree: true, childList: true, attributes: true, characterData: true};
const changes = new MutationObserver(() => { changed = true; changes.disconnect(); });

// Starts a round: from here on, only what input starts is waited for.
api.arm = () => {
  renew();
  round++;
  awaited.clear();
  changed = gesturing = false;
  changes.observe(document, EVERYTHING);
  listenForInput(); // document.open() removes listeners
  return {width: innerWidth, height: innerHeight};
};

// Marks the running task as input, for what is done by script since no key or click can do it.
api.asInput = () => enter(origin());

const labels = (works) => [...works].slice(0, 10).map((work) => work.label);

api.settle = (limit) => new Promise((resolve) => {
  let seen = -1, checking = false;
  const done = () => {
    clearTimeout(timer);
    if (wake === check) wake = null;
    seen = null;
    resolve({pending: labels(awaited), changed, title: document.title});
    awaited.clear();
  };
  // Idle means that a whole turn of the event loop has passed with nothing pending and nothing entered.
  const check = () => {
    if (seen === null || awaited.size || checking) return;
    if (seen === entries) return done();
    seen = entries;
    checking = true;
    later(() => { checking = false; check(); });
  };
  const timer = setTimeout(done, limit);
  wake = check;
  check();
});

// What is pending, of any round. Nothing is only once the page is idle.
api.pending = async () => {
  renew();
  for (let seen = -1; !pending.size && seen !== entries;) {
    seen = entries;
    await api.flush();
  }
  return labels(pending);
};

api.giveUp = () => {
  pending.clear();
  awaited.clear();
  cause = null;
};

api.changed = (limit) => new Promise((resolve) => {
  const done = () => { observer.disconnect(); clearTimeout(timer); resolve(); };
  const observer = new MutationObserver(done);
  const timer = setTimeout(done, limit);
  observer.observe(document, EVERYTHING);
});

// A hidden tab draws no frames, so the wait is bounded.
const nextFrame = api.nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => resolve(true));
  setTimeout(() => resolve(false), 250);
});

// The browser finds what a wheel or a finger is on by what it has drawn.
api.armGesture = async () => {
  await nextFrame() && await nextFrame();
  const size = api.arm();
  gesturing = true;
  return size;
};

api.zoom = async () => {
  await nextFrame() && await nextFrame() && await nextFrame();
  const {scale, width, height} = visualViewport;
  return {scale, width, height};
};

const REST_FRAMES = 3;
const MAX_REST = 2000;  // ms; a page may scroll by itself without end

api.rest = async () => {
  const until = now() + MAX_REST;
  for (let still = 0, seen = scrolls; still < REST_FRAMES && now() < until && await nextFrame(); seen = scrolls) {
    still = seen === scrolls ? still + 1 : 0;
  }
  gesturing = false;
};

api.flush = () => new Promise((resolve) => later(resolve));

api.location = () => ({url: location.href, title: document.title});

// The latest fetches and XHRs that failed or got an error status.
api.failedRequests = () => failures;
