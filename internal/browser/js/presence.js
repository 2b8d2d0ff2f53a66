// Whether localStorage has a key, or an IndexedDB store a record. Nothing is created by looking.
async (api, {db, store, key}) => {
  if (!db) return localStorage.getItem(key) !== null;
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  if (!(await indexedDB.databases()).some(({name}) => name === db)) return false;
  const opening = indexedDB.open(db);
  opening.onupgradeneeded = () => opening.transaction.abort(); // it was deleted just now
  const database = await done(opening).catch((error) => { if (error.name !== 'AbortError') throw error; });
  try {
    if (!database?.objectStoreNames.contains(store)) return false;
    const count = (only) => done(database.transaction(store).objectStore(store).count(only));
    if (!key) return await count() > 0;
    return await count(key) > 0 || /^-?\d+(\.\d+)?$/.test(key) && await count(Number(key)) > 0;
  } finally {
    database?.close();
  }
}
