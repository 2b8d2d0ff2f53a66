// The rule set by which the page is read. Go sends it with every call.

/**
 * The fields of rules.Page in Go, which says what each does.
 * @typedef {object} Rules
 * @property {boolean} [pierceShadows]
 * @property {boolean} [rolesSkipHidden]
 * @property {boolean} [shownText]
 * @property {boolean} [oneMatch]
 * @property {boolean} [visibleInContext]
 * @property {boolean} [checksKeepScroll]
 * @property {boolean} [regexes]
 * @property {boolean} [fieldsMayFormat]
 */

/** @type {Rules} */
export let rules = {};

/** @param {Rules} chosen */
export function followRules(chosen) {
  rules = chosen;
}
