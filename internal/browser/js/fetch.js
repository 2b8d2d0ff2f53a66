// Sends a request from the page and reads the whole response, up to a limit.
async (api, {url, method, headers, body}, limit) => {
  let response;
  try {
    response = await api.fetch(url, {method, headers, body});
  } catch (error) {
    api.fail(`fetch failed in the page at ${location.href} (a network error, CORS or a bad URL): ${error.message}`);
  }
  let decoder = new TextDecoder(), text = '', size = 0;
  try {
    decoder = new TextDecoder(/charset="?([\w-]+)/i.exec(response.headers.get('content-type'))[1]);
  } catch { /* UTF-8, then */ }
  try {
    for await (const chunk of response.body ?? []) {
      if ((size += chunk.length) > limit) return {tooLarge: true};
      text += decoder.decode(chunk, {stream: true});
    }
  } catch (error) {
    api.fail(`cannot read the response: ${error.message}`);
  }
  return {url: response.url, status: response.status, statusText: response.statusText, headers: [...response.headers], body: text + decoder.decode()};
}
