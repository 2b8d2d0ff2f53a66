// Runs before any script of a sequence's first document.

/**
 * Writes items into localStorage, and tells Go, unless the document is of another origin.
 * @param {string} wanted the origin
 * @param {string[]} copies each is JSON text, as js/statesave.js makes it
 */
export function seed(wanted, copies) {
  if (window !== top || origin !== wanted) return;
  try {
    for (const copy of copies) {
      for (const [key, value] of JSON.parse(copy).local) localStorage.setItem(key, value);
    }
    console.debug('\0seqtest:seeded null');
  } catch { /* Go then writes them another way, which gives the error */ }
}
