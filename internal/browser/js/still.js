// Hides the caret and stops animations, or undoes that. The DOM is not touched.
// An animation with an end is taken to it; one without goes back to its start.
async (api, still) => {
  const state = api.stillness ??= {sheet: new CSSStyleSheet(), roots: new Set(), stopped: new Set()};
  if (!still) {
    for (const root of state.roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((sheet) => sheet !== state.sheet);
    for (const animation of state.stopped) animation.play();
    delete api.stillness;
    return;
  }
  if (!state.roots.size) state.sheet.replaceSync('input, textarea, [contenteditable], [contenteditable] * { caret-color: transparent !important }');
  const roots = [document];
  for (const root of roots) {
    for (const el of root.querySelectorAll('*')) if (el.shadowRoot) roots.push(el.shadowRoot);
    if (!root.adoptedStyleSheets.includes(state.sheet)) root.adoptedStyleSheets.push(state.sheet);
    state.roots.add(root);
  }
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (animation.playState !== 'running' || !animation.playbackRate || !(animation.timeline instanceof DocumentTimeline)) continue;
    if (Number.isFinite(animation.effect.getComputedTiming().endTime)) {
      animation.finish();
    } else {
      animation.cancel();
      state.stopped.add(animation);
    }
  }
  if (document.fonts.status === 'loading') await document.fonts.ready;
}
