// Returns the origin's localStorage and IndexedDB as JSON text for staterestore.js, and what it had to leave out.
// A value that JSON cannot hold becomes [type, ...parts]. Objects are numbered as they are met, to keep shared ones shared.
async (api, origin) => {
  if (location.origin !== origin) return null;
  const done = request => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const base64 = buffer => {
    const bytes = new Uint8Array(buffer);
    let text = '';
    for (let i = 0; i < bytes.length; i += 8192) text += String.fromCharCode(...bytes.subarray(i, i + 8192));
    return btoa(text);
  };
  const encode = async (value, seen = new Map()) => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', String(value)];
    if (Object.is(value, -0)) return ['number', '-0'];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
    if (value === null || typeof value !== 'object') return value;
    if (seen.has(value)) return ['seen', seen.get(value)];
    seen.set(value, seen.size);
    const each = async values => {
      const encoded = [];
      for (const item of values) encoded.push(await encode(item, seen));
      return encoded;
    };
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (ArrayBuffer.isView(value)) return ['view', type, await encode(value.buffer, seen), value.byteOffset, value.length ?? value.byteLength];
    switch (type) {
      case 'Object': return [type, await each(Object.entries(value).flat())];
      case 'Array': return [type, await each(Object.entries(value).flat()), value.length];
      case 'Map': return [type, await each([...value].flat())];
      case 'Set': return [type, await each(value)];
      case 'Date': return [type, String(value.getTime())];
      case 'RegExp': return [type, value.source, value.flags];
      case 'Boolean': case 'Number': case 'String': case 'BigInt': return ['boxed', await encode(value.valueOf())];
      case 'Error': return [type, value.name, value.message, value.stack];
      case 'ArrayBuffer': return [type, base64(value)];
      case 'Blob': case 'File': return [type, base64(await value.arrayBuffer()), value.type, value.name, value.lastModified];
      case 'CryptoKey':
        if (!value.extractable) throw new Error('a CryptoKey that is not extractable');
        return [type, await crypto.subtle.exportKey('jwk', value), await encode(value.algorithm), value.usages];
    }
    throw new Error(`a ${type}`);
  };

  const lost = new Set();
  const saveStore = async (db, name) => {
    const store = db.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map(n => store.index(n))
      .map(({name, keyPath, unique, multiEntry}) => ({name, keyPath, unique, multiEntry}));
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    const records = [];
    for (const [i, key] of keys.entries()) {
      try {
        records.push(await encode([key, values[i]]));
      } catch (error) {
        lost.add(`the records of IndexedDB ${db.name}/${name} at ${origin} that hold ${error.message}`);
      }
    }
    return {name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records};
  };
  const databases = [];
  for (const {name} of await indexedDB.databases()) {
    const db = await done(indexedDB.open(name));
    try {
      const stores = await Promise.all([...db.objectStoreNames].map(store => saveStore(db, store)));
      databases.push({name, version: db.version, stores});
    } finally {
      db.close();
    }
  }
  const local = Array.from({length: localStorage.length}, (_, i) => localStorage.key(i)).map(key => [key, localStorage.getItem(key)]);
  return {data: local.length + databases.length ? JSON.stringify({local, databases}) : '', lost: [...lost]};
}
