// What can be said about an element: its states, its place, and a line that describes it.

// Handles carry the document's token, so that one from an earlier document finds nothing.
const token = Math.random().toString(36).slice(2);
const held = new Map();
const handleOf = new WeakMap();
let handles = 0;
const hold = api.hold = (el) => {
  const id = handleOf.get(el) ?? token + '-' + ++handles;
  handleOf.set(el, id);
  held.delete(id); // so that it counts as the latest
  held.set(id, el);
  if (held.size > 64) held.delete(held.keys().next().value);
  return id;
};
api.peek = (id) => held.get(id);
api.held = (id) => held.get(id) ?? api.fail('stale');

Object.assign(api, {followRules, collapse, parentOf, within});

const clip = api.clip = (text, length) => text.length > length ? text.slice(0, length).toWellFormed() + '…' : text;

const preview = api.preview = (el) => {
  let tag = '<' + el.localName;
  for (const name of ['id', 'class', 'name', 'type', 'role', 'data-testid', 'aria-label', 'href', 'disabled', 'readonly', 'hidden']) {
    const value = el.getAttribute(name);
    if (value !== null) tag += value ? ` ${name}="${clip(value, 60)}"` : ' ' + name;
  }
  const text = el.localName === 'textarea' || el.childElementCount > 20 ? '' : clip(collapse(el.textContent.slice(0, 2000)), 50);
  return text ? `${tag}>${text}</${el.localName}>` : tag + '>';
};

// Why el is not visible, or '' if it is.
const hiddenBy = api.hiddenBy = (el) => {
  const style = getComputedStyle(el), box = el.getBoundingClientRect();
  if (style.display === 'none') return 'it has display: none';
  if (style.visibility !== 'visible') return 'it has visibility: ' + style.visibility;
  if (style.opacity === '0') return 'it has opacity: 0';
  if (style.display !== 'contents' && !el.checkVisibility()) return 'an element around it is hidden';
  return box.width > 0 && box.height > 0 ? '' : `its box is ${box.width}x${box.height}`;
};
const visible = api.visible = (el) => !hiddenBy(el);
const enabled = api.enabled = (el) => !el.matches(':disabled') && el.getAttribute('aria-disabled') !== 'true';

const isPassword = api.isPassword = (el) => el.localName === 'input' &&
  (el.type === 'password' || /\b(current-password|new-password|one-time-code)\b/i.test(el.getAttribute('autocomplete') ?? ''));

// True, false, or null if el is nothing that can be checked.
const checkedState = api.checkedState = (el) => {
  if (el.localName === 'label' && el.control) el = el.control;
  if (el.localName === 'input' && (el.type === 'checkbox' || el.type === 'radio')) return el.checked;
  return el.hasAttribute('aria-checked') ? el.getAttribute('aria-checked') === 'true' : null;
};

const hasFocus = api.hasFocus = (el) => el.getRootNode().activeElement === el;

const topmostAt = api.topmostAt = ({x, y}) => {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
};

// The centre of what the viewport shows of el; of its first line, if it wraps.
const centre = api.centre = (el) => {
  for (const box of el.getClientRects()) {
    const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
    const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
    if (right > left && bottom > top) return {x: (left + right) / 2, y: (top + bottom) / 2};
  }
  return null;
};

const scrollTo = api.scrollTo = (el, block = 'center') => el.scrollIntoView({block, inline: 'center', behavior: 'instant'});

const reveal = api.reveal = (el) => {
  const box = el.getBoundingClientRect();
  const {x, y} = onScreen(box), {width, height} = visualViewport?.scale > 1 ? visualViewport : {width: innerWidth, height: innerHeight};
  if (x < 0 || y < 0 || y + box.height > height || x + box.width > width) scrollTo(el);
};

// Input goes by the part of the viewport that a pinch has zoomed in on.
const onScreen = ({x, y}) => ({x: x - (visualViewport?.offsetLeft ?? 0), y: y - (visualViewport?.offsetTop ?? 0)});

// Scrolls until the topmost element at el's centre is one that `accepts`, if any position achieves that.
function reach(el, accepts) {
  reveal(el);
  let point, hit;
  for (const block of [null, 'center', 'end', 'start', 'center']) {
    if (block) scrollTo(el, block);
    point = centre(el);
    hit = point && topmostAt(point);
    if (hit && accepts(hit)) return {point};
  }
  return hit ? {point, lacks: 'uncovered', hit, cover: describeCover(hit, point)} : {lacks: 'in view'};
}

const describeCover = (hit, {x, y}) => `${preview(hit)} at (${Math.round(x)}, ${Math.round(y)})`;

const valueOf = api.liveValue = (el) => {
  if (el.isContentEditable && !('value' in el)) return el.innerText.trim();
  return typeof el.value === 'string' || typeof el.value === 'number' ? el.value : null;
};

api.survey = (parts) => {
  const matches = query(parts);
  return {count: matches.length, visible: matches.some(visible)};
};

api.probe = (parts, question, attribute) => {
  const matches = query(parts);
  const found = {count: matches.length, loading: document.readyState === 'loading', blank: location.href === 'about:blank'};
  if (!matches.length) return found;
  const bySight = question === 'visible' || question === 'hittable' || question === 'hidden';
  const el = bySight && matches.find(visible) || matches[0];
  found.preview = preview(el);
  found.password = isPassword(el);
  if (!question || question === 'present' || question === 'absent' || question === 'count') return found;
  if (question !== 'hidden') reveal(el);
  if (bySight) {
    found.why = hiddenBy(el);
    found.visible = !found.why;
    found.holds = found.visible !== (question === 'hidden');
    if (question === 'hittable' && found.visible) {
      const {point, lacks, cover} = reach(el, (hit) => within(hit, el));
      Object.assign(found, {point, cover, holds: !lacks, why: lacks && (cover ? 'it is covered' : 'it is outside the viewport')});
    }
    return found;
  }
  switch (question) {
    case 'enabled': case 'disabled': found.holds = enabled(el) === (question === 'enabled'); break;
    case 'checked': case 'unchecked':
      found.holds = checkedState(el) === (question === 'checked');
      if (checkedState(el) === null) found.why = 'it is not a checkbox, radio button or switch';
      break;
    case 'focused':
      found.holds = hasFocus(el);
      found.why = document.activeElement && 'the focus is on ' + preview(document.activeElement);
      break;
    case 'text': found.value = el.textContent.trim(); break;
    case 'attribute': found.value = el.getAttribute(attribute); break;
    case 'value':
      if ((found.value = valueOf(el)) === null) found.why = 'it has no value';
  }
  return found;
};

api.item = (el) => ({
  index: 0, text: el.textContent.trim(), id: el.getAttribute('id') || null, className: el.getAttribute('class') ?? '',
  href: el.getAttribute('href'), ...(el.localName !== 'li' && 'value' in el && {value: el.value}),
});

// Maps a point in an iframe's viewport to this document's.
api.through = (id, inner, reachable) => {
  const frame = api.held(id);
  const map = () => {
    const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
    return {
      x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * (box.width / frame.offsetWidth || 1),
      y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * (box.height / frame.offsetHeight || 1),
    };
  };
  if (!visible(frame)) return {lacks: 'visible'};
  if (!reachable) return {point: onScreen(map())};
  let point, hit;
  for (const block of [null, 'center', 'end', 'start']) {
    if (block) scrollTo(frame, block);
    if ((hit = topmostAt(point = map())) === frame) return {point: onScreen(point)};
  }
  return hit ? {lacks: 'uncovered', cover: describeCover(hit, point), coverId: hold(hit)} : {lacks: 'in view'};
};
