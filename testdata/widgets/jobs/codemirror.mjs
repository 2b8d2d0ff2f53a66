import {expect} from '@playwright/test';
import {click, contains, fill, keys, press, text, type} from '../steps.mjs';

export default [
  {
    name: 'replace-text',
    steps: [
      fill('role=textbox[name=Source]', 'let tax = rate(3);'),
      text('role=textbox[name=Source]', 'let tax = rate(3);'),
    ],
    async twin(page) {
      await page.getByRole('textbox', {name: 'Source'}).fill('let tax = rate(3);');
      await expect(page.getByRole('textbox', {name: 'Source'})).toHaveText('let tax = rate(3);');
    },
  },
  {
    name: 'closing-brackets',
    bug: {flag: 'dropped-input', step: 3, cause: /step 2 of 3[^]*none of the text/, why: 'the editor drops what is typed'},
    steps: [
      press('ControlOrMeta+End', 'label=Source'),
      keys('round(4'),
      text('.cm-line >> nth=-1', 'round(4)'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Source').press('ControlOrMeta+End');
      await page.keyboard.type('round(4');
      await expect(page.locator('.cm-line').last()).toHaveText('round(4)', limit);
    },
  },
  {
    name: 'completion',
    steps: [
      press('ControlOrMeta+End', 'label=Source'),
      keys('subt'),
      click('role=option[name=subtotal]'),
      text('.cm-line >> nth=1', 'subtotal'),
    ],
    async twin(page) {
      await page.getByLabel('Source').press('ControlOrMeta+End');
      await page.keyboard.type('subt');
      await page.getByRole('option', {name: 'subtotal'}).click();
      await expect(page.locator('.cm-line').nth(1)).toHaveText('subtotal');
    },
  },
  {
    name: 'search-panel',
    steps: [
      press('ControlOrMeta+f', 'label=Source'),
      type('placeholder=Find', '12'),
      type('placeholder=Replace', '99'),
      click('role=button[name=replace all]'),
      contains('label=Source', 'subtotal = 99;'),
    ],
    async twin(page) {
      await page.getByLabel('Source').press('ControlOrMeta+f');
      await page.getByPlaceholder('Find').pressSequentially('12');
      await page.getByPlaceholder('Replace').pressSequentially('99');
      await page.getByRole('button', {name: 'replace all'}).click();
      await expect(page.getByLabel('Source')).toContainText('subtotal = 99;');
    },
  },
];
