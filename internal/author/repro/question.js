// Shows an issue with two buttons. A real press of one sets window.answer.
(issue) => {
  const add = (parent, tag, text, style = '') => {
    const el = parent.appendChild(document.createElement(tag));
    el.textContent = text;
    el.style.cssText = style;
    return el;
  };
  document.title = `seqtest: is ${issue.type} ${issue.id} fixed?`;
  document.body.style.cssText = 'font: 16px/1.5 system-ui, sans-serif; margin: 24px; max-width: 640px';
  add(document.body, 'h1', `Is ${issue.type} ${issue.id} fixed?`, 'font-size: 22px; margin: 0');
  add(document.body, 'p', issue.title, 'font-weight: 600');
  add(document.body, 'p', issue.body, 'white-space: pre-wrap; max-height: 200px; overflow: auto');
  const label = add(document.body, 'label', 'Comment (optional)');
  const comment = add(label, 'textarea', '', 'display: block; box-sizing: border-box; width: 100%; height: 90px; margin: 4px 0 16px; font: inherit');
  for (const [text, fixed] of [['Fixed', true], ['Not Fixed', false]]) {
    add(document.body, 'button', text, 'font: inherit; padding: 8px 20px; margin-right: 12px').onclick = (event) => {
      if (event.isTrusted) window.answer ??= {fixed, comment: comment.value.trim()};
    };
  }
  comment.focus();
}
