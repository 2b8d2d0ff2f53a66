// Runs in a worker before its own script, and reports the 5xx answers to its
// requests, which the browser logs only for documents.
(() => {
  const {debug} = console;
  const {stringify} = JSON;
  const {apply} = Reflect;

  /** @param {{url: string, status: number}} response */
  function report({url, status}) {
    if (status >= 500) debug('\0seqtest:serverError ' + stringify({url, status}));
  }

  self.fetch = new Proxy(self.fetch, {
    apply: (fetch, owner, args) => apply(fetch, owner, args).then((/** @type {Response} */ response) => {
      report(response);
      return response;
    }),
  });

  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(send, xhr, args) {
      xhr.addEventListener('load', () => report({url: xhr.responseURL, status: xhr.status}), {once: true});
      return apply(send, xhr, args);
    },
  });
})();
