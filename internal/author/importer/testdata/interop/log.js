// Every page, frame and popup writes to one log, which outlives navigation.
const store = (opener ?? top).sessionStorage;
const log = (...words) => store.log = (store.log ?? '') + words.join(' ') + '\n';
const held = (e) => ['ctrl', 'alt', 'shift'].filter((name) => e[name + 'Key']);
const place = opener ? 'popup' : top === window ? 'page' : 'frame';

for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu']) {
  addEventListener(type, (e) => {
    const target = e.composedPath()[0];
    if (target.localName !== 'button' || !e.detail && type === 'click') return;
    log(place, type, target.id, 'button', e.button, ...held(e));
    if (type === 'contextmenu') e.preventDefault();
  });
}
