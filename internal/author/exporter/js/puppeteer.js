// Opens a page in a context of its own.
async function openPage(browser, { device, viewport, locale, timezone, colorScheme }) {
  const page = await (await browser.createBrowserContext()).newPage();
  const known = device && (await import('puppeteer')).KnownDevices[device];
  if (device && !known) throw new Error(`Puppeteer knows no device named ${device}`);
  await page.setViewport({ ...known?.viewport, ...viewport });
  await page.emulateTimezone(timezone);
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: colorScheme }]);
  const session = await devtools(page);
  await session.send('Emulation.setFocusEmulationEnabled', { enabled: true }); // or it stops painting behind a popup
  await session.send('Emulation.setLocaleOverride', { locale });
  await session.send('Emulation.setUserAgentOverride', { userAgent: known?.userAgent ?? await browser.userAgent(), acceptLanguage: locale });
  return page;
}

// Stands for the matches of a selector. Each part is searched within the matches of the one before.
function locate(page, ...parts) {
  const resolve = async () => {
    let frame = page.mainFrame();
    let scopes;
    for (const part of parts) {
      const owner = scopes && (await scopes.evaluateHandle((all) => (all[0]?.matches('iframe, frame') ? all[0] : null))).asElement();
      if (owner) [frame, scopes] = [await owner.contentFrame(), undefined];
      const query = await frame.evaluateHandle(`(${Array.isArray(part) ? queryList : queryPart})`);
      scopes = await frame.evaluateHandle((query, part, scopes) =>
        [...new Set((scopes ?? [document]).flatMap((scope) => query(scope, part)))], query, part, scopes);
    }
    return scopes;
  };
  return {
    resolve,
    evaluateAll: async (read, argument) => (await resolve()).evaluate(read, argument),
    toString: () => parts.map((part) => JSON.stringify(part)).join(' >> '),
  };
}

// Waits until the first visible match can take an action.
function target(matches, { timeout = 5000, ...needs } = {}) {
  return eventually(timeout, async () => (await matches.resolve()).evaluateHandle(async (all, { hidden, disabled, pointer }, name) => {
    const isVisible = (e) => {
      const { width, height } = e.getBoundingClientRect();
      return width > 0 && height > 0 && e.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    };
    const e = all.find(isVisible) ?? (hidden && all[0]);
    if (!e) throw new Error(`${name} has no ${hidden ? '' : 'visible '}match`);
    if (!disabled && e.matches(':disabled, [aria-disabled="true"]')) throw new Error(`${name} is disabled`);
    if (!pointer) return e;
    e.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    const boxInNextFrame = () => new Promise(requestAnimationFrame).then(() => e.getBoundingClientRect());
    const [before, box] = [await boxInNextFrame(), await boxInNextFrame()];
    if (JSON.stringify(before) !== JSON.stringify(box)) throw new Error(`${name} is moving`);
    const top = e.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (!e.contains(top)) throw new Error(`${name} is covered by ${top?.cloneNode().outerHTML}`);
    return e;
  }, needs, String(matches)));
}

// Sets a file input, or answers the chooser that the element opens.
async function upload(page, element, files) {
  const { access } = await import('node:fs/promises');
  await Promise.all(files.map((file) => access(file)));
  if (await element.evaluate((e) => e.type === 'file')) return element.uploadFile(...files);
  const [chooser] = await Promise.all([page.waitForFileChooser({ timeout: 5000 }), element.click()]);
  await chooser.accept(files);
}

function handleOf(element) {
  return element;
}

// Reports the start of a download, and keeps no file.
async function onDownload(page, listener) {
  const session = await page.browser().target().createCDPSession();
  session.once('Browser.downloadWillBegin', listener);
  await session.send('Browser.setDownloadBehavior', { behavior: 'deny', eventsEnabled: true, browserContextId: page.browserContext().id });
}

function devtools(page) {
  return page.createCDPSession();
}
