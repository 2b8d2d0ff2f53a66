// Tells of the nodes that scripts put into the document and its open shadow roots.

import {listen} from './builtins.js';
import {onNewDocument} from './cause.js';
import {wrap} from './wrap.js';

const CHILD_CHANGES = {childList: true, subtree: true};

/** @type {((records: MutationRecord[]) => void)[]} */
const insertionListeners = [];
const insertions = new MutationObserver((records) => {
  for (const listener of insertionListeners) listener(records);
});

/** @param {(records: MutationRecord[]) => void} listener is called before the task that made the changes ends */
export const onInsertions = (listener) => insertionListeners.push(listener);

/** @type {Document | null} */
let observedDocument = null;

/** Whether insertions are being told. Watching the parser would cost a record for each node of the page. */
export function watchesInsertions() {
  if (observedDocument !== document && document.readyState !== 'loading') {
    observedDocument = document;
    insertions.observe(document, CHILD_CHANGES);
  }
  return observedDocument === document;
}

const watchOnceParsed = () => watchesInsertions() || listen(document, 'readystatechange', watchesInsertions, {once: true});
watchOnceParsed();
onNewDocument(watchOnceParsed);

wrap(Element.prototype, 'attachShadow', (attach, host, args) => {
  const root = Reflect.apply(attach, host, args);
  if (root.mode === 'open') insertions.observe(root, CHILD_CHANGES);
  return root;
});
