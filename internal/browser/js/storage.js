// Reads and writes Web Storage and IndexedDB. No database or store is ever created.
async (api, operation, {area, db, store, key, value, limit}) => {
  const MAX_DEPTH = 50;
  const quoted = (names) => [...names].map((name) => JSON.stringify(name)).join(', ') || 'none';
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

  const encode = (v, above = []) => {
    if (v === undefined) return {__type: 'undefined'};
    if (typeof v === 'bigint') return {__type: 'BigInt', value: String(v)};
    if (typeof v === 'number' && !Number.isFinite(v)) return {__type: 'Number', value: String(v)};
    if (v === null || typeof v !== 'object') return v;
    if (above.includes(v)) return {__type: 'Circular'};
    const __type = Object.prototype.toString.call(v).slice(8, -1), inner = (item) => encode(item, [...above, v]);
    if (above.length >= MAX_DEPTH) return {__type};
    const fields = (...names) => Object.fromEntries(names.filter((name) => v[name] !== undefined).map((name) => [name, inner(v[name])]));
    switch (__type) {
      case 'Array': return Array.from(v, inner);
      case 'Object': return Object.fromEntries(Object.entries(v).map(([name, item]) => [name, inner(item)]));
      case 'Date': return {__type, value: v.toJSON()};
      case 'Map': return {__type, entries: Array.from(v, inner)};
      case 'Set': return {__type, values: Array.from(v, inner)};
      case 'RegExp': case 'Error': case 'String': case 'Number': case 'Boolean': return {__type, value: String(v)};
    }
    return {__type, ...fields('name', 'type', 'size', 'byteLength', 'algorithm', 'extractable', 'usages')};
  };

  const databases = async () => (await indexedDB.databases()).sort((a, b) => a.name < b.name ? -1 : 1);

  // Calls use with the database, or with undefined if there is none.
  const ifDatabase = async (use) => {
    let database;
    if ((await databases()).some(({name}) => name === db)) {
      const opening = indexedDB.open(db);
      opening.onupgradeneeded = () => opening.transaction.abort(); // it was deleted just now
      database = await done(opening).catch((error) => { if (error.name !== 'AbortError') throw error; });
    }
    try {
      return await use(database);
    } finally {
      database?.close();
    }
  };
  const inDatabase = (use) => ifDatabase(async (database) => database ? use(database) :
    api.fail(`there is no database ${quoted([db])}; ${location.origin} has ${quoted((await databases()).map(({name}) => name))}`));

  // Resolves once the transaction has committed.
  const inStore = (mode, use) => inDatabase(async (database) => {
    if (!database.objectStoreNames.contains(store)) {
      api.fail(`database ${quoted([db])} has no store ${quoted([store])}; it has ${quoted(database.objectStoreNames)}`);
    }
    const transaction = database.transaction(store, mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([use(transaction.objectStore(store)), committed]))[0];
  });

  const operations = {
    getItem: () => api.builtins()[area].getItem(key),
    getItems() {
      const items = api.builtins()[area];
      return Object.fromEntries(Array.from({length: items.length}, (_, i) => items.key(i)).sort().map((name) => [name, items.getItem(name)]));
    },
    setItem: () => api.builtins()[area].setItem(key, value),
    removeItem: () => api.builtins()[area].removeItem(key),
    clearItems: () => api.builtins()[area].clear(),

    databases,
    stores: () => inDatabase((database) => Promise.all([...database.objectStoreNames].map(async (name) => {
      const s = database.transaction(name).objectStore(name);
      return {name, keyPath: s.keyPath, autoIncrement: s.autoIncrement, indexes: [...s.indexNames], count: await done(s.count())};
    }))),
    records: () => inStore('readonly', async (s) => {
      const [total, keys, values] = await Promise.all([s.count(key), s.getAllKeys(key, limit), s.getAll(key, limit)].map(done));
      return {total, records: keys.map((k, i) => ({key: encode(k), value: encode(values[i])}))};
    }),
    hasRecord: () => ifDatabase(async (database) => {
      if (!database?.objectStoreNames.contains(store)) return false;
      const count = (only) => done(database.transaction(store).objectStore(store).count(only));
      if (!key) return await count() > 0;
      return await count(key) > 0 || /^-?\d+(\.\d+)?$/.test(key) && await count(Number(key)) > 0;
    }),
    put: () => inStore('readwrite', async (s) => {
      if (s.keyPath !== null && key !== undefined) {
        api.fail(`"key" is not allowed: store ${quoted([store])} takes its keys from the record's ${JSON.stringify(s.keyPath)}`);
      }
      if (s.keyPath === null && !s.autoIncrement && key === undefined) {
        api.fail(`"key" is required: store ${quoted([store])} has no key path and does not number its records`);
      }
      return encode(await done(s.put(JSON.parse(value), key)));
    }),
    delete: () => inStore('readwrite', (s) => done(s.delete(key))),
    async deleteDatabases() {
      for (const {name} of await databases()) {
        const request = indexedDB.deleteDatabase(name);
        const blocked = new Promise((resolve) => { request.onblocked = () => resolve(true); });
        if (await Promise.race([done(request), blocked])) api.fail(`cannot delete database ${quoted([name])}: it is blocked by a page that keeps it open`);
      }
    },
  };

  try {
    return await operations[operation]();
  } catch (error) {
    if (error?.name === 'SecurityError') api.fail(`the page at ${api.clip(location.href, 80)} has no storage; load a page of the app first`);
    if (error instanceof DOMException) api.fail(`the browser refused: ${error.name}: ${error.message}`);
    throw error;
  }
}
