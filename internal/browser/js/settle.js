// Settling: the input and the requests that have a cause (see modules/cause.js), and what Go asks about them.

// The page may replace any of these.
const stringify = JSON.stringify;
const debug = console.debug;

let lastMotion = -1e9;   // when a script last did something that may move elements
let changed = false;
const failures = [];

// Tells Go at once, even if the document is about to go.
const signal = api.signal = (name, value) => debug('\0seqtest:' + name + ' ' + stringify(value));

wrapScheduler('requestAnimationFrame', ['cancelAnimationFrame'],
  () => ({work: document.hidden ? null : begin('an animation frame', carry(FRAME_COST)), ran: () => { lastMotion = now(); }}));

// After a redirect, the method is not known.
function noteEnd(method, url, status, failed, began) {
  if (url?.[0] === 'h') signal('fetched', {method, url, status, failed, ms: now() - began});
}

function noteFailure(method, url, status, error) {
  if (status >= 400 || error) failures.push({method, url, status, error: error && String(error)});
  if (failures.length > 50) failures.shift();
}

// The browser stops receiving an uncacheable body that the page does not read. One that a step wants is read here.
let drained = null;
api.drain = (part) => { drained = part; };
function drain(url, response) {
  if (drained === null || !response || !url.includes(drained) && !response.url.includes(drained)) return;
  uncaused(() => response.clone().body?.pipeTo(new WritableStream()).catch(() => {}));
}

api.fetch = fetch.bind(window); // the browser's own, whatever the page puts in its place
wrap(window, 'fetch', (fetch, self, args) => {
  const promise = Reflect.apply(fetch, self, args);
  let method = 'GET', url = '';
  try {
    method = String(args[1]?.method ?? args[0]?.method ?? 'GET').toUpperCase();
    url = new URL(args[0]?.url ?? args[0], document.baseURI).href;
  } catch { /* fetch rejects it too */ }
  const began = now();
  return follow(promise, begin(`${method} ${url}`, link()), (response, error) => {
    noteEnd(response?.redirected ? '' : method, response?.url || url, response?.status, !response, began);
    noteFailure(method, url, response?.status, error);
    drain(url, response);
  });
});

const requests = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (open, xhr, args) => {
  if (!requests.has(xhr)) {
    listen(xhr, 'readystatechange', () => {
      const request = requests.get(xhr);
      if (xhr.readyState !== 4 || !request.async) return;
      finish(request.work);
      const url = xhr.responseURL || request.href;
      noteEnd(url === request.href ? request.method : '', url, xhr.status, !xhr.status, request.began);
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
  if (request) {
    request.began = now();
    try { request.href = new URL(request.url, document.baseURI).href.split('#')[0]; } catch { /* it then has no URL to report */ }
  }
  if (request?.async) request.work = begin(`${request.method} ${request.url}`, link());
  return result;
});

const INPUT_EVENTS = ['pointerdown', 'pointerup', 'pointerover', 'pointermove', 'mousedown', 'mouseup', 'click', 'auxclick',
  'dblclick', 'contextmenu', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'submit', 'wheel', 'touchstart',
  'touchmove', 'touchend', 'dragstart', 'dragenter', 'dragover', 'drop', 'dragend', 'paste', 'hashchange', 'popstate'];
const onInput = (event) => { if (event.isTrusted && !inRound()) enter(firstCause()); };
// On the window, or on an element whose events do not get there.
api.listenOn = (target) => {
  for (const type of INPUT_EVENTS) listen(target, type, onInput, {capture: true, passive: true});
};
const listenForInput = () => api.listenOn(window);
listenForInput();
addEventListener('load', endLoad);

// While a gesture is under way, what the page does about scrolling is its doing too.
let gesturing = false;
let scrolls = 0;
const onGesture = () => { if (gesturing && !inRound()) enter(firstCause()); };
addEventListener('scroll', () => { lastMotion = now(); scrolls++; onGesture(); }, {capture: true, passive: true});
wrapClass('IntersectionObserver', (target, [callback, ...rest], newTarget) => Reflect.construct(target, [preceded(callback, onGesture), ...rest], newTarget));
const watchStyles = () => new MutationObserver(() => { lastMotion = now(); }).observe(document, {subtree: true, attributeFilter: ['style']});
watchStyles();

// The browser skips the window's listeners until the new document has seen one of their kind added.
onNewDocument(() => {
  watchStyles();
  for (const type of INPUT_EVENTS) addEventListener(type, () => {}, {capture: true, passive: true});
});

const EVERYTHING = {subtree: true, childList: true, attributes: true, characterData: true};
const changes = new MutationObserver(() => { changed = true; changes.disconnect(); });

// Starts a round: from here on, only what input starts is waited for.
api.arm = () => {
  startRound();
  changed = gesturing = false;
  changes.observe(document, EVERYTHING);
  listenForInput(); // document.open() removes listeners
  return viewportSize();
};

// Marks the running task as input, for what is done by script since no key or click can do it.
api.asInput = () => enter(firstCause());

api.settle = async (limit) => {
  const pending = await settleRound(limit);
  flushFailedScripts();
  return {pending, look: needsLook(), changed, title: document.title};
};
api.pending = async () => runsScripts() ? {pending: await pendingWork(), look: needsLook()} : {};
api.followScripts = followScripts;
api.giveUp = giveUpWork;
api.listen = listen;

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

api.flush = nextTurn;

api.location = () => ({url: location.href, title: document.title});

// The latest fetches and XHRs that failed or got an error status.
api.failedRequests = () => failures;
