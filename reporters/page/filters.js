// The filters: which rows are shown, in what order, and how many each choice would show.

import {all, one, onPress} from './dom.js';
import {rows} from './rows.js';

/** @typedef {import('./rows.js').Row} Row */

const form = one(HTMLFormElement, '#filters');
const chips = all(HTMLButtonElement, '.chips button');
const searchBox = one(HTMLInputElement, '#search');
const tagMenu = one(HTMLSelectElement, '#tag');
const folderMenu = one(HTMLSelectElement, '#folder');
const sortMenu = one(HTMLSelectElement, '#sort');
const menus = [tagMenu, folderMenu, sortMenu];

let chosenStatus = '';
let appliedSort = '';

/** Returns the filters that are set, as the address holds them. */
export function currentFilters() {
  const filters = [['status', chosenStatus], ['q', searchBox.value], ...menus.map((menu) => [menu.id, menu.value])];
  return new URLSearchParams(filters.filter(([, value]) => value));
}

/**
 * Sets every filter. A value that this report does not offer counts as none.
 * @param {URLSearchParams} filters
 */
export function setFilters(filters) {
  chosenStatus = chips.find((chip) => chip.value === filters.get('status'))?.value ?? '';
  searchBox.value = filters.get('q') ?? '';
  for (const menu of menus) {
    menu.value = filters.get(menu.id) ?? '';
    if (menu.selectedIndex < 0) menu.value = '';
  }
  applyFilters();
}

/** Shows every row, and keeps their order. */
export function clearFilters() {
  setFilters(new URLSearchParams({sort: sortMenu.value}));
}

/**
 * Shows the filters and makes them work.
 * @param {(typing: boolean) => void} changed is called after the reader has changed one.
 */
export function startFilters(changed) {
  onPress('.chips button', (chip) => {
    chosenStatus = chip.value;
    applyFilters();
    changed(false);
  });
  onPress('#clear', () => {
    clearFilters();
    changed(false);
    chips[0].focus();
  });
  form.addEventListener('input', ({target}) => {
    applyFilters();
    changed(target === searchBox);
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  form.hidden = false;
}

function applyFilters() {
  const words = searchBox.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = rows.filter((row) => words.every((word) => row.text.includes(word)));
  /** @param {Row} row */
  const hasStatus = (row) => !chosenStatus || row.statuses.includes(chosenStatus);
  /** @param {Row} row */
  const hasTag = (row) => !tagMenu.value || row.tags.includes(tagMenu.value);
  /** @param {Row} row */
  const inFolder = (row) => !folderMenu.value || row.folders.includes(folderMenu.value);

  // A choice counts the rows that it would show, with the other filters as they are.
  countChips(found.filter(hasTag).filter(inFolder));
  countOptions(tagMenu, found.filter(hasStatus).filter(inFolder).flatMap((row) => row.tags));
  countOptions(folderMenu, found.filter(hasStatus).filter(hasTag).flatMap((row) => row.folders));

  const shown = new Set(found.filter(hasStatus).filter(hasTag).filter(inFolder));
  for (const row of rows) row.element.hidden = !shown.has(row);
  one(HTMLElement, '#shown').textContent = `${shown.size} of ${rows.length} shown`;
  one(HTMLElement, '#nothing').hidden = shown.size > 0 || rows.length === 0;
  sortRows();
}

/** @param {Row[]} candidates */
function countChips(candidates) {
  for (const chip of chips) {
    const counted = candidates.filter((row) => !chip.value || row.statuses.includes(chip.value));
    one(HTMLElement, 'b', chip).textContent = String(counted.length);
    chip.setAttribute('aria-pressed', String(chip.value === chosenStatus));
  }
}

/**
 * @param {HTMLSelectElement} menu
 * @param {string[]} values has a value once for each row with it.
 */
function countOptions(menu, values) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const option of menu.options) {
    if (option.value) option.text = option.text.replace(/\(\d+\)$/, `(${counts.get(option.value) ?? 0})`);
  }
}

function sortRows() {
  if (sortMenu.value === appliedSort) return;
  appliedSort = sortMenu.value;
  const sorted = [...rows];
  if (appliedSort === 'duration') sorted.sort((a, b) => b.ms - a.ms);
  if (appliedSort === 'name') sorted.sort((a, b) => a.path.localeCompare(b.path, 'en', {numeric: true}));
  const list = one(HTMLElement, '#sequences');
  for (const row of sorted) list.append(row.element);
}
