// Finds the modals of a document, or describes the one that an element is part of.
(api, request) => {
  const KINDS = {
    cookie: /cookie|consent|privacy|gdpr/,
    newsletter: /newsletter|subscribe|sign up|email|join/,
    age: /age[ _-]verification|age[ _-]gate|are you.*old|18\+|21\+|enter.*birth/,
  };
  const WORDS = {
    accept: ['accept', 'agree', 'allow', 'enable', 'ok', 'got it', 'continue', 'yes'],
    reject: ['reject', 'decline', 'deny', 'disable', 'refuse', 'no thanks', 'dismiss'],
    close: ['close', 'dismiss', 'skip', 'no thanks', '×', '✕', '✖'],
  };
  const BUTTONS = 'button, [role=button], input[type=button], input[type=submit], .close, ' +
    'a:is(:not([href]), [href="#"], [href^="javascript:"], [class*=btn], [class*=button])';
  const CANDIDATES = ['dialog', '[role=dialog]', '[role=alertdialog]', '[aria-modal]', '[class*=overlay i]',
    ...['modal', 'dialog', 'popup', 'cookie'].flatMap((word) => [`[class*=${word} i]`, `[id*=${word} i]`])].join();
  const MAX_MODALS = 20, MAX_BUTTONS = 10;

  const below = (root) => [...root.querySelectorAll('*')].flatMap((el) => el.shadowRoot ? [el, ...below(el.shadowRoot)] : [el]);
  const inside = (el) => [...below(el), ...(el.shadowRoot ? below(el.shadowRoot) : [])];
  const floats = (el) => el.nodeType === 1 && ['fixed', 'absolute'].includes(getComputedStyle(el).position);
  const names = (el) => `${el.getAttribute('class') ?? ''} ${el.getAttribute('id') ?? ''}`.toLowerCase();
  const textOf = (el) => api.collapse(api.underRules(api.LATEST_RULES, () => api.textOf(el)));
  const zIndexOf = (el) => { const z = parseInt(getComputedStyle(el).zIndex); return Number.isNaN(z) ? null : z; };
  const displayed = (el) => el.isConnected && api.visible(el) && getComputedStyle(el).opacity >= 0.1 && !!api.centre(el);

  function coverageOf(el) {
    const {left, top, right, bottom} = el.getBoundingClientRect();
    return Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0)) /
      (innerWidth * innerHeight);
  }

  function kindOf(el) {
    const text = textOf(el), all = `${text.toLowerCase()} ${names(el)}`;
    return Object.keys(KINDS).find((kind) => KINDS[kind].test(all)) ?? (!text && /backdrop|overlay/.test(all) ? 'backdrop' : 'other');
  }

  // In document order, but last those that have the word only inside another, as "cookie" has "ok".
  function buttonsOf(el, strategy) {
    const whole = [], partial = [];
    for (const button of inside(el).filter((b) => b.matches(BUTTONS) && api.visible(b))) {
      const label = `${textOf(button)} ${button.localName === 'input' ? button.value : ''} ${button.getAttribute('aria-label') ?? ''} ${names(button)}`.toLowerCase();
      if (WORDS[strategy].some((word) => new RegExp(`(^|[^a-z])${word}`).test(label))) whole.push(button);
      else if (WORDS[strategy].some((word) => label.includes(word))) partial.push(button);
    }
    return [...whole, ...partial].slice(0, MAX_BUTTONS);
  }

  function selectorOf(el) {
    const root = el.getRootNode(), prefix = root.host ? selectorOf(root.host) + ' >> ' : '';
    const short = [el.id && '#' + CSS.escape(el.id), el.localName + [...el.classList].map((name) => '.' + CSS.escape(name)).join('')]
      .find((css) => css && root.querySelectorAll(css).length === 1);
    if (short) return prefix + short;
    const step = `${CSS.escape(el.localName)}:nth-child(${[...el.parentNode.children].indexOf(el) + 1})`;
    return el.parentElement ? `${selectorOf(el.parentElement)} > ${step}` : prefix + step;
  }

  const describe = (el) => ({
    id: api.hold(el), preview: api.preview(el), selector: selectorOf(el), kind: kindOf(el), zIndex: zIndexOf(el),
    coverage: Math.round(coverageOf(el) * 100) / 100, text: api.clip(textOf(el), 200),
    strategies: [...Object.keys(WORDS).filter((strategy) => buttonsOf(el, strategy).length), 'remove'],
  });

  function detect({minZIndex, minCoverage, backdrops}, only) {
    const qualifies = (el) => floats(el) && displayed(el) && (zIndexOf(el) ?? minZIndex) >= minZIndex &&
      coverageOf(el) >= minCoverage && api.within(api.topmostAt(api.centre(el)), el);
    const all = below(document).filter((el) => el !== document.body && el !== document.documentElement);
    let found = all.filter((el) => el.matches(CANDIDATES) && qualifies(el));
    if (!found.length) found = all.filter(qualifies);
    const chosen = only && api.query(only);
    return found.filter((el) => backdrops || kindOf(el) !== 'backdrop').sort((a, b) => zIndexOf(b) - zIndexOf(a))
      .slice(0, MAX_MODALS).map((el) => ({...describe(el), fits: !chosen || chosen.includes(el)}));
  }

  if (request.detect) return detect(request.detect, request.only);
  let el = api.held(request.id);
  if (request.buttons) return buttonsOf(el, request.buttons).map((button) => ({id: api.hold(button), preview: api.preview(button)}));
  if (request.covered) {
    while (el && !floats(el)) el = api.parentOf(el);
    // What holds the covered element itself is the page's layout.
    return el && !api.within(api.held(request.covered), el) ? describe(el) : null;
  }
  if (request.remove) {
    api.arm();
    api.asInput();
    el.remove();
  }
  return displayed(el);
}
