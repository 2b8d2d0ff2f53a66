// In the page: evaluates CSS with text filters, which read an element's text, aria-label and title.
function queryList(scope, list) {
  const sources = (e) => [e.textContent.trim(), e.getAttribute('aria-label'), e.getAttribute('title')].filter(Boolean);
  const passes = (e, filter) => {
    if ('hasText' in filter) return sources(e).join(' ').toLowerCase().includes(filter.hasText.toLowerCase());
    if ('text' in filter) return e.textContent.trim() === filter.text || sources(e).includes(filter.text);
    if (filter.has) return search(e, filter.has).length > 0;
    return search(e.getRootNode(), filter.is ?? filter.not).includes(e) === !!filter.is;
  };
  const related = (e, by) => {
    if (!by) return [...e.querySelectorAll('*')];
    if (by === '>') return [...e.children];
    const later = [];
    for (let next = e.nextElementSibling; next; next = by === '~' && next.nextElementSibling) later.push(next);
    return later;
  };
  const follow = (from, { by, css, filters = [] }) => [...new Set(from.flatMap((e) => related(e, by)))]
    .filter((e) => e.matches(css) && filters.every((filter) => passes(e, filter)));
  const search = (root, chains) => chains.flatMap((chain) => chain.reduce(follow, [root]));
  const found = [...new Set([scope, scope.shadowRoot].filter(Boolean).flatMap((root) => search(root, list)))];
  return found.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

// In the page: evaluates plain CSS, or a selector by role, label, text, test id or XPath.
function queryPart(scope, part) {
  const roots = [scope, scope.shadowRoot].filter(Boolean);
  const select = (css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  if (typeof part === 'string') return select(/^[>+~]/.test(part) ? `:scope ${part}` : part);
  if (part.xpath) {
    const path = scope === document ? part.xpath : part.xpath.replace(/^(\(*)\//, '$1./');
    const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
  }
  if (part.testid) return select('[data-testid]').filter((e) => e.getAttribute('data-testid') === part.testid);
  const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
  const wanted = tidy(part.label ?? part.text ?? part.name);
  const fits = (text) => (part.exact ? tidy(text) === wanted : tidy(text).toLowerCase().includes(wanted.toLowerCase()));
  const textOf = (node, skip) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(`head, script, style${skip ? `, ${skip}` : ''}`)) return '';
    const alternative = skip && (node.getAttribute('aria-label') ?? node.getAttribute('alt'));
    return alternative || [...node.childNodes].map((child) => textOf(child, skip)).join('');
  };
  if ('text' in part) return select(':not(head *)').filter((e) => fits(textOf(e)) && ![...e.children].some((c) => fits(textOf(c))));
  const labels = (e) => [
    (e.ariaLabelledByElements ?? []).map((label) => label.textContent).join(' '),
    e.getAttribute('aria-label'),
    ...[...e.labels ?? []].map((label) => textOf(label, 'select, textarea')),
  ].filter(tidy);
  if ('label' in part) return select('*').filter((e) => labels(e).some(fits));
  const implicit = {
    article: 'article', banner: 'header:not(:is(article, aside, main, nav, section) *)', cell: 'td',
    button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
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
  return select('*').filter((e) => (e.role ? e.role.split(' ')[0] === part.role : implicit && e.matches(implicit)))
    .filter((e) => !('name' in part) || fits(nameOf(e)));
}
