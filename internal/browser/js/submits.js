// Reports each form that is submitted, even one that the page then handles itself.
(() => {
  'use strict';
  const debug = console.debug;
  addEventListener('submit', () => debug('\0seqtest:submit {}'), true);
})();
