// Finds what one part of a selector matches below one root.

import {fail} from './fail.js';
import {crossesShadows, elementsBelow, passesFilters, searchList, textTest} from './match.js';
import {mayShow} from './mayshow.js';
import {labelsOf, nameOf, transformedNameOf} from './name.js';
import {NO_TEXT, isDropdown, isLaidOut} from './rendered.js';
import {ariaState, couldHaveRole, isAriaHidden, roleOf} from './role.js';
import {rules} from './rules.js';
import {checkedState, enabled} from './states.js';
import {buttonCaption, ownTexts, shownText} from './text.js';
import {childrenOf, deepElements, focusedElement, isElement, isText} from './tree.js';

/** @import {Compound, Filter, Root, Wanted} from './match.js' */

/**
 * What stands between two >>, as package selector in Go parses it.
 * @typedef {object} Part
 * @property {string} engine
 * @property {string} [value]
 * @property {Wanted} [text]
 * @property {Compound[][]} [list]
 * @property {Compound[][]} [deep]
 * @property {Record<string, string>} [states]
 * @property {Filter[]} [filters]
 * @property {number} [index]
 */

/**
 * The innermost elements, root included, whose markup has the text.
 * @param {Root} root
 * @param {Wanted} wanted
 */
function searchMarkup(root, wanted) {
  const fits = textTest(wanted);
  /** @type {Element[]} */
  const found = [];
  /** @param {Node} node */
  const visit = (node) => {
    const before = found.length;
    let text = isElement(node) ? buttonCaption(node) : '';
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (isText(child)) text += child.data;
      else if (isElement(child) && !NO_TEXT.has(child.localName)) text += visit(child);
    }
    if (found.length === before && isElement(node) && fits(text)) found.push(node);
    return text;
  };
  visit(root);
  return found;
}

/**
 * The innermost elements, root included, that show the text.
 * @param {Root} root
 * @param {Wanted} wanted
 */
function searchShown(root, wanted) {
  const plain = wanted.regex && rules.regexes ? '' : wanted.value;
  const fits = textTest(wanted);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el */
  const visit = (el) => {
    if (!mayShow(el, plain) || !isLaidOut(el)) return;
    const before = found.length;
    if (!isDropdown(el)) childrenOf(el).filter(isElement).forEach(visit);
    if (el.localName === 'slot' && el !== root) return; // its text belongs to the element around it
    const whole = found.length === before && (!!shownText(el) || wanted.exact) && fits(shownText(el));
    if (whole || wanted.exact && ownTexts(el).some(fits)) found.splice(before, 0, el);
  };
  (isElement(root) ? [root] : [...root.children]).forEach(visit);
  return found;
}

/**
 * @param {Root} root
 * @param {string} path
 */
function searchXPath(root, path) {
  if (root.nodeType === 11) return []; // XPath cannot start at a shadow root
  const relative = root.nodeType === 9 || !path.startsWith('/') ? path : '.' + path;
  let result;
  try {
    result = document.evaluate(relative, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    fail(`invalid selector: ${JSON.stringify(path)} does not select elements`);
  }
  /** @type {Set<Element>} */
  const found = new Set();
  for (let i = 0; i < result.snapshotLength; i++) {
    const node = /** @type {Node} */ (result.snapshotItem(i));
    const el = isElement(node) ? node : /** @type {Attr} */ (node).ownerElement ?? node.parentElement;
    if (el) found.add(el);
  }
  return [...found];
}

/**
 * @param {Element} el
 * @param {string} name
 */
function stateOf(el, name) {
  if (name === 'checked') return checkedState(el);
  if (name === 'disabled') return !enabled(el);
  return ariaState(el, /** @type {'selected' | 'expanded' | 'pressed' | 'level'} */ (name));
}

/**
 * @param {Root} root
 * @param {Part} part
 */
function searchRole(root, {value = '', text, filters, states = {}}) {
  const {'include-hidden': includeHidden, 'text-transform': transforms, ...wanted} = states;
  const skipsHidden = includeHidden === undefined ? rules.rolesSkipHidden : includeHidden === 'false';
  const name = transforms === 'true' ? transformedNameOf : nameOf;
  const anyRole = value === '*';
  return elementsBelow(root, anyRole ? '*' : couldHaveRole(value)).filter((el) => (anyRole || roleOf(el) === value) &&
    !(skipsHidden && isAriaHidden(el)) &&
    Object.entries(wanted).every(([name, state]) => String(stateOf(el, name)) === state) &&
    (!text || textTest(text)(name(el))) && passesFilters(el, filters));
}

/**
 * CSS as the browser takes it, where a part may start with a combinator.
 * @param {string} css
 */
export const scoped = (css) => /^\s*[>+~]/.test(css) ? ':scope ' + css : css;

/**
 * Whether a part is CSS that speaks of the root that it is searched in, and so is matched in that tree alone.
 * @param {Part} part
 */
export const namesItsRoot = ({engine, value = ''}) => engine === 'css' && /:scope|:host|&/.test(value.replace(/"[^"]*"|'[^']*'|\\./g, ''));

/**
 * Whether a part of CSS is matched in the tree of root alone.
 * @param {Root} root
 * @param {Part} part
 */
const staysInTree = (root, part) => namesItsRoot(part) || !crossesShadows(root);

/**
 * @param {Root} root
 * @param {Part} part
 */
function searchCSS(root, part) {
  const {value = '', list, deep = list} = part;
  if (staysInTree(root, part)) return list ? searchList([root], () => list) : [...root.querySelectorAll(scoped(value))];
  if (deep) return searchList([root], () => deep);
  return deepElements(root).filter((el) => el.matches(value));
}

/**
 * The matches below each root in turn. One may be there twice.
 * @param {Root[]} roots
 * @param {Part} part
 */
export function searchEach(roots, part) {
  const {engine, list, deep = list} = part;
  if (engine === 'css' && list && deep) return searchList(roots, (root) => staysInTree(root, part) ? list : deep);
  return roots.flatMap((root) => searchPart(root, part));
}

const LABELLED = 'input, select, textarea, button, meter, output, progress, [aria-label], [aria-labelledby]';

/**
 * @param {Root} root
 * @param {Part} part
 * @returns {Element[]}
 */
export function searchPart(root, part) {
  const {engine, value = ''} = part;
  const text = /** @type {Wanted} */ (part.text);
  switch (engine) {
    case 'role': return searchRole(root, part);
    case 'label': return elementsBelow(root, LABELLED).filter((el) => labelsOf(el).some(textTest(text)));
    case 'text': return rules.shownText ? searchShown(root, text) : searchMarkup(root, text);
    case 'placeholder': case 'alt': case 'title':
      return elementsBelow(root, `[${engine}]`).filter((el) => textTest(text)(el.getAttribute(engine) ?? '') && !passesOn(el, engine));
    case 'testid': return elementsBelow(root, '[data-testid]').filter((el) => el.getAttribute('data-testid') === value);
    case 'xpath': return searchXPath(root, value);
    case 'focus': return [focusedElement() ?? []].flat();
  }
  return searchCSS(root, part);
}

/**
 * Whether el is a component that hands an attribute on to an element in its shadow root, which is then the match.
 * @param {Element} el
 * @param {string} name
 */
const passesOn = (el, name) => !!rules.pierceShadows && !!el.shadowRoot &&
  deepElements(el.shadowRoot).some((inner) => inner.getAttribute(name) === el.getAttribute(name));
