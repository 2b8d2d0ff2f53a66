// Waits for the first visible match, or if it may be hidden, for any. With single, there must be no other.
function target(matches, { timeout = 5000, ...needs } = {}) {
  return eventually(timeout, async () => {
    const all = await matches();
    const { problem, index, transparent } = await all.evaluateAll(withSight(pickMatch), needs);
    if (problem) throw new Error(`${all} ${problem}`);
    if (!transparent) return all.nth(index);
    await all.nth(index).hover({ force: true });
    throw new Error(`${all} is transparent`);
  });
}

// Leaves out what is inert or behind a modal dialog, which getByRole keeps.
function exposed(matches) {
  return matches.locator(byText([[{ by: 'self', css: '*', filters: [{ exposed: true }] }]]));
}

// Gives the place to search next: a frame's document, or the matches themselves.
async function inside(matches) {
  const isFrame = await matches.evaluateAll((all) => all[0]?.matches('iframe, frame'));
  return isFrame ? matches.first().contentFrame() : matches;
}

// Gives the selector for a part that goes by a text, or CSS with text filters. Playwright's own mean something else.
function byText(part) {
  return `seqtest2=${JSON.stringify({ part, rules: ruleSet() })}`;
}

// Another exported file in the same worker may have been first, so the name changes whenever the engine does.
async function registerEngine() {
  const engine = `({
    queryAll(root, body) {
      const { part, rules } = JSON.parse(body);
      const search = Array.isArray(part) ? ${queryList} : part.text === undefined ? ${queryPart} : ${queryText};
      return search(root, part, (${sight})(rules));
    },
    query(root, body) { return this.queryAll(root, body)[0]; },
  })`;
  await selectors.register('seqtest2', engine).catch((error) => {
    if (!/already/.test(error.message)) throw error;
  });
}

// Sets a file input, or answers the chooser that the element opens.
async function upload(page, element, files) {
  if (await element.evaluate((e) => e.type === 'file')) return element.setInputFiles(files);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), element.click()]);
  await chooser.setFiles(files);
}

// Gives a device's settings, for whichever browser the project runs.
function device(name) {
  if (!devices[name]) throw new Error(`Playwright knows no device named ${name}`);
  const { defaultBrowserType, ...settings } = devices[name];
  return settings;
}

function handleOf(element) {
  return element.elementHandle?.() ?? element;
}

function insertText(page, text) {
  return page.keyboard.insertText(text);
}

function onDownload(page, listener) {
  page.once('download', listener);
}

function devtools(page) {
  return page.context().newCDPSession(page);
}
