// Each helper returns one step of a sequence, as plain JSON.
const input = (action, params) => ({tool: 'input', params: {action, ...params}});

export const click = (selector, more) => input('click', {selector, ...more});
export const hover = (selector) => input('hover', {selector});
export const fill = (selector, text) => input('fill', {selector, text});
export const type = (selector, text) => input('type', {selector, text});
export const keys = (text) => input('type', {text});
export const press = (key, selector) => input('press', {key, selector});
export const check = (selector) => input('check', {selector});
export const uncheck = (selector) => input('check', {selector, checked: false});
export const select = (selector, value) => input('select', {selector, value});
export const drag = (selector, toSelector) => input('drag', {selector, toSelector});
export const wheel = (deltaY) => input('scroll', {deltaY});
export const navigate = (action) => ({tool: 'navigate', params: {action}});

export const is = (selector, condition) => ({tool: 'assert', params: {selector, condition}});
const compare = (selector, condition, operator, right, more) =>
  ({tool: 'assert', params: {selector, condition, operator, right, ...more}});

export const text = (selector, want) => compare(selector, 'text', 'equals', want);
export const contains = (selector, want) => compare(selector, 'text', 'contains', want);
export const value = (selector, want) => compare(selector, 'value', 'equals', want);
export const count = (selector, want) => compare(selector, 'count', 'equals', want);
export const attribute = (selector, name, want) => compare(selector, 'attribute', 'equals', want, {attribute: name});
export const url = (pattern) => compare(undefined, 'url', 'matches', pattern);
export const title = (want) => compare(undefined, 'title', 'equals', want);

// The cause of a failure that names a status of 500, and not a wait of 500 ms.
export const serverError = /\b500\b(?! ?ms)/;
