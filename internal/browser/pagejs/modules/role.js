// What an element is to a screen reader: its role by ARIA and HTML-AAM, its states, and whether it is there at all.

import {memoized} from './memo.js';
import {isRendered, styleOf} from './rendered.js';
import {closestOf, deepElements, focusedElement, parentOf} from './tree.js';

/** @param {string} names separated by white space */
export const roleSet = (names) => new Set(names.trim().split(/\s+/));

// A test keeps this list the same as that of package selector.
const ARIA_ROLES = roleSet(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  comment complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic
  grid gridcell group heading image img insertion link list listbox listitem log main mark marquee math menu menubar
  menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator slider
  spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer
  toolbar tooltip tree treegrid treeitem
  doc-abstract doc-acknowledgments doc-afterword doc-appendix doc-backlink doc-biblioentry doc-bibliography
  doc-biblioref doc-chapter doc-colophon doc-conclusion doc-cover doc-credit doc-credits doc-dedication doc-endnote
  doc-endnotes doc-epigraph doc-epilogue doc-errata doc-example doc-footnote doc-foreword doc-glossary doc-glossref
  doc-index doc-introduction doc-noteref doc-notice doc-pagebreak doc-pagefooter doc-pageheader doc-pagelist doc-part
  doc-preface doc-prologue doc-pullquote doc-qna doc-subtitle doc-tip doc-toc
  graphics-document graphics-object graphics-symbol
`);

const TAG_ROLES = new Map(Object.entries({
  address: 'group', article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button',
  caption: 'caption', code: 'code', datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group',
  dfn: 'term', dialog: 'dialog', dt: 'term', em: 'emphasis', fieldset: 'group', figure: 'figure', form: 'form',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading', hgroup: 'group',
  hr: 'separator', html: 'document', ins: 'insertion', li: 'listitem', main: 'main', mark: 'mark', math: 'math',
  menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status',
  p: 'paragraph', progress: 'progressbar', s: 'deletion', search: 'search', strong: 'strong', sub: 'subscript',
  summary: 'button', sup: 'superscript', svg: 'img', table: 'table', tbody: 'rowgroup', textarea: 'textbox',
  tfoot: 'rowgroup', thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
}));

const INPUT_ROLES = new Map(Object.entries({
  button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton',
  radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
}));

/** The parts of lists and tables, each with the elements that it can be a part of. */
const WHOLE_OF_PART = new Map(Object.entries({
  li: 'ul, ol, menu', dt: 'dl', dd: 'dl', thead: 'table', tbody: 'table', tfoot: 'table',
  tr: 'table, thead, tbody, tfoot', td: 'tr', th: 'tr',
}));

const GLOBAL_ARIA = `[aria-atomic], [aria-busy], [aria-controls], [aria-current], [aria-describedby],
  [aria-description], [aria-details], [aria-flowto], [aria-keyshortcuts], [aria-label]:not([aria-label=""]),
  [aria-labelledby], [aria-live], [aria-owns], [aria-relevant], [aria-roledescription]`;

const TAKES_FOCUS = `:is(a[href], area[href], button, input, select, textarea, summary, iframe, [tabindex],
  [contenteditable]:not([contenteditable=false])):not(:disabled)`;

const SECTIONING = `article, aside, main, nav, section,
  [role=article], [role=complementary], [role=main], [role=navigation], [role=region]`;

/**
 * Whether el keeps its own role when it is marked as presentation.
 * @param {Element} el
 */
const resistsPresentation = (el) => el.matches(TAKES_FOCUS) || el.matches(GLOBAL_ARIA);

/**
 * The first role in el's role attribute that exists, or ''.
 * @param {Element} el
 */
function declaredRole(el) {
  const role = el.getAttribute('role')?.toLowerCase().split(/\s+/).find((word) => ARIA_ROLES.has(word));
  if (role === 'image') return 'img';
  if (role === 'none') return 'presentation';
  return role ?? '';
}

/**
 * Whether the th cells of a row head columns. A td may fill a corner of such a row.
 * @type {(row: Element) => boolean}
 */
const headsColumns = memoized((row) => {
  if (row.parentElement?.localName === 'thead') return true;
  const cells = [...row.children];
  const data = cells.filter((cell) => cell.localName === 'td');
  if (data.some((cell) => cell.firstElementChild || cell.textContent?.trim())) return false;
  // A th with only empty cells after it heads a row that has no values.
  return !data.length || cells[0] === data[0] || cells.length - data.length > 1;
});

/** @param {HTMLTableCellElement} cell */
function headerRole(cell) {
  if (cell.scope) return cell.scope.startsWith('row') ? 'rowheader' : 'columnheader';
  return !cell.parentElement || headsColumns(cell.parentElement) ? 'columnheader' : 'rowheader';
}

/** @param {HTMLInputElement} input */
function inputRole(input) {
  if (input.list && ['text', 'search', 'email', 'tel', 'url'].includes(input.type)) return 'combobox';
  return INPUT_ROLES.get(input.type) ?? 'textbox';
}

/**
 * The role that HTML gives el.
 * @param {Element} el
 */
function nativeRole(el) {
  switch (el.localName) {
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'input':
      return inputRole(/** @type {HTMLInputElement} */ (el));
    case 'select': {
      const {multiple, size} = /** @type {HTMLSelectElement} */ (el);
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'img':
      return el.getAttribute('alt') !== '' || el.getAttribute('title') || resistsPresentation(el) ? 'img' : 'presentation';
    case 'header':
      return closestOf(parentOf(el), SECTIONING) ? 'sectionheader' : 'banner';
    case 'footer':
      return closestOf(parentOf(el), SECTIONING) ? 'sectionfooter' : 'contentinfo';
    case 'section':
      return ['aria-label', 'aria-labelledby', 'title'].some((name) => el.getAttribute(name)?.trim()) ? 'region' : '';
    case 'td': {
      const table = el.closest('table');
      return table && ['grid', 'treegrid'].includes(declaredRole(table)) ? 'gridcell' : 'cell';
    }
    case 'th':
      return headerRole(/** @type {HTMLTableCellElement} */ (el));
  }
  return TAG_ROLES.get(el.localName) ?? '';
}

/** The elements whose role {@link nativeRole} does not take from TAG_ROLES. */
const VARYING_TAGS = 'a, area, input, select, img, header, footer, section, td, th';

/**
 * CSS for every element that could have a role, which spares asking the rest.
 * @param {string} role
 */
export function couldHaveRole(role) {
  if (role === 'presentation') return '*';
  const tags = [...TAG_ROLES].filter(([, own]) => own === role).map(([tag]) => tag);
  return ['[role]', VARYING_TAGS, ...tags].join(', ');
}

/**
 * Whether el is a part of a list or table that is there only for its looks.
 * @param {Element} el
 * @returns {boolean}
 */
function inheritsPresentation(el) {
  const wholes = WHOLE_OF_PART.get(el.localName);
  const parent = wholes && el.parentElement;
  if (!parent) return false;
  const role = declaredRole(parent);
  if (role) return role === 'presentation' && parent.matches(wholes) && !resistsPresentation(parent);
  return inheritsPresentation(parent) && parent.matches(wholes);
}

/**
 * The role of el, or ''. Of two synonyms it gives img and presentation.
 * @param {Element} el
 * @returns {string}
 */
export function roleOf(el) {
  const declared = declaredRole(el);
  if (declared === 'presentation') return resistsPresentation(el) ? nativeRole(el) : declared;
  return declared || (inheritsPresentation(el) ? 'presentation' : nativeRole(el));
}

/**
 * Whether el is an input that shows its value as a button's text.
 * @param {Element} el
 */
export const isButtonInput = (el) =>
  el.localName === 'input' && ['button', 'submit', 'reset'].includes(/** @type {HTMLInputElement} */ (el).type);

/**
 * The modal dialog that is in front, which makes the rest of its document inert.
 * @type {(doc: Document) => Element | null}
 */
const frontModal = memoized((doc) => {
  const open = deepElements(doc).filter((el) => el.localName === 'dialog' && el.matches(':modal'));
  if (open.length < 2) return open[0] ?? null;
  // The DOM does not give their order, but only the one in front, with its backdrop, can be hit or hold the focus.
  const isHit = (/** @type {Element} */ dialog) => {
    const root = /** @type {Document | ShadowRoot} */ (dialog.getRootNode());
    return closestOf(root.elementFromPoint(0, 0), 'dialog:modal') === dialog;
  };
  return open.find(isHit) ?? closestOf(focusedElement(), 'dialog:modal') ?? open[open.length - 1];
});

/** @type {(el: Element) => boolean} */
const isUnderInert = memoized((el) => {
  if (el.hasAttribute('inert')) return true;
  const modal = frontModal(el.ownerDocument);
  if (el === modal) return false;
  if (styleOf(el).getPropertyValue('interactivity') === 'inert') return true;
  const parent = parentOf(el);
  return parent ? isUnderInert(parent) : !!modal;
});

/** @param {Element} el */
export const saysAriaHidden = (el) => el.getAttribute('aria-hidden')?.toLowerCase() === 'true';

/** @type {(el: Element) => boolean} */
const isUnderAriaHidden = memoized((el) => {
  const parent = parentOf(el);
  return saysAriaHidden(el) || !!parent && isUnderAriaHidden(parent);
});

/**
 * The image that draws an area of a map.
 * @param {Element} area
 */
function imageOfArea(area) {
  const map = area.closest('map');
  const root = /** @type {Document | ShadowRoot} */ (area.getRootNode());
  return map && [...root.querySelectorAll('img')].find((image) => image.useMap === '#' + (map.name || map.id));
}

/**
 * Whether el is hidden from a screen reader: not rendered, aria-hidden, inert, or behind a modal dialog.
 * @type {(el: Element) => boolean}
 */
export const isAriaHidden = memoized((el) => {
  const drawn = el.localName === 'area' ? imageOfArea(el) : el;
  return !drawn || !isRendered(drawn) || isUnderAriaHidden(el) || isUnderInert(drawn);
});

const SELECTABLE_ROLES = roleSet('columnheader gridcell option row rowheader tab treeitem');
const EXPANDABLE_ROLES = roleSet(`application button checkbox columnheader combobox gridcell link listbox menuitem
  menuitemcheckbox menuitemradio row rowheader switch tab treeitem`);
const LEVELLED_ROLES = roleSet('comment heading listitem row treeitem');

/**
 * @param {Element} el
 * @param {string} name
 */
const ariaWord = (el, name) => el.getAttribute('aria-' + name)?.trim().toLowerCase();

/** @param {Element} el */
function selectedState(el) {
  if (el.localName === 'option') return /** @type {HTMLOptionElement} */ (el).selected;
  return SELECTABLE_ROLES.has(roleOf(el)) ? ariaWord(el, 'selected') === 'true' : null;
}

/** @param {Element} el */
function expandedState(el) {
  const details = el.localName === 'summary' ? el.parentElement : el;
  if (details?.localName === 'details') return details.hasAttribute('open');
  if (!EXPANDABLE_ROLES.has(roleOf(el))) return null;
  const word = ariaWord(el, 'expanded');
  if (word === 'true' || word === 'false') return word === 'true';
  return /** @type {HTMLButtonElement} */ (el).popoverTargetElement?.matches(':popover-open') ?? null;
}

/** @param {Element} el */
function pressedState(el) {
  if (roleOf(el) !== 'button') return null;
  const word = ariaWord(el, 'pressed');
  return word === 'mixed' ? word : word === 'true';
}

/** @param {Element} el */
function levelState(el) {
  const role = roleOf(el);
  if (!LEVELLED_ROLES.has(role)) return null;
  const declared = ariaWord(el, 'level') ?? '';
  if (/^[1-9]\d*$/.test(declared)) return +declared;
  if (role !== 'heading') return null;
  return /^h[1-6]$/.test(el.localName) ? +el.localName[1] : 2;
}

const STATE_READERS = {selected: selectedState, expanded: expandedState, pressed: pressedState, level: levelState};

/**
 * A state of el, or null if it has no such state.
 * @param {Element} el
 * @param {keyof typeof STATE_READERS} name
 * @returns {boolean | 'mixed' | number | null}
 */
export const ariaState = (el, name) => STATE_READERS[name](el);
