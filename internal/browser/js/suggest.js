// Returns a selector that matches el and nothing else in el's document under every rule set, or '' if none can reach it.
// Shadow roots are entered with >>. Each candidate is proven. The options:
//   interactive: true   name the nearest interactive ancestor-or-self of el
//   text: false         use none of el's text, as for a check of that text
//   memo: {}            shared by calls between which the DOM does not change. It also rations
//                       searches by text and role, so that naming much of a huge page stays quick.
(api, el, options = {}) => {
  const INTERACTIVE = 'a[href], area[href], button, input, select, textarea, summary, label, [onclick], ' +
    '[tabindex]:not([tabindex^="-"]), [contenteditable]:not([contenteditable=false]), ' +
    'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox textbox searchbox slider spinbutton'
      .split(' ').map((role) => `[role=${role}]`).join();
  const TEST_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-cy'];
  const MAX_TEXT = 30, MAX_VALUE = 120, MAX_CLASSES = 6, RATION = 400000;
  const FRAMEWORK = /^(css|sc|jsx|svelte|astro|emotion|styled|makeStyles|radix|headlessui|react-aria\d*|ng|rc)[-_]|^(ember|jss|mui-|ext-gen|yui_|gwt-uid-|ui-id-|j_idt?|v-|el-id-|(react-select|downshift|mat|cdk)-[a-z-]*)\d|[:«»]|(^|[-_])_?[rR]_[0-9a-z]+_/;
  const STATE = /(^|[-_])(active|focus(ed)?|hover(ed)?|open(ed)?|selected|checked|disabled|expanded|collapsed|pressed|current|loading|visible|hidden|show|dirty|touched|(in)?valid)$/i;

  const memo = options.memo ?? {};
  memo.proven ??= new Map();
  memo.named ??= new Map();
  memo.spent ??= 0;

  // A long number, a hash, or letters, digits and cases mixed as no person would.
  const random = (word) => /\d{4}|\d[a-z]+\d|^\d+[a-z]+[A-Z]|[a-z]\d+[A-Za-z]{2}/.test(word) && !/^(i18n|l10n|a11y|[a-z]+2[A-Za-z]+)$/.test(word) ||
    /^(?=.*\d)[0-9a-f]{6,}$/i.test(word) || /^[a-zA-Z]{5,8}$/.test(word) && (word.match(/[a-z][A-Z]/g)?.length ?? 0) >= 2 && /[A-Z][a-z]?[A-Z]/.test(word);
  const generated = (name) => FRAMEWORK.test(name) || /__(?=[\w-]{5}$)(?![a-z-]+$)/.test(name) || name.split(/[-_]+/).some(random);

  const quote = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;
  const cssString = (text) => quote(text).replace(/[\0-\x1f]/g, (c) => `\\${c.charCodeAt(0).toString(16)} `);
  const css = (value) => ({text: value, part: {engine: 'css', value}});
  const path = (steps) => ({text: steps.join(' > '), isPath: true, part: {
    engine: 'css', value: steps.join(' > '), deep: [steps.map((step, i) => ({combinator: i ? '>' : '', css: step}))],
  }});
  const tagOf = (node) => CSS.escape(node.localName);
  const attribute = (node, name, prefix = '') => {
    const value = node.getAttribute(name);
    return value && value.length <= MAX_VALUE ? [css(`${prefix}[${name}=${cssString(value)}]`)] : [];
  };

  function* identities(node) {
    for (const name of TEST_ATTRIBUTES) yield* attribute(node, name);
    const id = node.getAttribute('id');
    if (id && id.length <= MAX_VALUE && !generated(id)) yield css('#' + CSS.escape(id));
  }

  function* byText(node) {
    const tag = tagOf(node);
    const typedInto = node.isContentEditable || node.matches('input, textarea, select');
    const own = typedInto || node.shadowRoot || node.childElementCount > 20 ? '' : api.underRules(api.FIRST_RULES, () => api.textOf(node));
    const text = [...own.slice(0, 2 * MAX_TEXT).split(/[\n\r\t]/)[0]].slice(0, MAX_TEXT).join('').trim();
    if (text) {
      const list = [[{combinator: '', css: tag, filters: [{kind: 'has-text', text}]}]];
      yield {text: `${tag}:has-text(${quote(text)})`, part: {engine: 'css', list}, scans: node.localName};
    }
    const role = api.roleOf(node), name = /^[a-z-]+$/.test(role) ? api.nameOf(node) : '';
    if (name && name.length <= MAX_VALUE) {
      yield {text: `role=${role}[name=${quote(name)}]`, part: {engine: 'role', value: role, text: {value: name, exact: true}}, scans: '*'};
    }
    for (const label of api.labelsOf(node).filter((label) => label.length <= MAX_VALUE)) {
      yield {text: `label=${quote(label)}`, part: {engine: 'label', text: {value: label, exact: true}}, scans: '*'};
    }
  }

  function* candidates(node, host) {
    const tag = tagOf(node);
    yield* identities(node);
    for (const named of generated(node.getAttribute('name') ?? '') ? [] : attribute(node, 'name', tag)) {
      yield named;
      if (node.matches('input[type=radio], input[type=checkbox], button')) yield* attribute(node, 'value', named.text);
    }
    yield* attribute(node, 'aria-label', tag);
    if (node.matches('a, area')) yield* attribute(node, 'href', tag);
    if (options.text !== false) yield* byText(node);
    const classes = [...node.classList].filter((name) => /^[\p{L}_-][\p{L}\p{N}_-]*$/u.test(name) && !generated(name) && !STATE.test(name))
      .slice(0, MAX_CLASSES).map((name) => '.' + CSS.escape(name));
    for (const name of classes) yield css(tag + name);
    if (classes.length > 1) yield css(tag + classes.join(''));
    yield path(pathTo(node, host, true));
    yield path(pathTo(node, host, false));
    if (!host.text) yield path([':scope', ...pathTo(node, host, false).slice(1)]); // which enters no shadow root
  }

  // Child steps from the nearest ancestor that has a name of its own, else from the top.
  function pathTo(node, host, anchored) {
    const steps = [];
    for (let at = node; at; at = at.parentElement) {
      const anchor = anchored && at !== node && [...identities(at)].find((candidate) => proves(at, host, candidate));
      if (anchor) return [anchor.text, ...steps];
      if (anchored && at === document.body) return ['body', ...steps];
      if (at === document.documentElement) return [':root', ...steps];
      let place = 1, other = at.nextElementSibling;
      for (let before = at; (before = before.previousElementSibling);) if (before.localName === at.localName) place++;
      while (place === 1 && other && other.localName !== at.localName) other = other.nextElementSibling;
      steps.unshift(tagOf(at) + (place > 1 || other ? `:nth-of-type(${place})` : ''));
    }
    return [':host', ...steps];
  }

  function proves(node, host, {text, part, scans, isPath}) {
    if (text.includes('{{') || !text.isWellFormed()) return false; // a sequence could not hold it as it is
    // Each step of a path picks one child, so it needs no search unless it could start elsewhere.
    if (isPath && !host.text && (memo.plain ??= document.querySelectorAll('body').length === 1 && !api.hasShadows()) && !node.closest('svg, math')) return node.matches(text);
    const key = host.text + text;
    if (!memo.proven.has(key)) {
      if (scans && options.memo && !host.text) {
        const cost = document.getElementsByTagName(scans).length;
        if (cost > RATION / 8 || memo.spent + cost > RATION) return false;
        memo.spent += cost;
      }
      const [first, latest] = [api.FIRST_RULES, api.LATEST_RULES].map((rules) => api.underRules(rules, () => api.query([...host.parts, part])));
      memo.proven.set(key, first.length === 1 && latest.length === 1 && first[0] === latest[0] && first[0]);
    }
    return memo.proven.get(key) === node;
  }

  function name(node) {
    if (memo.named.has(node)) return memo.named.get(node);
    let found = null;
    const outer = node.getRootNode() instanceof ShadowRoot ? name(node.getRootNode().host) : {text: '', parts: []};
    if (outer) {
      const host = {text: outer.text && outer.text + ' >> ', parts: outer.parts};
      for (const candidate of candidates(node, host)) {
        if (!proves(node, host, candidate)) continue;
        found = {text: host.text + candidate.text, parts: [...host.parts, candidate.part]};
        break;
      }
    }
    memo.named.set(node, found);
    return found;
  }

  let target = options.interactive ? el : null;
  while (target && !(target.nodeType === 1 && target.matches(INTERACTIVE))) target = api.parentOf(target);
  return el.isConnected && name(target ?? el)?.text || '';
}
