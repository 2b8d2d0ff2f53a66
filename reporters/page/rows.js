// The rows of the report, one for each sequence, and the names that lead to them.

import {all} from './dom.js';

export class Row {
  /** @type {string | undefined} */
  #text;

  /** @param {HTMLDetailsElement} element */
  constructor(element) {
    const {link, path = '', name, file, test, standing, verdict, tags, ms} = element.dataset;
    this.element = element;
    /** The name that no other row has. */
    this.link = link ?? path;
    this.path = path;
    this.test = test ?? '';
    this.ms = Number(ms);

    const shown = path.replace(/\.json$/, '');
    /** Its names, from the most exact to the least. */
    this.names = [this.link, shown, test, file, name, shown.split('/').pop(), path.split('/').pop()];

    // The values of each filter that let the row through.
    this.statuses = standing === 'failed' && verdict === 'error' ? ['failed', 'error'] : [standing ?? ''];
    this.tags = tags ? [...new Set(tags.split(' '))] : ['no tags'];
    this.folders = Array.from(path.matchAll(/\//g), (slash) => path.slice(0, slash.index + 1));
  }

  /** What a search looks through. Files and ordinary events are left out, since they would match almost any word. */
  get text() {
    if (this.#text === undefined) {
      const searched = '.name, .tag, .failure, .notice, .what, .trial, .event.error, .event.warning';
      const parts = all(Element, searched, this.element).map((part) => part.textContent);
      this.#text = [this.path, ...parts].join('\n').toLowerCase();
    }
    return this.#text;
  }
}

/** In the order that they were written: those that need attention first. */
export const rows = all(HTMLDetailsElement, '.sequence').map((element) => new Row(element));

/**
 * Finds a row by any of its names. Of rows that share a name, the first wins.
 * @param {string} name
 * @returns {Row | undefined}
 */
export function rowNamed(name) {
  if (!name) return undefined;
  const named = rows.filter((row) => row.names.includes(name));
  named.sort((a, b) => a.names.indexOf(name) - b.names.indexOf(name));
  return named[0];
}

/**
 * Finds a row by the full name of its subtest, such as TestApp/shop/checkout.
 * The results do not say which test ran them, so any will do.
 * @param {string} name
 * @returns {Row | undefined}
 */
export function rowOfTest(name) {
  if (!name.startsWith('Test')) return undefined;
  const ending = rows.filter((row) => name.endsWith('/' + row.test));
  ending.sort((a, b) => b.test.length - a.test.length);
  return ending[0];
}
