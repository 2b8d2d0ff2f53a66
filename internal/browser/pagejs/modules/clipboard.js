// The browser has one clipboard for all its contexts, and Go keeps one for each run. This tells Go what
// the page copies and, when the page's script reads, puts the run's content in the place of another's.

import {listen} from './builtins.js';
import {PLAIN_TEXT, copiedSelection, isOwnContent, textsOfTransfer} from './copied.js';
import {endPaste, expectPaste, focusIsUnseen, putBack, takesOwnCopy} from './paste.js';
import {followCalls} from './services.js';
import {afterCalls, keepListening, wrap} from './wrap.js';

/** @import {Copied} from './copied.js' */
/** @typedef {(name: string, value: unknown) => void} ToGo */

/**
 * Returns the functions that Go calls.
 * @param {ToGo} tell
 */
export function watchClipboard(tell) {
  watchWrites(tell);
  watchCopyCommands(tell);
  watchSelections(tell);
  return {endPaste, expectPaste, focusIsUnseen, putBack, ...answerReads(tell)};
}

/**
 * Follows what is selected with the mouse or with keys, which a middle click pastes on Linux.
 * @param {ToGo} tell
 */
function watchSelections(tell) {
  /** @param {MouseEvent | KeyboardEvent} event */
  const report = (event) => {
    const maySelect = 'button' in event ? event.button === 0 : event.shiftKey || event.ctrlKey || event.metaKey;
    const text = event.isTrusted && maySelect ? String(getSelection() ?? '') : '';
    if (text) tell('selected', text);
  };
  keepListening(() => {
    listen(window, 'mouseup', report, true);
    listen(window, 'keyup', report, true);
  });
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
 * Follows the keys for copy and cut, and execCommand. A page may keep the event from bubbling, so its end is looked for in three ways.
 * @param {ToGo} tell
 */
function watchCopyCommands(tell) {
  /** @type {{event: ClipboardEvent, given: Copied, selected: Copied} | null} */
  let copying = null;
  const end = () => {
    if (!copying) return;
    const copied = copying.event.defaultPrevented ? copying.given : copying.selected;
    copying = null;
    if (Object.keys(copied).length) tell('copied', copied);
  };
  /** @param {ClipboardEvent} event */
  const afterHandlers = (event) => {
    if (copying?.event !== event) return;
    copying.selected = copiedSelection(event.type);
    end();
  };
  /** @param {ClipboardEvent} event */
  const start = (event) => {
    if (!event.isTrusted || takesOwnCopy(event)) return;
    copying = {event, given: {}, selected: copiedSelection(event.type)};
    listen(window, event.type, afterHandlers, {once: true});
  };
  keepListening(() => {
    listen(window, 'beforecopy', takesOwnCopy, true);
    listen(window, 'copy', start, true);
    listen(window, 'cut', start, true);
    listen(window, 'keyup', end, true);
  });
  const noteGiven = () => {
    if (copying?.event.eventPhase && copying.event.clipboardData) copying.given = textsOfTransfer(copying.event.clipboardData);
  };
  afterCalls(Document.prototype, ['execCommand'], ([command]) => /^(copy|cut)$/i.test(command) && end());
  afterCalls(DataTransfer.prototype, ['setData', 'clearData'], noteGiven);
  afterCalls(window.DataTransferItemList.prototype, ['add', 'remove', 'clear'], noteGiven);
}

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
        if (hasPicture && isOwnContent(found, own)) return items;
        const texts = Object.entries(own).filter(([type, text]) => type === PLAIN_TEXT || text && type.startsWith('text/'));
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
