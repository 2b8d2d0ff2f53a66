// Stands between the page and the browser's functions, leaving their names, lengths and source text as they look.

/** @typedef {(call: Function, self: any, args: any[]) => any} Wrapper */

/**
 * Has apply make the calls of a method, if this browser has it.
 * @param {any} owner
 * @param {PropertyKey} name
 * @param {Wrapper} apply
 */
export function wrap(owner, name, apply) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply});
}

/**
 * Is {@link wrap} for the getter of a property.
 * @param {object} owner
 * @param {string} name
 * @param {Wrapper} apply
 */
export function wrapGetter(owner, name, apply) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  if (property?.get) Object.defineProperty(owner, name, {...property, get: /** @type {() => unknown} */ (new Proxy(property.get, {apply}))});
}

/**
 * Returns callback, made to call first before it. What is not a function is left for the browser to refuse.
 * @param {any} callback
 * @param {() => void} first
 */
export function preceded(callback, first) {
  if (typeof callback !== 'function') return callback;
  return /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
    first();
    return Reflect.apply(callback, this, args);
  };
}
