// Reports the Authorization values that scripts send, so that they can be masked.

const reported = new Set();
function reportCredential(authorization) {
  if (!authorization || reported.has(authorization)) return;
  reported.add(authorization);
  signal('credentials', {headers: {authorization}});
}

wrap(window, 'fetch', (fetch, self, args) => {
  const promise = Reflect.apply(fetch, self, args);
  try {
    const headers = args[1]?.headers ?? args[0]?.headers;
    if (headers) reportCredential(new Headers(headers).get('authorization'));
  } catch { /* fetch rejects it too */ }
  return promise;
});
wrap(XMLHttpRequest.prototype, 'setRequestHeader', (set, xhr, args) => {
  Reflect.apply(set, xhr, args);
  if (String(args[0]).toLowerCase() === 'authorization') reportCredential(String(args[1]));
});
