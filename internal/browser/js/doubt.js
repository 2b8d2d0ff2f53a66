// Reports what wiping the context afterwards could miss: a request that outlives
// the document, a permission that the browser may remember, or stored credentials.

const doubt = (what) => (call, self, args) => { signal('doubt', what); return Reflect.apply(call, self, args); };
const doubtIf = (what, applies) => (call, self, args) => (applies(args) ? doubt(what) : Reflect.apply)(call, self, args);

wrap(window, 'fetch', doubtIf('a keepalive request', ([input, init]) => init?.keepalive || input?.keepalive));
wrap(window, 'fetchLater', doubt('fetchLater'));
wrap(XMLHttpRequest.prototype, 'open', doubtIf('credentials in an XMLHttpRequest', (args) => args[3] || String(args[1]).includes('@')));
wrap(window.Notification, 'requestPermission', doubt('Notification.requestPermission'));
wrap(window.ServiceWorkerContainer?.prototype, 'register', doubt('a service worker'));
wrap(window.StorageManager?.prototype, 'persist', doubt('navigator.storage.persist'));
wrap(Document.prototype, 'requestStorageAccess', doubt('document.requestStorageAccess'));
for (const name of ['read', 'readText']) wrap(window.Clipboard?.prototype, name, doubt('navigator.clipboard.' + name));
for (const name of ['sendBeacon', 'registerProtocolHandler', 'requestMIDIAccess', 'getUserMedia']) wrap(Navigator.prototype, name, doubt('navigator.' + name));

for (const name of ['geolocation', 'mediaDevices', 'credentials', 'login', 'usb', 'hid', 'serial', 'bluetooth']) {
  wrapGetter(Navigator.prototype, name, doubt('navigator.' + name));
}

// The browser announces nothing that WebRTC sends.
wrapClass('RTCPeerConnection', (target, args, newTarget) => { signal('unlogged', 'WebRTC'); return Reflect.construct(target, args, newTarget); });
if (window.RTCPeerConnection) window.webkitRTCPeerConnection = window.RTCPeerConnection;

// Session storage can be wiped, but only at a cost that most pages need not pay.
let usedSession = false;
wrapGetter(window, 'sessionStorage', (get, self, args) => {
  if (!usedSession) signal('session', usedSession = true);
  return Reflect.apply(get, self, args);
});

addEventListener('click', (event) => { if (event.composedPath().some((node) => node.ping)) signal('doubt', 'a link with a ping'); }, true);
addEventListener('securitypolicyviolation', (event) => { if (event.isTrusted && /report-(uri|to)/i.test(event.originalPolicy)) signal('doubt', 'a Content-Security-Policy that sent a report'); }, true);
// The window hears of no click on a link that is in no document, or in a closed shadow tree.
const doubtLink = (el) => {
  const link = typeof el?.closest === 'function' ? el.closest(':any-link') : null;
  if (link?.hasAttribute('ping')) signal('doubt', 'a link with a ping');
  else if (link?.hasAttribute('download')) signal('doubt', 'a link that downloads');
};
wrap(HTMLElement.prototype, 'click', (click, el, args) => { doubtLink(el); return Reflect.apply(click, el, args); });
wrap(EventTarget.prototype, 'dispatchEvent', (dispatch, el, args) => {
  if (args[0]?.type === 'click') doubtLink(el);
  return Reflect.apply(dispatch, el, args);
});
wrap(Element.prototype, 'attachShadow', (attach, el, args) => {
  const root = Reflect.apply(attach, el, args);
  if (root.mode === 'closed') root.addEventListener('click', (event) => doubtLink(event.target), true);
  return root;
});
window.navigation?.addEventListener('navigate', (event) => { if (typeof event.downloadRequest === 'string') signal('doubt', 'a link that downloads'); });
