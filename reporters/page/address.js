// Keeps the page and its address in step: #shop/checkout.json?status=failed&q=pay
//
// The address names the row that was opened last. Its entry in the history
// lists the others that are open, so that Back and a reload bring them back too.

import {one} from './dom.js';
import {clearFilters, currentFilters, setFilters, startFilters} from './filters.js';
import {rowNamed, rowOfTest, rows} from './rows.js';

/** The open rows, in the order that they were opened. */
let opened = rows.filter((row) => row.element.open);
/** Whether the last change was to the search, whose keystrokes share one entry in the history. */
let wasTyping = false;

export function startAddress() {
  history.scrollRestoration = 'manual';
  startFilters(recordChange);
  for (const row of rows) {
    row.element.addEventListener('toggle', () => {
      if (row.element.open === opened.includes(row)) return; // followAddress did it
      opened = row.element.open ? [...opened, row] : opened.filter((other) => other !== row);
      recordChange(false);
    });
  }
  addEventListener('popstate', followAddress);
  if (location.hash) {
    followAddress();
  } else {
    history.replaceState(historyEntry(), '');
  }
}

function historyEntry() {
  return {opened: opened.map((row) => row.link)};
}

function currentAddress() {
  const row = opened.findLast((row) => !row.element.hidden);
  const name = encodeURIComponent(row?.link ?? '').replaceAll('%2F', '/');
  const filters = currentFilters().toString().replaceAll('%2F', '/');
  const fragment = filters ? `${name}?${filters}` : name;
  return location.href.split('#')[0] + (fragment && '#' + fragment);
}

/** @param {boolean} typing */
function recordChange(typing) {
  const address = currentAddress();
  if (address === location.href || (typing && wasTyping)) {
    history.replaceState(historyEntry(), '', address);
  } else {
    history.pushState(historyEntry(), '', address);
  }
  wasTyping = typing;
  one(HTMLElement, '#unknown').hidden = true;
}

function followAddress() {
  const {name, row, filters} = parseFragment(location.hash.slice(1));
  setFilters(filters);
  if (row?.element.hidden) clearFilters();

  /** @type {string[]} */
  const remembered = history.state?.opened ?? [];
  opened = remembered.flatMap((link) => rows.filter((other) => other.link === link && other !== row));
  if (row) opened.push(row);
  for (const other of rows) other.element.open = opened.includes(other);
  wasTyping = false;

  const unknown = name !== '' && !row;
  one(HTMLElement, '#unknown code').textContent = name;
  one(HTMLElement, '#unknown').hidden = !unknown;
  if (unknown) {
    scrollTo(0, 0);
    return;
  }
  history.replaceState(historyEntry(), '', currentAddress());
  if (row) {
    one(HTMLElement, 'summary', row.element).focus({preventScroll: true});
    row.element.scrollIntoView();
  }
}

/** @param {string} fragment */
function parseFragment(fragment) {
  // A name that someone typed may hold a question mark of its own.
  const whole = linkedRow(fragment);
  const mark = whole ? -1 : fragment.lastIndexOf('?');
  if (mark < 0) return {name: percentDecoded(fragment), row: whole, filters: new URLSearchParams()};
  const name = fragment.slice(0, mark);
  return {name: percentDecoded(name), row: linkedRow(name), filters: new URLSearchParams(fragment.slice(mark))};
}

/** @param {string} encoded a name, or a position such as sequences/cart.json:12 */
function linkedRow(encoded) {
  const name = percentDecoded(encoded);
  return rowNamed(name) ?? rowNamed(encoded) ?? rowNamed(name.replace(/:\d+$/, '')) ?? rowOfTest(name);
}

/**
 * Unlike decodeURIComponent, this lets a stray percent sign stand.
 * @param {string} text
 */
function percentDecoded(text) {
  return new URLSearchParams('text=' + text.replace(/[+&]/g, encodeURIComponent)).get('text') ?? '';
}
