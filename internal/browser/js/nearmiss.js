// Finds the elements that a selector with no match may have meant. suggest is suggest.js.
(api, suggest, parts) => {
  const MAX_ELEMENTS = 5000, CLOSE = 0.6;
  const TOKEN = /(?:\\.|\[(?:"[^"]*"|'[^']*'|[^\]])*\]|\([^)]*\)|[^\s>+~,])+/g;

  // Each simple piece of the selector, as a selector of its own.
  const pieces = parts.filter((part) => part.engine !== 'nth').flatMap((part) => {
    if (part.list) return part.list.flat().map((compound) => ({engine: 'css', value: compound.css, list: [[{...compound, combinator: ''}]]}));
    return part.engine === 'css' ? (part.value.match(TOKEN) ?? []).map((value) => ({engine: 'css', value})) : [part];
  });
  const matchesNothing = (piece) => { try { return !api.query([piece]).length; } catch { return false; } };
  const piece = pieces.find(matchesNothing) ?? pieces.at(-1);

  const fold = (text) => text.slice(0, 200).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
  const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? '');
  let words = [piece.text?.value ?? ''], tag;
  if (piece.engine === 'testid') words = [piece.value];
  if (piece.engine === 'xpath') words = found(piece.value, /"([^"]*)"|'([^']*)'/g);
  if (piece.engine === 'css') {
    tag = piece.value.match(/^[a-z][\w-]*/i)?.[0].toLowerCase();
    words = found(piece.value, /:not\([^)]*\)|[#.]((?:\\.|[\w\P{ASCII}-])+)|=\s*(?:"([^"]*)"|'([^']*)'|([^\]\s]+))/gu)
      .concat(piece.list?.[0][0].filters?.map((filter) => filter.text ?? '') ?? []);
  }
  words = words.map(fold).filter(Boolean);
  const ofKind = (el) => piece.engine === 'role' ? api.roleOf(el) === piece.value : el.localName === tag;

  // From 0 to 1, by edit distance with swaps, or by one holding the other.
  const likeness = (a, b) => {
    const [short, long] = a.length < b.length ? [a, b] : [b, a];
    if (short === long) return 1;
    if (short.length >= 3 && long.includes(short) && short.length * 4 >= long.length) return CLOSE + 0.3 * short.length / long.length;
    if (short.length < long.length * CLOSE) return 0;
    let older, above = Array.from({length: b.length + 1}, (_, j) => j);
    for (let i = 1; i <= a.length; i++) {
      const row = [i];
      for (let j = 1; j <= b.length; j++) {
        row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
        if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
      }
      [older, above] = [above, row];
    }
    return 1 - above[b.length] / long.length;
  };
  const NAMING = /^(id|name|type|for|href|role|title|alt|placeholder|aria-label|data-.*)$/;
  const wordsOf = (el) => [
    ...el.classList, ...[...el.attributes].filter(({name}) => NAMING.test(name)).map(({value}) => value),
    ...[...el.childNodes].slice(0, 20).filter((node) => node.nodeType === 3).map((node) => node.data),
    ...el.matches('input, select, textarea') ? api.labelsOf(el) : [],
    ...ofKind(el) || el.matches('a, button, summary') ? [api.nameOf(el), el.textContent, ...[...el.children].slice(0, 20).map((child) => child.textContent)] : [],
  ].map(fold).filter(Boolean);
  const score = (el) => {
    if (!words.length) return ofKind(el) ? 1 : tag?.includes('-') ? likeness(tag, el.localName) : 0;
    const has = wordsOf(el), best = words.map((word) => Math.max(0, ...has.map((other) => likeness(word, other))));
    const mean = best.reduce((a, b) => a + b) / best.length;
    return Math.max(...best) < CLOSE || mean < 0.5 ? 0 : CLOSE / 2 + mean + (ofKind(el) ? 0.25 : 0);
  };

  const elements = [];
  for (const roots = [document.body ?? document]; roots.length && elements.length < MAX_ELEMENTS;) {
    for (const el of roots.shift().querySelectorAll(':not(script, style, template, noscript)')) {
      if (elements.push(el) > MAX_ELEMENTS) break;
      if (el.shadowRoot) roots.push(el.shadowRoot);
    }
  }
  const memo = {};
  const describe = (el) => ({
    selector: suggest(api, el, {memo}), preview: api.preview(el),
    source: [el.textContent.slice(0, 20000), ...[...el.attributes].map(({value}) => value)].join('\n'),
  });
  const ranked = elements.map((el) => ({el, score: score(el)})).filter(({score}) => score >= CLOSE)
    .map(({el, score}) => ({el, score: score + (api.visible(el) ? 0.05 : 0)})).sort((a, b) => b.score - a.score);
  const near = [];
  for (const {el} of ranked) {
    if (!near.some((other) => api.within(el, other) || api.within(other, el)) && near.push(el) === 6) break;
  }
  const hidesMatch = (el) => el.matches('iframe, frame') ||
    el.shadowRoot && (parts[0].engine !== 'css' || parts[0].list || el.shadowRoot.querySelector(parts[0].value));
  return {
    hidden: api.hiddenMatch(parts), near: near.map(describe), containers: elements.filter(hidesMatch).slice(0, 8).map(describe),
    bare: (document.body?.innerText ?? '').trim().length < 40 &&
      !elements.some((el) => el.matches('a[href], button, input, select, textarea, [role], [contenteditable]') && api.visible(el)),
    status: performance.getEntriesByType('navigation')[0]?.responseStatus,
  };
}
