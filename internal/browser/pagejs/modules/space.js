// White space in text.

/**
 * Makes one space of each run of white space, and drops it at both ends.
 * @param {string | null | undefined} text
 */
export const collapse = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
