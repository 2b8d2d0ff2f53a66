// Gets an element ready for input, and watches that the input reaches it.

// Whether something is under way that could move el. If not, there is no need to watch it over frames.
const mayMove = (el) => now() - lastMotion < 100 || mayBeMovedByAnimation(el);

async function stable(el) {
  const place = () => { const {x, y, width, height} = el.getBoundingClientRect(); return [x, y, width, height].join(); };
  const before = place();
  for (let frames = 0; frames < 2; frames++) {
    const drawn = await nextFrame();
    if (place() !== before) return false;
    if (!drawn) break;
  }
  return true;
}

function focus(el, announces) {
  let host = el;
  while (host.isContentEditable && host.parentElement?.isContentEditable) host = host.parentElement;
  api.asInput();
  const tell = () => signal('focused', null); // before the page's handlers, which may stop at a breakpoint
  if (announces) addEventListener('focus', tell, true);
  host.focus({preventScroll: true});
  if (announces) removeEventListener('focus', tell, true);
  if (host === document.body && !hasFocus(host)) document.activeElement?.blur();
  return hasFocus(host);
}

// `parts` is a selector or a handle.
api.ready = async (parts, wants, {force, strict, single, position}) => {
  guard = toggling = null;
  stopTyping();
  const byHandle = typeof parts === 'string';
  const matches = byHandle ? [api.held(parts)].filter((el) => el.isConnected) : queryForInput(parts);
  let el = matches.length > 1 && reading(() => matches.find(visible) ?? (wants.visible && matches.find(isOnlyTransparent))) || matches[0];
  if (!el) return {count: 0, lacks: 'attached'};
  const toggles = 'toggle' in wants;
  if ((wants.control || toggles) && el.localName === 'label' && el.control) el = el.control;
  if (toggles ? checkedState(el) === null : wants.control && rules.controlsStandIn && !el.hasAttribute('tabindex')) el = controlOf(el);
  const scriptless = window !== top && !runsScripts();
  const found = {...tally(matches, byHandle ? null : parts), preview: preview(el), password: isPassword(el), id: hold(el), scriptless};
  const lacking = (lacks) => ({...found, lacks});
  if (strict && matches.length > 1 || single && found.ambiguous) return lacking('alone');
  if (!byHandle && parts[0].engine === 'focus' && !fieldKind(el)) return lacking('a field');
  if (wants.prepare && el.shadowRoot && !fieldKind(el)) {
    el = el.shadowRoot.querySelector('input, textarea') ?? el;
    Object.assign(found, {password: isPassword(el), id: hold(el)});
  }
  const control = el;
  if (toggles) {
    const state = checkedState(el);
    if (state === null) api.fail(`${found.preview} is not a checkbox, radio button or switch`);
    if (state === wants.toggle) return {...found, done: true};
    if (state === true && roleOf(el) === 'radio') api.fail('a radio button cannot be unchecked; check another of its group');
    toggling = {box: el, wanted: wants.toggle, parts: matches.length === 1 && parts};
    el = handleFor(el);
  } else if (wants.reachable && !wants.prepare && !position && !force) {
    el = pointedAtFor(el);
  }
  if (wants.visible && !takesInput(el)) {
    if (!isOnlyTransparent(el)) return {...lacking('visible'), why: hiddenBy(el)};
    const point = wants.reachable && reach(el, (hit) => actsOn(hit, el), position).point;
    return {...lacking('opaque'), why: transparency(el), ...point && {point: onScreen(point)}};
  }
  if (wants.enabled && (!enabled(control) || closestOf(el, 'button:disabled') || rules.controlsStandIn && !el.shadowRoot && !enabled(controlOf(el)))) return lacking('enabled');
  if (position) checkPosition(el, position);
  if (wants.prepare && !fieldKind(el)) api.fail(`${found.preview} does not take text`);
  if (wants.editable && el.readOnly) return lacking('editable');
  if (!force && !scriptless && isFresh(el)) { // which lasts for a few short timers at most
    while (isFresh(el)) await new Promise((resolve) => setTimeout(resolve, 2));
    return api.ready(parts, wants, {force, strict, single, position});
  }
  const screen = rules.screensBlockKeys && wants.focus && wants.visible && !wants.reachable && screenOver(el);
  if (screen) return {...lacking('uncovered'), cover: preview(screen)};
  if (wants.reachable && !force) {
    if (!scriptless && mayMove(el) && !await stable(el) || !el.isConnected) return lacking('stable');
    const {point, lacks, hit, cover} = reach(el, (hit) => actsOn(hit, el), position);
    if (lacks) return {...found, lacks, cover, coverId: hit && hold(hit)};
    found.point = el === control ? point : besideLinks(el, point);
  } else if (wants.aim) {
    if (!(found.point = reach(el, (hit) => within(hit, el)).point)) return lacking('in view');
  } else {
    reveal(el);
    found.point = pointOn(el, position);
    if (wants.reachable && !found.point) api.fail(`${found.preview} has no place in the viewport to point at`);
  }
  found.point &&= onScreen(found.point);
  ({width: found.width, height: found.height} = el.getBoundingClientRect());
  if (!wants.aim) api.arm(); // aiming is part of input that is under way
  if (wants.focus && !focus(el, !wants.visible) && !force) return lacking('focusable');
  if (wants.prepare) found.field = prepareField(el, wants.prepare, () => byHandle || matches.length > 1 ? [] : query(parts).map(controlOf));
  if (wants.guard) watchPress(el);
  return found;
};

// Between the look and the press, or in answer to the pointer's arrival, the page
// may put something else there. Such a press is swallowed whole, before the page sees it.
let guard = null;
let pointer = null;

function onPress(event) {
  if (!guard || !event.isTrusted) return;
  if (!guard.decided && (event.type === 'pointerdown' || event.type === 'mousedown')) {
    const hit = event.composedPath().find((node) => node.nodeType === 1);
    guard.decided = true;
    guard.swallow = !actsOn(hit, guard.el);
    signal('landed', guard.swallow ? {instead: preview(hit)} : {hit: true});
  }
  if (!guard.swallow) {
    if (guard.decided) guard = null;
    return;
  }
  // A prevented pointerdown has no mousedown, whose prevention is what keeps the focus in place.
  if (event.type !== 'pointerdown' && !event.type.startsWith('touch')) event.preventDefault();
  event.stopImmediatePropagation();
}
const onMove = (event) => { if (event.isTrusted) pointer = {x: event.clientX, y: event.clientY}; };

function listenForPress() {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'touchstart', 'touchend']) {
    addEventListener(type, onPress, true);
  }
  addEventListener('pointermove', onMove, {capture: true, passive: true});
}
listenForPress();

function watchPress(el) {
  guard = {el};
  pointer = null;
  listenForPress();
}

const arm = api.arm;
api.arm = () => { guard = null; stopTyping(); noteContainers(); return arm(); };

api.pointerAt = async ({x, y}) => {
  if (!runsScripts()) return !!topmostAt({x, y})?.matches(':hover');
  const arrived = () => !!pointer && Math.abs(pointer.x - x) < 2 && Math.abs(pointer.y - y) < 2;
  if (!arrived()) await nextFrame();
  return arrived();
};

// Typing may itself leave the page, as the last digit of a code does. The value is reported before it goes.
function onLeave() {
  const outcome = typingOutcome();
  if (outcome) signal('typed', outcome);
  if (toggling) signal('toggled', api.toggled());
}
addEventListener('pagehide', onLeave, true);
window.navigation?.addEventListener('navigate', onLeave);

// The state of the box that was last clicked or, if the page has drawn it anew, of the one in its place.
let toggling = null;
api.toggled = () => {
  if (!toggling) return null;
  const again = !toggling.box.isConnected && toggling.parts ? query(toggling.parts) : [];
  const box = again.length === 1 ? again[0] : toggling.box;
  const state = checkedState(box) ?? checkedState(controlOf(box));
  return state === 'mixed' ? !toggling.wanted : state;
};

api.typed = typingOutcome;

const announce = api.announce = (el) => {
  api.asInput();
  el.dispatchEvent(new Event('input', {bubbles: true, composed: true}));
  el.dispatchEvent(new Event('change', {bubbles: true}));
};

// The option with this value, else this label.
const findOption = api.findOption = (select, wanted, byValue) => {
  const options = [...select.options];
  const option = options.find((o) => o.value === wanted) ?? options.find((o) => !byValue && collapse(o.label) === collapse(wanted));
  if (!option) {
    const listed = options.slice(0, 30).map((o) => stringify(o.value) + (o.label === o.value ? '' : ` (${collapse(o.label)})`));
    api.fail(`there is no option ${stringify(wanted)}; the options are ${listed.join(', ') || 'none'}`);
  }
  if (option.matches(':disabled')) api.fail(`the option ${stringify(wanted)} is disabled`);
  return option;
};

// Sets a control that takes no keys, and returns the value that it should now have.
api.setValue = (id, text) => {
  const el = api.held(id);
  if (el.localName === 'select') {
    const option = findOption(el, text);
    el.selectedIndex = option.index;
    text = option.value;
  } else {
    // Through the prototype, past the setter with which React watches the element.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(el, text);
    if (el.type === 'color') text = text.toLowerCase();
  }
  announce(el);
  return text;
};
