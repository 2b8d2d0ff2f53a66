// Resolves parsed selectors. Matching never alters the DOM.

const textFits = (text, wanted) => wanted.exact ?
  collapse(text) === collapse(wanted.value) : collapse(text).toLowerCase().includes(collapse(wanted.value).toLowerCase());

const cssOf = (part) => /^\s*[>+~]/.test(part.value) ? ':scope ' + part.value : part.value;

// Refuses a bad selector even where no match would ever bring it into use.
const validate = api.validate = (parts) => {
  const fragment = document.createDocumentFragment();
  const check = (text, test) => {
    try { test(text); } catch { api.fail(`invalid selector: the browser cannot read ${stringify(text)}`); }
  };
  const checkCSS = (css) => check(css, () => fragment.querySelector(css));
  const checkList = (list) => list?.flat().forEach((compound) => {
    checkCSS(compound.css);
    compound.filters?.forEach((filter) => checkList(filter.list));
  });
  for (const part of parts) {
    if (part.engine === 'xpath') check(part.value, () => document.createExpression(part.value));
    else if (part.list) checkList(part.list);
    else if (part.engine === 'css') checkCSS(cssOf(part));
  }
};

function passes(el, filter) {
  if (filter.kind === 'has') return search(el, filter.list, true).length > 0;
  if (filter.list) return filter.list.some((complex) => fits(el, complex, complex.length - 1)) === (filter.kind === 'is');
  const sources = [el.textContent, el.getAttribute('aria-label'), el.getAttribute('title')].map((s) => s?.trim()).filter(Boolean);
  const text = filter.text ?? '';
  return filter.kind === 'text' ? sources.includes(text) : sources.join(' ').toLowerCase().includes(text.toLowerCase());
}

// Whether el matches complex[0..at], and its first compound stands to the anchor as its combinator says.
function fits(el, complex, at, anchor) {
  const {css, filters, combinator} = complex[at];
  if (!el.matches(css) || filters?.some((filter) => !passes(el, filter))) return false;
  if (at === 0 && !anchor) return true;
  const step = combinator === '+' || combinator === '~' ? 'previousElementSibling' : 'parentNode';
  for (let other = el[step]; other; other = other[step]) {
    if (at === 0 ? other === anchor : other.nodeType === 1 && fits(other, complex, at - 1, anchor)) return true;
    if (combinator === '>' || combinator === '+') break;
  }
  return false;
}

function search(root, list, relative) {
  const sideways = list.some(([first]) => first.combinator === '+' || first.combinator === '~');
  const candidates = (sideways && root.parentNode || root).querySelectorAll(list.map((complex) => complex.at(-1).css).join(','));
  return [...candidates].filter((el) => list.some((complex) =>
    fits(el, complex, complex.length - 1, relative || sideways || complex[0].combinator ? root : null)));
}

// The innermost elements below root that have the text.
function searchText(root, wanted) {
  const found = [];
  const visit = (node) => {
    const before = found.length;
    let text = node.nodeType === 1 && isButtonInput(node) ? node.value : '';
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === 3) text += child.data;
      else if (child.nodeType === 1 && !NO_TEXT.has(child.localName)) text += visit(child);
    }
    if (found.length === before && node.nodeType === 1 && textFits(text, wanted)) found.push(node);
    return text;
  };
  visit(root);
  return found;
}

function searchXPath(root, path) {
  const within = root.nodeType === 9 || !path.startsWith('/') ? path : '.' + path;
  let result;
  try {
    if (root.nodeType === 11) return [];
    result = document.evaluate(within, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    api.fail(`invalid selector: ${stringify(path)} does not select elements`);
  }
  const nodes = Array.from({length: result.snapshotLength}, (_, i) => result.snapshotItem(i));
  return [...new Set(nodes.map((node) => node.nodeType === 1 ? node : node.ownerElement ?? node.parentElement).filter(Boolean))];
}

function searchPart(root, part) {
  const all = (css) => [...root.querySelectorAll(css)];
  switch (part.engine) {
    case 'role': return all('*').filter((el) => roleOf(el) === part.value.toLowerCase() && (!part.text || textFits(nameOf(el), part.text)));
    case 'label':
      return all('input, select, textarea, button, meter, output, progress, [aria-label], [aria-labelledby]')
        .filter((el) => labelsOf(el).some((label) => textFits(label, part.text)));
    case 'text': return searchText(root, part.text);
    case 'testid': return all('[data-testid]').filter((el) => el.getAttribute('data-testid') === part.value);
    case 'xpath': return searchXPath(root, part.value);
  }
  return part.list ? search(root, part.list) : all(cssOf(part));
}

const isFrame = (el) => el.localName === 'iframe' || el.localName === 'frame';

// Returns the matches in this document. Iframes in which the search goes on are passed to onFrame.
const query = api.query = (parts, onFrame) => withLabelIndex(() => {
  validate(parts);
  let found = searchPart(document, parts[0]);
  for (let i = 1; i < parts.length; i++) {
    const next = new Set();
    for (const el of found) {
      if (isFrame(el)) { onFrame?.(el, i); continue; }
      for (const root of [el.shadowRoot, el]) if (root) for (const match of searchPart(root, parts[i])) next.add(match);
    }
    found = [...next];
  }
  return found;
});

api.frames = (parts) => {
  const hops = [];
  query(parts, (el, rest) => {
    void el.contentWindow?.length; // a blank frame has no script context until it is touched
    hops.push({id: api.hold(el), rest});
  });
  return hops;
};
