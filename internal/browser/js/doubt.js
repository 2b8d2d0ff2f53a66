// Reports what wiping the context afterwards could miss: a request that outlives
// the document, a permission that the browser may remember, or stored credentials.

const doubt = (call, self, args) => { signal('doubt', null); return Reflect.apply(call, self, args); };
const doubtIf = (applies) => (call, self, args) => (applies(args) ? doubt : Reflect.apply)(call, self, args);

wrap(window, 'fetch', doubtIf(([input, init]) => init?.keepalive || input?.keepalive));
wrap(window, 'fetchLater', doubt);
wrap(XMLHttpRequest.prototype, 'open', doubtIf((args) => args[3] || String(args[1]).includes('@')));
wrap(window.Notification, 'requestPermission', doubt);
wrap(window.ServiceWorkerContainer?.prototype, 'register', doubt);
wrap(window.StorageManager?.prototype, 'persist', doubt);
wrap(Document.prototype, 'requestStorageAccess', doubt);
for (const name of ['read', 'readText']) wrap(window.Clipboard?.prototype, name, doubt);
for (const name of ['sendBeacon', 'registerProtocolHandler', 'requestMIDIAccess', 'getUserMedia']) wrap(Navigator.prototype, name, doubt);

for (const name of ['geolocation', 'mediaDevices', 'credentials', 'login', 'usb', 'hid', 'serial', 'bluetooth']) {
  wrapGetter(Navigator.prototype, name, doubt);
}

// Session storage can be wiped, but only at a cost that most pages need not pay.
let usedSession = false;
wrapGetter(window, 'sessionStorage', (get, self, args) => {
  if (!usedSession) signal('session', usedSession = true);
  return Reflect.apply(get, self, args);
});

addEventListener('click', (event) => { if (event.composedPath().some((node) => node.ping)) signal('doubt', null); }, true);
