// Sends a request from the page and reads the whole response, up to a limit. Both bodies are in base64.
async (api, {url, method, headers, body, manual}, limit) => {
  let response, asked;
  try {
    asked = new URL(url, document.baseURI).href.split('#')[0];
    body &&= Uint8Array.from(atob(body), (char) => char.charCodeAt(0));
    response = await api.fetch(url, {method, headers, body, redirect: manual ? 'manual' : 'follow'});
  } catch (error) {
    return {asked, failure: `fetch failed in the page at ${location.href} (a network error, CORS or a bad URL): ${error.message}`};
  }
  if (response.type === 'opaqueredirect') return {hidden: true};
  const chunks = [];
  let size = 0, bytes = '';
  try {
    for await (const chunk of response.body ?? []) {
      if ((size += chunk.length) > limit) return {tooLarge: true};
      chunks.push(chunk);
    }
  } catch (error) {
    api.fail(`cannot read the response: ${error.message}`);
  }
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += 8192) bytes += String.fromCharCode.apply(null, chunk.subarray(at, at + 8192));
  }
  const {status, statusText} = response;
  return {asked, url: response.url, status, statusText, headers: [...response.headers], contentType: response.headers.get('content-type'), data: btoa(bytes)};
}
