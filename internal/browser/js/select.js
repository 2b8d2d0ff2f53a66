// Finds the options that are wanted and, if asked, picks them. It returns what is wrong, or ''.
(api, select, {values, byValue}, pick) => {
  if (select.localName !== 'select') api.fail(`${api.preview(select)} is not a <select>`);
  if (!select.multiple && values.length !== 1) api.fail(`${api.preview(select)} takes one option, not ${values.length}`);
  if (!select.isConnected) api.fail('stale');
  let options;
  try {
    options = values.map((value) => api.findOption(select, value, byValue));
  } catch (error) {
    return error.message;
  }
  if (pick) {
    select.selectedIndex = -1;
    for (const option of options) option.selected = true;
    api.announce(select);
  }
  return '';
}
