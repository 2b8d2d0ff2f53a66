// The Copy button of each rerun command.

import {all, one, onPress} from './dom.js';

export function startCopyButtons() {
  for (const button of all(HTMLButtonElement, '.copy')) {
    button.hidden = false;
    button.addEventListener('blur', () => (button.textContent = 'Copy'));
  }
  onPress('.copy', async (button) => {
    const command = one(HTMLElement, 'code', button.parentElement ?? document);
    button.textContent = (await copyText(command)) ? 'Copied' : 'Selected: copy it';
  });
}

/**
 * Reports whether the element's text reached the clipboard. If not, it is left selected.
 * @param {HTMLElement} element
 */
async function copyText(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? '');
    return true;
  } catch {
    // A page on plain http has no navigator.clipboard, and a frame may be refused it.
    getSelection()?.selectAllChildren(element);
    return document.execCommand('copy');
  }
}
