// In the page: evaluates CSS with text filters, which read an element's shown text, or else its text, aria-label and title.
function queryList(scope, list, { rules, below, textOf, ownTexts, fits, isExposed }) {
  const sources = (e) => [textOf(e), e.getAttribute('aria-label'), e.getAttribute('title')].filter(Boolean);
  const passes = (e, filter) => {
    if (filter.exposed) return isExposed(e);
    if (rules.shownText && 'hasText' in filter) return fits(textOf(e), filter.hasText, {});
    if (rules.shownText && 'text' in filter) return [textOf(e), ...ownTexts(e)].some((text) => fits(text, filter.text, { exact: true }));
    if ('hasText' in filter) return sources(e).join(' ').toLowerCase().includes(filter.hasText.toLowerCase());
    if ('text' in filter) return textOf(e) === filter.text || sources(e).includes(filter.text);
    if (filter.has) return search(e, filter.has).length > 0;
    const fitsChain = (chain) => (chain.length === 1
      ? follow([e], { ...chain[0], by: 'self' })
      : search(e.getRootNode({ composed: rules.pierceShadows }), [chain])).includes(e);
    return (filter.is ?? filter.not).some(fitsChain) === !!filter.is;
  };
  const related = (e, by) => {
    if (!by) return below(e);
    if (by === 'self') return e.matches ? [e] : [];
    if (by === '>') return [...(rules.pierceShadows && e.shadowRoot?.children) || [], ...e.children];
    const later = [];
    for (let next = e.nextElementSibling; next; next = by === '~' && next.nextElementSibling) later.push(next);
    return later;
  };
  const follow = (from, { by, css, filters = [] }) => [...new Set(from.flatMap((e) => related(e, by)))]
    .filter((e) => e.matches(css) && filters.every((filter) => passes(e, filter)));
  const search = (root, chains) => chains.flatMap((chain) => chain.reduce(follow, [root]));
  const found = [...new Set([scope, scope.shadowRoot].filter(Boolean).flatMap((root) => search(root, list)))];
  if (rules.pierceShadows && found.length > 1) return below(document).filter((e) => found.includes(e));
  return found.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

// In the page: finds the innermost elements that have a text.
function queryText(scope, part, { rules, below, childrenOf, textOf, ownTexts, fits }) {
  const hasText = (e) => !!e.matches && e.localName !== 'slot' && !!textOf(e) && fits(textOf(e), part.text, part);
  const inner = (e) => (rules.shownText ? childrenOf(e) : [...e.children]).flatMap((node) => (node.localName === 'slot' ? inner(node) : node));
  const ownsText = (e) => rules.shownText && part.exact && e.localName !== 'slot' && ownTexts(e).some((text) => fits(text, part.text, part));
  const all = [scope, ...[scope.shadowRoot, scope].filter(Boolean).flatMap(below)].filter((e) => e.matches?.(':not(head *, select *)'));
  return [...new Set(all)].filter((e) => ownsText(e) || (hasText(e) && !inner(e).some(hasText)));
}

// In the page: evaluates plain CSS, or a selector by role, label, attribute, test id or XPath.
function queryPart(scope, part, seen) {
  const roots = [scope, scope.shadowRoot].filter(Boolean);
  const select = (css) => (seen.rules.pierceShadows && !/:scope|:host/.test(css)
    ? seen.below(scope).filter((e) => e.matches(css))
    : roots.flatMap((root) => [...root.querySelectorAll(css)]));
  if (typeof part === 'string') return select(/^[>+~]/.test(part) ? `:scope ${part}` : part);
  if (part.xpath) {
    const path = scope === document ? part.xpath : part.xpath.replace(/^(\(*)\//, '$1./');
    const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  }
  if (part.testid) return select('[data-testid]').filter((e) => e.getAttribute('data-testid') === part.testid);
  const attribute = ['placeholder', 'alt', 'title'].find((name) => name in part);
  const fits = (text) => seen.fits(text, part[attribute] ?? part.label ?? part.name, part);
  if (attribute) {
    const passesOn = (e) => seen.rules.pierceShadows && e.shadowRoot?.querySelector(`[${attribute}]`);
    return select(`[${attribute}]`).filter((e) => fits(e.getAttribute(attribute)) && !passesOn(e));
  }
  const tidy = seen.fold;
  const textOf = (node, skip) => seen.childrenOf(node).map((child) => {
    if (child.nodeType === Node.TEXT_NODE) return child.data;
    if (!child.matches || child.matches(`script, style, ${skip}`) || getComputedStyle(child).display === 'none') return '';
    const text = child.getAttribute('aria-label') || child.getAttribute('alt') || textOf(child, skip);
    return /^(inline|contents)$/.test(getComputedStyle(child).display) ? text : ` ${text} `;
  }).join('');
  const labels = (e) => [
    (e.ariaLabelledByElements ?? []).map((label) => textOf(label, 'select, textarea')).join(' '),
    e.getAttribute('aria-label'),
    ...[...e.labels ?? []].map((label) => textOf(label, 'select, textarea')),
  ].filter(tidy);
  if ('label' in part) return select('*').filter((e) => labels(e).some(fits));
  const implicit = {
    article: 'article', banner: 'header:not(:is(article, aside, main, nav, section) *)', cell: 'td',
    button: 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
    checkbox: 'input[type=checkbox]', columnheader: 'th:not([scope=row])', complementary: 'aside',
    combobox: 'select:not([multiple], [size]), input[list]', dialog: 'dialog', figure: 'figure', form: 'form',
    contentinfo: 'footer:not(:is(article, aside, main, nav, section) *)', group: 'fieldset, details, optgroup',
    heading: 'h1, h2, h3, h4, h5, h6', img: 'img:not([alt=""])', link: 'a[href], area[href]', list: 'ul, ol, menu',
    listbox: 'select:is([multiple], [size])', listitem: 'li', main: 'main', meter: 'meter', navigation: 'nav',
    option: 'option', paragraph: 'p', progressbar: 'progress', radio: 'input[type=radio]', row: 'tr',
    region: 'section:is([aria-label], [aria-labelledby])', rowgroup: 'thead, tbody, tfoot', rowheader: 'th[scope=row]',
    searchbox: 'input[type=search]', separator: 'hr', slider: 'input[type=range]', spinbutton: 'input[type=number]',
    status: 'output', table: 'table',
    textbox: 'textarea, input:not([list]):is(:not([type]), [type=text], [type=email], [type=tel], [type=url], [type=password])',
  }[part.role];
  const namedByContent = /^(button|cell|checkbox|\w+header|gridcell|heading|link|menuitem\w*|option|radio|row|switch|tab|tooltip|treeitem)$/;
  const nameOf = (e) => [
    ...labels(e),
    e.getAttribute('alt'),
    part.role === 'button' && e.localName === 'input' ? e.value : '',
    e.querySelector(':scope > :is(legend, caption, figcaption)')?.textContent,
    namedByContent.test(part.role) ? textOf(e, '[aria-hidden="true"]') : '',
    e.getAttribute('title'),
    e.getAttribute('placeholder'),
  ].find(tidy);
  const statesOf = (e) => ({
    checked: seen.checkedOf(e),
    disabled: seen.isDisabled(e),
    selected: e.localName === 'option' ? e.selected : e.ariaSelected ?? false,
    expanded: e.closest('summary, details') === e ? e.closest('details').open : e.ariaExpanded,
    pressed: e.ariaPressed ?? false,
    level: e.ariaLevel ?? /^h(\d)$/.exec(e.localName)?.[1] ?? (part.role === 'heading' ? 2 : null),
  });
  const declared = (e) => e.role.split(' ')[0].replace(/^image$/, 'img').replace(/^none$/, 'presentation');
  return select('*').filter((e) => (e.role ? declared(e) === part.role : implicit && e.matches(implicit)))
    .filter((e) => part.includeHidden || seen.isExposed(e))
    .filter((e) => Object.entries(part.states ?? {}).every(([name, state]) => String(statesOf(e)[name]) === String(state)))
    .filter((e) => !('name' in part) || fits(nameOf(e)));
}

// Gives a function of two arguments for the page, in which read gets what sight returns as a third.
function withSight(read) {
  return new Function('a', 'b', `return (${read})(a, b, (${sight})(${JSON.stringify(ruleSet())}))`);
}

// In the page: says what is visible, what text is shown, and what state a control is in.
function sight(rules) {
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const closest = (e, css) => (!e || e.matches(css) ? e : closest(parentOf(e), css));
  const childrenOf = (e) => (e.assignedNodes?.().length ? e.assignedNodes() : [...(e.shadowRoot ?? e).childNodes]);
  const deep = (root) => [
    ...(root.shadowRoot ? deep(root.shadowRoot) : []),
    ...[...root.querySelectorAll('*')].flatMap((e) => (e.shadowRoot ? [e, ...deep(e.shadowRoot)] : [e])),
  ];
  const below = (root) => (rules.pierceShadows ? deep(root) : [...root.querySelectorAll('*')]);
  const boxOwner = (e) => (getComputedStyle(e).display === 'contents' || e.matches('select *') ? boxOwner(parentOf(e)) : e);
  const isRendered = (e, opacityProperty = false) =>
    getComputedStyle(e).visibility === 'visible' && boxOwner(e).checkVisibility({ opacityProperty });
  const hasBox = (e) => {
    const { width, height } = e.getBoundingClientRect();
    return width > 0 && height > 0;
  };
  const isVisible = (e) => {
    const { display, opacity } = getComputedStyle(e);
    const showsContent = () => childrenOf(e).some((node) => (node.matches ? isVisible(node) : isShownText(node) && node.data.trim()));
    if (display === 'contents') return showsContent();
    if (!rules.visibleInContext) return hasBox(e) && isRendered(e) && opacity !== '0';
    if (opacity === '0' && e.matches('input, select, textarea')) return isRendered(e) && isRendered(parentOf(e), true);
    return isRendered(e, true) && (hasBox(e) || showsContent());
  };
  const isShownText = (node) => node.nodeType === Node.TEXT_NODE &&
    isRendered(parentOf(node), rules.visibleInContext) && !parentOf(node).matches('details:not([open])');
  const fold = (text) => (text ?? '').replace(/[\u00ad\u200b]/g, '').replace(/\s+/g, ' ').trim();
  const rawText = (node) => {
    if (!node.matches) return (rules.shownText ? isShownText(node) : node.nodeType === Node.TEXT_NODE) ? node.data : '';
    if (node.matches('head, script, style, noscript, template')) return '';
    if (!rules.shownText) return [...node.childNodes].map(rawText).join('');
    const { display } = getComputedStyle(node);
    if (display === 'none' || node.matches('textarea, iframe')) return '';
    let text = childrenOf(node).map(rawText).join('');
    if (node.matches('input:is([type=button], [type=submit], [type=reset])') && isVisible(node)) text = node.value;
    if (node.type === 'select-one' && node.size < 2 && isVisible(node)) text = node.selectedOptions[0]?.label ?? '';
    if (node.localName === 'br') return '\n';
    return /^(inline|contents|ruby)/.test(display) ? text : `\n${text}\n`;
  };
  const keepsSpace = (e) => !rules.shownText || getComputedStyle(e).whiteSpaceCollapse !== 'collapse';
  const textOf = (e) => {
    if (rules.shownText && e.localName === 'textarea') return e.value.trim();
    return keepsSpace(e) ? rawText(e).trim() : fold(rawText(e));
  };
  const ownTexts = (e) => childrenOf(e).flatMap((node) => (node.localName === 'slot' ? childrenOf(node) : node))
    .map((node) => (node.matches ? '\0' : rawText(node))).join('').split('\0').map(fold).filter(Boolean);
  const fits = (text, wanted, { exact, flags }) => {
    if (flags !== undefined) return fold(text).search(new RegExp(wanted, flags)) >= 0;
    return exact ? fold(text) === fold(wanted) : fold(text).toLowerCase().includes(fold(wanted).toLowerCase());
  };
  let modals;
  const isExposed = (e) => {
    modals ??= deep(document).filter((dialog) => dialog.matches('dialog:modal'));
    const front = modals.findLast((dialog) => dialog.matches(':focus-within')) ?? modals.at(-1) ?? null;
    return isRendered(e) && !closest(e, '[aria-hidden="true"]') && (closest(e, '[inert], dialog:modal') ?? null) === front;
  };
  const isDisabled = (e) => e.matches(':disabled') || closest(e, '[aria-disabled="true"], [aria-disabled="false"]')?.ariaDisabled === 'true';
  const checkedOf = (e) => {
    if (!e.matches('input[type=checkbox], input[type=radio]')) return e.ariaChecked;
    return e.type === 'checkbox' && (e.indeterminate || e.ariaChecked === 'mixed') ? 'mixed' : String(e.checked);
  };
  const controlOf = (e) => {
    if (!rules.controlsStandIn || e.matches('input, select, textarea, button, a[href], [aria-checked], [contenteditable]')) return e;
    const wrapped = (css) => (e.shadowRoot ? deep(e.shadowRoot) : []).filter((inner) => inner.matches(css));
    const around = closest(e, 'label, button, [aria-checked]');
    return [wrapped('input:not([type=hidden]), select, textarea'), wrapped('button')].find((all) => all.length === 1)?.[0] ??
      around?.control ?? around ?? e;
  };
  return {
    rules, childrenOf, below, isRendered, hasBox, isVisible, fold, keepsSpace, textOf, ownTexts, fits,
    isExposed, isDisabled, checkedOf, controlOf,
  };
}

// In the page: picks the match that an action goes to. It may be one that only the pointer reveals.
function pickMatch(all, { hidden, single }, { rules, isVisible, isRendered, hasBox }) {
  const shown = all.filter(isVisible);
  const faded = rules.visibleInContext ? all.filter((e) => isRendered(e) && hasBox(e)) : [];
  const candidates = [shown, hidden ? all : faded].find((list) => list.length) ?? [];
  if (!candidates.length) return { problem: `has no ${hidden ? '' : 'visible '}match` };
  if (single && candidates.length > 1) return { problem: `has ${candidates.length} matches, and must have one` };
  return { index: all.indexOf(candidates[0]), transparent: !hidden && !shown.length };
}
