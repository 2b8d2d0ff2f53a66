// Keeps the cause through what the browser does for a page off its thread: databases, caches, keys and pictures.

import {listen} from './builtins.js';
import {SERVICE_COST, begin, carry, drop, finish, follow, resume} from './cause.js';
import {preceded, wrap} from './wrap.js';

for (const name of ['open', 'deleteDatabase']) {
  wrap(IDBFactory.prototype, name, (open, factory, args) => {
    const request = Reflect.apply(open, factory, args);
    const work = begin(`the database ${args[0]}`, carry(SERVICE_COST));
    if (!work) return request;
    listen(request, 'upgradeneeded', () => resume(work));
    listen(request, 'blocked', () => finish(work)); // another connection may keep it waiting for ever
    for (const type of ['success', 'error']) listen(request, type, () => finish(work));
    return request;
  });
}

wrap(IDBDatabase.prototype, 'transaction', (start, database, args) => {
  const transaction = Reflect.apply(start, database, args);
  const work = begin(`the database ${database.name}`, carry(SERVICE_COST));
  if (!work) return transaction;
  // The events of its requests pass through it.
  for (const type of ['success', 'error']) listen(transaction, type, () => resume(work), true);
  for (const type of ['complete', 'abort']) listen(transaction, type, () => finish(work));
  return transaction;
});

wrap(HTMLCanvasElement.prototype, 'toBlob', (encode, canvas, [callback, ...rest]) => {
  const work = begin('a call of toBlob', carry(SERVICE_COST));
  try {
    Reflect.apply(encode, canvas, [preceded(callback, () => finish(work)), ...rest]);
  } catch (error) {
    drop(work);
    throw error;
  }
});

/** The methods that return a promise which settles without a person's help, by interface. */
const PROMISING_METHODS = {
  SubtleCrypto: ['decrypt', 'deriveBits', 'deriveKey', 'digest', 'encrypt', 'exportKey', 'generateKey', 'importKey', 'sign', 'unwrapKey', 'verify', 'wrapKey'],
  CacheStorage: ['delete', 'has', 'keys', 'match', 'open'],
  Cache: ['add', 'addAll', 'delete', 'keys', 'match', 'matchAll', 'put'],
  CookieStore: ['delete', 'get', 'getAll', 'set'],
  IDBFactory: ['databases'],
  HTMLImageElement: ['decode'],
};

/**
 * Has settling wait for the promises that a method returns.
 * @param {unknown} owner
 * @param {string} name
 */
export function followCalls(owner, name) {
  wrap(owner, name, (call, self, args) => {
    const promise = Reflect.apply(call, self, args);
    const work = begin(`a call of ${name}`, carry(SERVICE_COST));
    return work ? follow(promise, work) : promise;
  });
}

for (const [kind, names] of Object.entries(PROMISING_METHODS)) {
  for (const name of names) followCalls(/** @type {any} */ (window)[kind]?.prototype, name);
}
followCalls(window, 'createImageBitmap');
for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) followCalls(window.WebAssembly, name);
