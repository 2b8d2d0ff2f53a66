// Returns the document as HTML, with open shadow roots and the fields' live values, and the requests that it remembers.
// It is synchronous, so that it works while the debugger is paused.
(api, limit) => {
  const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
  const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const passwords = [];
  const startTag = (el) => {
    const attributes = new Map([...el.attributes].map(({name, value}) => [name, value]));
    if (api.isPassword(el)) {
      passwords.push(el.value, el.defaultValue);
      attributes.delete('value');
    } else if (el.matches('input[type=checkbox], input[type=radio], option')) {
      const state = el.localName === 'option' ? 'selected' : 'checked';
      if (el[state]) attributes.set(state, ''); else attributes.delete(state);
    } else if (el.localName === 'input' && el.value !== el.defaultValue) {
      attributes.set('value', el.value);
    }
    return `<${el.localName}${[...attributes].map(([name, value]) => ` ${name}="${escape(value).replaceAll('"', '&quot;')}"`).join('')}>`;
  };

  let html = '';
  const todo = [document]; // nodes, and text that is ready
  while (todo.length && html.length <= limit) {
    const node = todo.pop();
    if (typeof node === 'string') html += node;
    else if (node instanceof Text) html += /^(script|style)$/.test(node.parentNode.localName) ? node.data : escape(node.data);
    else if (node instanceof Comment) html += `<!--${node.data}-->`;
    else if (node instanceof DocumentType) html += `<!DOCTYPE ${node.name}>`;
    else {
      if (node instanceof ShadowRoot) {
        html += '<template shadowrootmode="open">';
        todo.push('</template>');
      } else if (node instanceof Element) {
        html += startTag(node);
        if (!VOID.has(node.localName)) todo.push(`</${node.localName}>`);
      }
      if (node instanceof HTMLTextAreaElement) todo.push(escape(node.value));
      else for (let child = (node instanceof HTMLTemplateElement ? node.content : node).lastChild; child; child = child.previousSibling) todo.push(child);
      if (node.shadowRoot) todo.push(node.shadowRoot);
    }
  }

  const requests = api.failedRequests().map((failure) => ({...failure, resourceType: 'fetch', done: true}));
  const known = new Set(requests.map(({url, status}) => `${status ?? 0} ${url}`));
  for (const entry of [...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')]) {
    if (!entry.name.startsWith('http') || known.has(`${entry.responseStatus} ${entry.name}`)) continue;
    requests.push({url: entry.name, status: entry.responseStatus, resourceType: entry.initiatorType, done: true});
  }
  return {url: location.href, html: api.clip(html, limit), passwords, requests};
}
