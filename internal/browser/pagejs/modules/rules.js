// The rule set by which the page is read. Go sends it with every call.

/**
 * The fields of rules.Page in Go, which says what each does.
 * @typedef {object} Rules
 * @property {boolean} [pierceShadows]
 * @property {boolean} [rolesSkipHidden]
 * @property {boolean} [shownText]
 * @property {boolean} [oneMatch]
 * @property {boolean} [visibleInContext]
 * @property {boolean} [controlsStandIn]
 * @property {boolean} [classesMayBeFrames]
 * @property {boolean} [screensBlockKeys]
 * @property {boolean} [checksKeepScroll]
 * @property {boolean} [regexes]
 * @property {boolean} [fieldsMayFormat]
 */

/** @type {Rules} */
export const FIRST_RULES = {};

/** @type {Required<Rules>} */
export const LATEST_RULES = {
  pierceShadows: true, rolesSkipHidden: true, shownText: true, oneMatch: true, visibleInContext: true,
  controlsStandIn: true, classesMayBeFrames: true, screensBlockKeys: true,
  checksKeepScroll: true, regexes: true, fieldsMayFormat: true,
};

export let rules = FIRST_RULES;

/** @param {Rules} chosen */
export function followRules(chosen) {
  rules = chosen;
}

/**
 * Runs read under other rules.
 * @template T
 * @param {Rules} chosen
 * @param {() => T} read
 * @returns {T}
 */
export function underRules(chosen, read) {
  const outer = rules;
  rules = chosen;
  try {
    return read();
  } finally {
    rules = outer;
  }
}
