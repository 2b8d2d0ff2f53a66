// Writes what statesave.js read into the origin's storage.
async (api, data) => {
  const bytes = base64 => Uint8Array.from(atob(base64), char => char.charCodeAt(0));
  const decode = async (encoded, seen = []) => {
    if (!Array.isArray(encoded)) return encoded;
    const [type, a, b, c, d] = encoded;
    switch (type) {
      case 'undefined': return undefined;
      case 'bigint': return BigInt(a);
      case 'number': return Number(a);
      case 'seen': return seen[a];
    }
    const number = seen.push(null) - 1;
    const keep = value => (seen[number] = value);
    const fill = async (target, width, add) => {
      keep(target);
      const parts = [];
      for (const part of a) parts.push(await decode(part, seen));
      for (let i = 0; i < parts.length; i += width) add(target, parts[i], parts[i + 1]);
      return target;
    };
    const define = (target, key, value) => Object.defineProperty(target, key, {value, enumerable: true, writable: true, configurable: true});
    switch (type) {
      case 'Object': return fill({}, 2, define);
      case 'Array': return fill(new Array(b), 2, define);
      case 'Map': return fill(new Map(), 2, (map, key, value) => map.set(key, value));
      case 'Set': return fill(new Set(), 1, (set, value) => set.add(value));
      case 'Date': return keep(new Date(Number(a)));
      case 'RegExp': return keep(new RegExp(a, b));
      case 'boxed': return keep(Object(await decode(a)));
      case 'Error': return keep(Object.assign(new (globalThis[a] ?? Error)(b), {stack: c}));
      case 'ArrayBuffer': return keep(bytes(a).buffer);
      case 'view': return keep(new globalThis[a](await decode(b, seen), c, d));
      case 'Blob': return keep(new Blob([bytes(a)], {type: b}));
      case 'File': return keep(new File([bytes(a)], c, {type: b, lastModified: d}));
      case 'CryptoKey': return keep(await crypto.subtle.importKey('jwk', a, await decode(b), true, c));
    }
  };
  const done = request => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.onblocked = () => reject(new Error('another tab holds one of the databases open'));
  });

  const {local, databases} = JSON.parse(data);
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const {name, version, stores} of databases) {
    for (const store of stores) store.records = await Promise.all(store.records.map(record => decode(record)));
    await done(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const {name, keyPath, autoIncrement, indexes, records} of stores) {
        const store = opening.result.createObjectStore(name, {keyPath, autoIncrement});
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of records) store.put(value, keyPath === null ? key : undefined);
      }
    };
    (await done(opening)).close();
  }
}
