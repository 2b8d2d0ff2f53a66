// Replaces a field's text, or adds to it, key by key, and checks what the field then holds.
async function typeInto(page, field, text, { append = false, delay = 0 } = {}) {
  const read = () => field.evaluate((e) => (e.isContentEditable ? e.innerText.trim() : e.value));
  const type = await eventually(5000, () => field.evaluate((e) => {
    if (e.matches(':disabled, [aria-disabled="true"], [readonly]')) throw new Error('the field is disabled or read-only');
    return e.type ?? '';
  }));
  if (type.startsWith('select')) return choose(field, [text]);
  field = await handleOf(field); // typing may change what the selector matches
  await field.focus();
  if (/^(date|time|month|week|color|range)/.test(type)) {
    await field.evaluate((e, value) => {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(e, value);
      for (const event of ['input', 'change']) e.dispatchEvent(new Event(event, { bubbles: true }));
    }, text);
  } else {
    await field.evaluate((e) => (e.isContentEditable ? getSelection().selectAllChildren(e) : e.select()));
    if (await read()) await page.keyboard.press(append ? 'ArrowRight' : 'Delete');
    await page.keyboard.type(text, { delay });
  }
  const value = await read();
  if (append ? !value.endsWith(text) : value !== text) throw new Error('the field does not hold the text that was typed');
}

// Picks the options of a <select> by value, else by label.
async function choose(list, wanted) {
  await eventually(5000, () => list.evaluate((e, wanted) => {
    const all = [...e.options];
    const picked = wanted.map((w) => all.find((o) => o.value === w) ?? all.find((o) => o.label === w));
    if (picked.includes(undefined)) throw new Error(`an option is missing; there are: ${all.map((o) => o.label).join(', ')}`);
    if (e.matches(':disabled') || picked.some((o) => o.disabled)) throw new Error('the list or the option is disabled');
    if (picked.length > 1 && !e.multiple) throw new Error('the list takes one option');
    e.selectedIndex = -1;
    picked.forEach((o) => { o.selected = true; });
    for (const event of ['input', 'change']) e.dispatchEvent(new Event(event, { bubbles: true }));
  }, wanted));
}

// Clicks a box, or the label of a hidden one, if its state differs.
async function setChecked(box, wanted) {
  const element = await handleOf(box);
  const isSet = () => element.evaluate((e, wanted) => {
    const control = e.control ?? e;
    return (control.checked ?? control.getAttribute('aria-checked') === 'true') === wanted;
  }, wanted);
  if (await isSet()) return;
  const clickable = await element.evaluateHandle((e) =>
    (e.offsetWidth > 1 && e.checkVisibility({ opacityProperty: true, visibilityProperty: true }) ? e : e.labels?.[0] ?? e));
  await clickable.asElement().click();
  await eventually(5000, async () => {
    if (!(await isSet())) throw new Error(`the click did not ${wanted ? 'check' : 'uncheck'} the box`);
  });
}

// Focuses an element, and fails if it does not take focus.
async function focusOn(element) {
  await eventually(5000, () => element.evaluate((e) => {
    e.focus();
    if (e.getRootNode().activeElement !== e) throw new Error('the element does not take focus');
  }));
}

// Holds keys down during an action.
async function holding(page, keys, action) {
  for (const key of keys) await page.keyboard.down(key);
  try {
    await action();
  } finally {
    for (const key of keys) await page.keyboard.up(key);
  }
}

// Moves the focus on.
async function pressTab(page, count) {
  for (let i = 0; i < count; i++) await page.keyboard.press('Tab');
}
