// Remembers answers for as long as one reading of the page lasts, during which nothing can change.

import {rules} from './rules.js';

/**
 * By rule set, function and key.
 * @type {Map<object, Map<Function, Map<unknown, unknown>>> | null}
 */
let remembered = null;

/**
 * Runs read, which must not change or scroll the page, as one reading.
 * @template T
 * @param {() => T} read
 * @returns {T}
 */
export function reading(read) {
  const outer = remembered;
  remembered ??= new Map();
  try {
    return read();
  } finally {
    remembered = outer;
  }
}

/**
 * Returns compute, made to run once for each key in a reading. A call outside any reading is one of its own.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function memoized(compute) {
  /** @type {(key: K) => V} */
  const recall = (key) => {
    if (!remembered) return reading(() => recall(key));
    let functions = remembered.get(rules);
    if (!functions) remembered.set(rules, functions = new Map());
    let answers = functions.get(compute);
    if (!answers) functions.set(compute, answers = new Map());
    if (!answers.has(key)) answers.set(key, compute(key));
    return /** @type {V} */ (answers.get(key));
  };
  return recall;
}
