// Reads the text that is drawn, shadow roots included: a line for each block, with # before headings.
(api, {mode, section, search, limit}) => {
  const SKIPPED = new Set(['script', 'style', 'noscript', 'template', 'head', 'textarea', 'select', 'iframe']);
  const PREVIEW = 120, MAX_HEADINGS = 20;

  let blocks = [], text = '';
  const flush = (level) => {
    const line = text && api.collapse(text).replace(/^[| ]+|[| ]+$/g, '');
    if (line) blocks.push({level, line});
    text = '';
  };
  function visit(el, inHeading) {
    if (SKIPPED.has(el.localName)) return;
    if (!api.isLaidOut(el)) return;
    const {display} = getComputedStyle(el);
    const heading = !inHeading && (/^h[1-6]$/.test(el.localName) || el.getAttribute('role') === 'heading');
    const breaks = heading || api.breaksText(el) && display !== 'table-cell';
    const visitNode = (node) => {
      if (node.nodeType === 1) visit(node, inHeading || heading);
      else if (node.nodeType === 3 && api.isShownText(node)) text += node.data;
    };
    if (breaks && !inHeading) flush(0);
    api.childrenOf(el).forEach(visitNode);
    if (heading) flush(Math.min(6, Math.max(1, parseInt(el.getAttribute('aria-level') ?? el.localName[1]) || 2)));
    else if (breaks && inHeading) text += ' ';
    else if (breaks) flush(0);
    else if (display === 'table-cell') text += ' | ';
  }
  if (document.documentElement) api.reading(() => visit(document.documentElement, false));
  flush(0);

  if (mode === 'section') {
    const start = blocks.findIndex(({level, line}) => level && line.toLowerCase() === api.collapse(section).toLowerCase());
    if (start < 0) return {missing: true, headings: blocks.filter(({level}) => level).slice(0, MAX_HEADINGS).map(({line}) => api.clip(line, PREVIEW))};
    const end = blocks.findIndex(({level}, i) => i > start && level && level <= blocks[start].level);
    blocks = blocks.slice(start, end < 0 ? undefined : end);
  }
  const words = blocks.reduce((sum, {line}) => sum + line.split(' ').length, 0);
  if (search) {
    // Each line that has it, under its heading.
    const wanted = api.collapse(search).toLowerCase(), kept = new Set();
    let heading;
    for (const block of blocks) {
      if (block.level) heading = block;
      if (block.line.toLowerCase().includes(wanted)) kept.add(heading ?? block).add(block);
    }
    blocks = [...kept];
  } else if (mode === 'outline') {
    blocks = blocks.filter(({level}, i) => level || i === 0 || blocks[i - 1].level).map(({level, line}) => ({level, line: api.clip(line, PREVIEW)}));
  }
  const whole = blocks.map(({level, line}) => level ? '#'.repeat(level) + ' ' + line : line).join('\n');
  return {title: api.clip(document.title, PREVIEW), words, text: api.clip(whole, limit), truncated: whole.length > limit};
}
