// The browser has one clipboard for all its contexts, and Go keeps one for each run. This tells Go what
// the page copies and, when the page pastes or reads, puts the run's content in the place of another's.

import {listen} from './builtins.js';
import {followCalls} from './services.js';
import {focusedElement} from './tree.js';
import {wrap} from './wrap.js';

/**
 * Texts by their media type. This is clipboard.content in Go.
 * @typedef {Record<string, string>} Copied
 * @typedef {(name: string, value: unknown) => void} ToGo
 */

const PLAIN_TEXT = 'text/plain';
const runCommand = Document.prototype.execCommand;

/**
 * Returns the functions that Go calls.
 * @param {ToGo} tell
 */
export function watchClipboard(tell) {
  watchWrites(tell);
  watchCopyCommands(tell);
  return {expectPaste, ...answerReads(tell)};
}

/** @param {ToGo} tell */
function watchWrites(tell) {
  wrap(window.Clipboard?.prototype, 'writeText', async (write, self, args) => {
    await Reflect.apply(write, self, args);
    tell('copied', {[PLAIN_TEXT]: String(args[0])});
  });
  wrap(window.Clipboard?.prototype, 'write', async (write, self, args) => {
    await Reflect.apply(write, self, args);
    for (const item of args[0]) tell('copied', await textsOfItem(item));
  });
  for (const name of ['write', 'writeText']) followCalls(window.Clipboard?.prototype, name);
}

/** @param {ClipboardItem} item */
async function textsOfItem(item) {
  /** @type {Copied} */
  const copied = {};
  for (const type of item.types) copied[type] = type.startsWith('text/') ? await (await item.getType(type)).text() : '';
  return copied;
}

/**
 * @param {DataTransfer} transfer
 * @returns {Copied}
 */
const textsOfTransfer = (transfer) => Object.fromEntries(transfer.types.map((type) => [type, transfer.getData(type)]));

function selectedText() {
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  if (field?.type === 'password') return '';
  const inField = field?.matches('input, textarea') && field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
  return (inField || String(getSelection() ?? '')).replaceAll('\u00a0', ' ');
}

/**
 * Follows the keys for copy and cut, and execCommand. A page may keep the event from bubbling, so its end is looked for in three ways.
 * @param {ToGo} tell
 */
function watchCopyCommands(tell) {
  /** @type {{event: ClipboardEvent, given: Copied, selected: string} | null} */
  let copying = null;
  const end = () => {
    if (!copying) return;
    const {event, given, selected} = copying;
    copying = null;
    if (event.defaultPrevented && Object.keys(given).length) tell('copied', given);
    else if (!event.defaultPrevented && selected) tell('copied', {[PLAIN_TEXT]: selected});
  };
  /** @param {ClipboardEvent} event */
  const afterHandlers = (event) => {
    if (copying?.event !== event || !event.clipboardData) return;
    copying = {event, given: textsOfTransfer(event.clipboardData), selected: selectedText()};
    end();
  };
  /** @param {ClipboardEvent} event */
  const start = (event) => {
    if (!event.isTrusted) return;
    copying = {event, given: {}, selected: selectedText()};
    listen(window, event.type, afterHandlers, {once: true});
  };
  listen(window, 'copy', start, true);
  listen(window, 'cut', start, true);
  listen(window, 'keyup', end, true);
  wrap(Document.prototype, 'execCommand', (run, self, args) => {
    const done = Reflect.apply(run, self, args);
    if (/^(copy|cut)$/i.test(args[0])) end();
    return done;
  });
  wrap(DataTransfer.prototype, 'setData', (set, self, args) => {
    Reflect.apply(set, self, args);
    if (copying && self === copying.event.clipboardData) copying.given = textsOfTransfer(self);
  });
}

/**
 * Whether the browser's clipboard still has what the run copied, with the markup and pictures that Go does not keep.
 * @param {string} text
 * @param {Copied} own
 */
const isOwnText = (text, own) => Object.keys(own).length > 0 && text.replaceAll('\r\n', '\n') === (own[PLAIN_TEXT] ?? '').replaceAll('\r\n', '\n');

/** @type {Copied | null} */
let pasting = null;

/**
 * Says that the key which comes next pastes, and what.
 * @param {Copied} own
 */
function expectPaste(own) {
  pasting = own;
}

listen(window, 'paste', (/** @type {ClipboardEvent} */ event) => {
  if (!pasting || !event.isTrusted || !event.clipboardData) return;
  // The browser's own is read anew each time, and so may change under the page's handlers.
  const found = textsOfTransfer(event.clipboardData);
  const isOwn = isOwnText(found[PLAIN_TEXT] ?? '', pasting);
  if (isOwn && event.clipboardData.files.length) return;
  const steady = new DataTransfer();
  for (const [type, text] of Object.entries(isOwn ? found : pasting)) steady.setData(type, text);
  Object.defineProperty(event, 'clipboardData', {value: steady});
}, true);

/**
 * The beforeinput event of a paste that was left to the browser, until that has read its clipboard once more.
 * Another sequence may copy in between, and the browser then finds that text, or none.
 * @type {InputEvent | null}
 */
let leftToBrowser = null;

const isInField = () => !!focusedElement()?.matches('input, textarea');

/**
 * Pastes the run's content in the browser's stead.
 * @param {Event} [event] that would have had the browser do it
 */
function pasteOwn(event) {
  const {[PLAIN_TEXT]: text = '', 'text/html': html} = pasting ?? {};
  pasting = null;
  leftToBrowser = null;
  event?.preventDefault();
  event?.stopImmediatePropagation();
  const inOneLine = text.replace(/[\r\n]+$/, '').replace(/\r?\n/g, ' ');
  if (html && !isInField()) runCommand.call(document, 'insertHTML', false, html);
  else if (text) runCommand.call(document, 'insertText', false, focusedElement()?.localName === 'input' ? inOneLine : text);
}

listen(window, 'beforeinput', (/** @type {InputEvent} */ event) => {
  if (!pasting || !event.isTrusted || event.inputType !== 'insertFromPaste') return;
  if (!isOwnText(event.data ?? event.dataTransfer?.getData(PLAIN_TEXT) ?? '', pasting)) {
    pasteOwn(event);
    return;
  }
  leftToBrowser = event;
  // An editor's textInput does not say what was found, so plain text is pasted here, after the page's handlers.
  if (!isInField() && event.dataTransfer?.types.join() === PLAIN_TEXT) {
    listen(window, 'beforeinput', (last) => last === leftToBrowser && !last.defaultPrevented && pasteOwn(last), {once: true});
  }
}, true);

listen(window, 'textInput', (/** @type {InputEvent} */ event) => {
  if (!pasting || !leftToBrowser) return;
  leftToBrowser = null;
  if (isInField() && !isOwnText(event.data ?? '', pasting)) pasteOwn(event);
}, true);

listen(window, 'keyup', () => {
  if (leftToBrowser && !leftToBrowser.defaultPrevented) pasteOwn();
  pasting = null;
  leftToBrowser = null;
}, true);

/** @param {ToGo} tell */
function answerReads(tell) {
  /** @type {((own: Copied) => void)[]} */
  const readers = [];
  /** @returns {Promise<Copied>} */
  const ask = () => new Promise((resolve) => {
    readers.push(resolve);
    tell('clipboardWanted', true);
  });
  const Item = window.ClipboardItem;
  return {
    /** Is for a page that may read the clipboard. The browser is still asked, so that it can refuse. */
    readOwnClipboard() {
      wrap(window.Clipboard?.prototype, 'readText', async (read, self, args) => {
        await Reflect.apply(read, self, args);
        return (await ask())[PLAIN_TEXT] ?? '';
      });
      wrap(window.Clipboard?.prototype, 'read', async (read, self, args) => {
        /** @type {ClipboardItem[]} */
        const items = await Reflect.apply(read, self, args);
        const own = await ask();
        const found = items.length ? await textsOfItem(items[0]).catch(() => null) : null;
        const hasPicture = !!found && Object.keys(found).some((type) => type.startsWith('image/') && type in own);
        if (hasPicture && isOwnText(found[PLAIN_TEXT] ?? '', own)) return items;
        const texts = Object.entries(own).filter(([type]) => type.startsWith('text/'));
        return texts.length ? [new Item(Object.fromEntries(texts.map(([type, text]) => [type, new Blob([text], {type})])))] : [];
      });
      for (const name of ['read', 'readText']) followCalls(window.Clipboard?.prototype, name);
    },
    /** @param {Copied} own */
    giveClipboard(own) {
      for (const resolve of readers.splice(0)) resolve(own);
    },
  };
}
