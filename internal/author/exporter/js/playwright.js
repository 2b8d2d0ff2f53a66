// Waits for the first visible match, or if it may be hidden, for any.
function target(matches, { hidden = false, timeout = 5000 } = {}) {
  return eventually(timeout, async () => {
    const all = await matches();
    const shown = all.filter({ visible: true });
    if (await shown.count()) return shown.first();
    if (hidden && await all.count()) return all.first();
    throw new Error(`${all} has no ${hidden ? '' : 'visible '}match`);
  });
}

// Gives the place to search next: a frame's document, or the matches themselves.
async function inside(matches) {
  const isFrame = await matches.evaluateAll((all) => all[0]?.matches('iframe, frame'));
  return isFrame ? matches.first().contentFrame() : matches;
}

// Gives the selector for CSS with text filters. Playwright's own :has-text() and :text() mean something else.
function byText(list) {
  return `seqtest=${JSON.stringify(list)}`;
}

// Another exported file in the same worker may have been first.
async function registerEngine() {
  const engine = `({
    queryAll: (root, list) => (${queryList})(root, JSON.parse(list)),
    query(root, list) { return this.queryAll(root, list)[0]; },
  })`;
  await selectors.register('seqtest', engine).catch((error) => {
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

function handleOf(locator) {
  return locator.elementHandle();
}

function onDownload(page, listener) {
  page.once('download', listener);
}

function devtools(page) {
  return page.context().newCDPSession(page);
}
