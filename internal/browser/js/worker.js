// Runs in a worker before its own script, and reports the 5xx answers to its
// requests, which the browser logs only for documents. It also reports what doubt.js does.
(() => {
  const {debug} = console;
  const {stringify} = JSON;
  const {apply} = Reflect;

  /** @param {{url: string, status: number}} response */
  function report({url, status}) {
    if (status >= 500) debug('\0seqtest:serverError ' + stringify({url, status}));
  }

  /** @param {string} what */
  const doubt = (what) => debug('\0seqtest:doubt ' + stringify(what));

  self.fetch = new Proxy(self.fetch, {
    apply(fetch, owner, args) {
      if (args[1]?.keepalive || args[0]?.keepalive) doubt('a keepalive request');
      return apply(fetch, owner, args).then((/** @type {Response} */ response) => {
        report(response);
        return response;
      });
    },
  });

  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply(open, xhr, args) {
      if (args[3] || String(args[1]).includes('@')) doubt('credentials in an XMLHttpRequest');
      return apply(open, xhr, args);
    },
  });

  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(send, xhr, args) {
      xhr.addEventListener('load', () => report({url: xhr.responseURL, status: xhr.status}), {once: true});
      return apply(send, xhr, args);
    },
  });
})();
