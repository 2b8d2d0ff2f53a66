// Returns `this` as JSON text. What JSON cannot hold becomes a description.
function () {
  'use strict';
  const open = new Set();
  const describe = (value, tag) => {
    if (typeof value === 'function') return `function ${value.name || '(anonymous)'}`;
    if (value.nodeType === 1) return value.localName + (value.id ? '#' + value.id : '') + [...value.classList].map((name) => '.' + name).join('');
    if (tag === 'Error' || tag === 'RegExp' || tag === 'DOMException') return String(value);
    const size = value.size ?? value.length;
    return typeof size === 'number' ? `${tag}(${size})` : tag;
  };
  const write = (value) => {
    if (value === undefined || value === null) return 'null';
    if (typeof value === 'number' && !Number.isFinite(value) || typeof value === 'symbol') return JSON.stringify(String(value));
    if (typeof value === 'bigint') return `"${value}n"`;
    if (typeof value !== 'object' && typeof value !== 'function') return JSON.stringify(value);
    if (open.has(value)) return '"[Circular]"';
    if (typeof value.then === 'function') return '"Promise"';
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    open.add(value);
    try {
      if (Array.isArray(value)) return '[' + Array.from(value, write).join() + ']';
      if (tag !== 'Object') return typeof value.toJSON === 'function' ? write(value.toJSON()) : JSON.stringify(describe(value, tag));
      return '{' + Object.entries(value).filter(([, v]) => v !== undefined).map(([k, v]) => JSON.stringify(k) + ':' + write(v)).join() + '}';
    } finally {
      open.delete(value);
    }
  };
  return write(this);
}
