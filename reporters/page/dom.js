// Typed ways to find the parts of the page.

/**
 * Returns the first element that matches, which must be there.
 * @template {Element} T
 * @param {new () => T} type
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function one(type, selector, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the report has no ${selector}`);
  return found;
}

/**
 * @template {Element} T
 * @param {new () => T} type
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function all(type, selector, root = document) {
  return [...root.querySelectorAll(selector)].flatMap((found) => (found instanceof type ? [found] : []));
}

/**
 * Calls a function whenever a button that matches is pressed.
 * @param {string} selector
 * @param {(button: HTMLButtonElement) => void} pressed
 */
export function onPress(selector, pressed) {
  document.addEventListener('click', ({target}) => {
    const button = target instanceof Element && target.closest(selector);
    if (button instanceof HTMLButtonElement) pressed(button);
  });
}
