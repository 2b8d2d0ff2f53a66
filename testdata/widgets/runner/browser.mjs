import {existsSync} from 'node:fs';
import {basename, delimiter, resolve} from 'node:path';

const usual = ['chromium-headless-shell', 'chrome-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

function locate(name) {
  const folders = basename(name) === name ? process.env.PATH.split(delimiter) : ['.'];
  return folders.map((folder) => resolve(folder, name)).find(existsSync);
}

// Returns the path of the browser that both tools are given.
export function findBrowser() {
  const names = process.env.SEQTEST_BROWSER ? [process.env.SEQTEST_BROWSER] : usual;
  const path = names.map(locate).find(Boolean);
  if (!path) throw new Error(`found no browser named ${names.join(', ')}; set SEQTEST_BROWSER to its path`);
  return path;
}
