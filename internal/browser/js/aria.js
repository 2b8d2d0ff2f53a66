// Roles and accessible names, as far as selectors need them.

const TAG_ROLES = {
  __proto__: null,
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', caption: 'caption', code: 'code',
  datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dfn: 'term', dialog: 'dialog', dt: 'term',
  em: 'emphasis', fieldset: 'group', figure: 'figure', form: 'form', h1: 'heading', h2: 'heading', h3: 'heading',
  h4: 'heading', h5: 'heading', h6: 'heading', hr: 'separator', html: 'document', ins: 'insertion', li: 'listitem',
  main: 'main', mark: 'mark', math: 'math', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group',
  option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar', search: 'search', strong: 'strong',
  summary: 'button', svg: 'img', table: 'table', tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup',
  thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
};
const INPUT_ROLES = {
  __proto__: null,
  button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton', radio: 'radio',
  range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
};

const roleOf = api.roleOf = (el) => {
  const explicit = el.getAttribute('role')?.trim().split(/\s+/)[0].toLowerCase();
  if (explicit) return explicit === 'image' ? 'img' : explicit;
  switch (el.localName) {
    case 'a': case 'area': return el.hasAttribute('href') ? 'link' : '';
    case 'input': return el.list && ['text', 'search', 'email', 'tel', 'url'].includes(el.type) ? 'combobox' : INPUT_ROLES[el.type] ?? 'textbox';
    case 'select': return el.multiple || el.size > 1 ? 'listbox' : 'combobox';
    case 'img': return el.getAttribute('alt') === '' ? 'presentation' : 'img';
    case 'header': case 'footer':
      if (el.parentElement?.closest('article, aside, main, nav, section')) return '';
      return el.localName === 'header' ? 'banner' : 'contentinfo';
    case 'section': return el.matches('[aria-label], [aria-labelledby]') ? 'region' : '';
    case 'td': return el.closest('table')?.matches('[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'th': return el.scope.startsWith('row') || !el.scope && el.parentElement?.querySelector('td') ? 'rowheader' : 'columnheader';
  }
  return TAG_ROLES[el.localName] ?? '';
};

const NAMED_BY_CONTENT = new Set(['button', 'cell', 'checkbox', 'columnheader', 'gridcell', 'heading', 'link', 'menuitem',
  'menuitemcheckbox', 'menuitemradio', 'option', 'radio', 'row', 'rowheader', 'switch', 'tab', 'tooltip', 'treeitem']);

// The text that a screen reader would speak for what is inside el, leaving out `except`.
function spokenText(el, except) {
  const assigned = el.localName === 'slot' ? el.assignedNodes() : [];
  let text = '';
  for (const node of assigned.length ? assigned : (el.shadowRoot ?? el).childNodes) {
    if (node.nodeType === 3) text += node.data;
    if (node.nodeType !== 1 || node === except || NO_TEXT.has(node.localName) || node.getAttribute('aria-hidden') === 'true') continue;
    const {display} = getComputedStyle(node);
    if (display === 'none' && node.localName !== 'title') continue;
    const inner = node.getAttribute('aria-label') || node.getAttribute('alt') || spokenText(node, except);
    text += display === 'inline' || display === 'contents' ? (node.localName === 'br' ? ' ' : inner) : ` ${inner} `;
  }
  return text;
}

// el.labels searches the whole document, so a read of many controls finds all the labels once.
let labelIndex = null;
const withLabelIndex = api.withLabelIndex = (read) => {
  const outer = labelIndex;
  labelIndex ??= new Map();
  try { return read(); } finally { labelIndex = outer; }
};

function labelElements(el) {
  if (!labelIndex) return [...el.labels ?? []];
  const root = el.getRootNode();
  if (!labelIndex.has(root)) labelIndex.set(root, Map.groupBy(root.querySelectorAll('label'), (label) => label.control));
  return labelIndex.get(root).get(el) ?? [];
}

// The texts that label a control, best first.
const labelsOf = api.labelsOf = (el) => {
  const referred = collapse(el.getAttribute('aria-labelledby')).split(' ').map((id) => id && el.getRootNode().getElementById?.(id)).filter(Boolean);
  return [
    referred.map((label) => label.getAttribute('aria-label') || spokenText(label)).join(' '),
    el.getAttribute('aria-label'),
    ...labelElements(el).map((label) => spokenText(label, el)),
  ].map(collapse).filter(Boolean);
};

const isButtonInput = (el) => el.localName === 'input' && ['button', 'submit', 'reset'].includes(el.type);

const nameOf = api.nameOf = (el) => {
  const caption = {fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title'}[el.localName];
  return labelsOf(el)[0] ||
    collapse(isButtonInput(el) ? el.value || {submit: 'Submit', reset: 'Reset'}[el.type] : el.getAttribute('alt')) ||
    collapse(typeof caption === 'string' ? el.querySelector(':scope > ' + caption)?.textContent : '') ||
    collapse(NAMED_BY_CONTENT.has(roleOf(el)) ? spokenText(el) : '') ||
    collapse(el.getAttribute('title')) || collapse(el.getAttribute('placeholder'));
};
