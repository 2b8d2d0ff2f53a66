// Tells of the nodes that scripts put into the document and its open shadow roots, and of the link elements that they change.

import {listen} from './builtins.js';
import {onNewDocument} from './cause.js';
import {wrap} from './wrap.js';

const CHILD_CHANGES = {childList: true, subtree: true};
const LINK_CHANGES = {attributeFilter: ['href', 'rel', 'disabled'], subtree: true};

/** @type {((records: MutationRecord[]) => void)[]} */
const insertionListeners = [];
const insertions = new MutationObserver((records) => {
  for (const listener of insertionListeners) listener(records);
});

/** @param {(records: MutationRecord[]) => void} listener is called before the task that made the changes ends */
export const onInsertions = (listener) => insertionListeners.push(listener);

/** @type {((link: Element) => void)[]} */
const linkListeners = [];
const linkChanges = new MutationObserver((records) => {
  for (const record of records) {
    const el = /** @type {Element} */ (record.target);
    if (el.localName === 'link') for (const listener of linkListeners) listener(el);
  }
});

/** @param {(link: Element) => void} listener is called likewise, for a link that may now load something else */
export const onLinkChange = (listener) => linkListeners.push(listener);

/** @param {Document | ShadowRoot} root */
function observeTree(root) {
  insertions.observe(root, CHILD_CHANGES);
  linkChanges.observe(root, LINK_CHANGES);
}

/** @type {Document | null} */
let observedDocument = null;

/** Whether insertions are being told. Watching the parser would cost a record for each node of the page. */
export function watchesInsertions() {
  if (observedDocument !== document && document.readyState !== 'loading') {
    observedDocument = document;
    observeTree(document);
  }
  return observedDocument === document;
}

const watchOnceParsed = () => watchesInsertions() || listen(document, 'readystatechange', watchesInsertions, {once: true});
watchOnceParsed();
onNewDocument(watchOnceParsed);

wrap(Element.prototype, 'attachShadow', (attach, host, args) => {
  const root = Reflect.apply(attach, host, args);
  if (root.mode === 'open') observeTree(root);
  return root;
});
