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
 * Is {@link wrap} for the construction of a global class, which stays the constructor of its instances.
 * @param {string} name
 * @param {(target: any, args: any[], newTarget: Function) => object} construct
 */
export function wrapClass(name, construct) {
  const target = Reflect.get(window, name);
  if (target) Reflect.set(window, name, target.prototype.constructor = new Proxy(target, {construct}));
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

/**
 * Calls after with the arguments of each call of these methods, once that has returned.
 * @param {object} owner
 * @param {string[]} methods
 * @param {(args: any[]) => unknown} after
 */
export function afterCalls(owner, methods, after) {
  for (const name of methods) {
    wrap(owner, name, (call, self, args) => {
      const result = Reflect.apply(call, self, args);
      after(args);
      return result;
    });
  }
}

/** @type {(() => void)[]} */
const listenerSetups = [];

/**
 * Calls listenOnWindow now and whenever the document is opened anew, as by a late write, which removes the window's listeners.
 * @param {() => void} listenOnWindow
 */
export function keepListening(listenOnWindow) {
  if (!listenerSetups.length) afterCalls(Document.prototype, ['open', 'write', 'writeln'], () => listenerSetups.forEach((setUp) => setUp()));
  listenerSetups.push(listenOnWindow);
  listenOnWindow();
}
