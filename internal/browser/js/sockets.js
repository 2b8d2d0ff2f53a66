// Reports the life of each WebSocket of a page or worker. One that goes with its
// document or worker fires no close event, and so is never reported as closed.
(() => {
  'use strict';
  const mark = Symbol.for('seqtest.sockets');
  const {WebSocket} = self;
  if (!WebSocket || WebSocket[mark]) return;
  const listen = self.__seqtest?.listen ?? ((target, ...args) => target.addEventListener(...args));
  const debug = console.debug, stringify = JSON.stringify, token = Math.random().toString(36).slice(2);
  const closedByPage = new WeakSet();
  let count = 0;

  WebSocket.prototype.close = new Proxy(WebSocket.prototype.close, {
    apply(close, socket, args) {
      const open = socket.readyState < 2;
      Reflect.apply(close, socket, args);
      if (open) closedByPage.add(socket);
    },
  });
  self.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    get: (target, key) => key === mark || target[key],
    construct(target, args, newTarget) {
      const socket = Reflect.construct(target, args, newTarget), id = token + ++count;
      const report = (state, more) => debug('\0seqtest:socket ' + stringify({id, url: socket.url, state, ...more}));
      report('connecting');
      listen(socket, 'open', () => report('open'));
      listen(socket, 'close', ({code, reason}) => report(closedByPage.has(socket) ? 'closed' : 'dropped', {code, reason}));
      return socket;
    },
  });
})();
