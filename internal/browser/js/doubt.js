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

// Session storage can be wiped, but only at a cost that most pages need not pay.
let usedSession = false;
wrapGetter(window, 'sessionStorage', (get, self, args) => {
  if (!usedSession) signal('session', usedSession = true);
  return Reflect.apply(get, self, args);
});

addEventListener('click', (event) => { if (event.composedPath().some((node) => node.ping)) signal('doubt', 'a link with a ping'); }, true);
addEventListener('securitypolicyviolation', (event) => { if (event.isTrusted && /report-(uri|to)/i.test(event.originalPolicy)) signal('doubt', 'a Content-Security-Policy that sent a report'); }, true);
// No listener hears of a click on a link that is in no document.
wrap(HTMLElement.prototype, 'click', (click, el, args) => {
  if (el?.localName === 'a' && el.hasAttribute('ping')) signal('doubt', 'a link with a ping');
  return Reflect.apply(click, el, args);
});
window.navigation?.addEventListener('navigate', (event) => { if (typeof event.downloadRequest === 'string') signal('doubt', 'a link that downloads'); });
