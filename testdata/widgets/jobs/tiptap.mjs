import {expect} from '@playwright/test';
import {click, count, fill, keys, press, text} from '../steps.mjs';

export default [
  {
    name: 'replace-text',
    steps: [
      fill('role=textbox[name=Article]', 'A much better draft'),
      text('role=textbox[name=Article]', 'A much better draft'),
      text('role=status', 'Words: 4'),
    ],
    async twin(page) {
      await page.getByRole('textbox', {name: 'Article'}).fill('A much better draft');
      await expect(page.getByRole('textbox', {name: 'Article'})).toHaveText('A much better draft');
      await expect(page.getByRole('status')).toHaveText('Words: 4');
    },
  },
  {
    name: 'bold',
    bug: {flag: 'dead-button', step: 4, why: 'the button does nothing'},
    steps: [
      click('label=Article'),
      press('ControlOrMeta+a'),
      click('role=button[name=Bold]'),
      text('label=Article >> strong', 'First draft'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Article').click();
      await page.keyboard.press('ControlOrMeta+a');
      await page.getByRole('button', {name: 'Bold'}).click();
      await expect(page.getByLabel('Article').locator('strong')).toHaveText('First draft', limit);
    },
  },
  {
    name: 'markdown-list',
    steps: [
      click('label=Article'),
      press('Enter'),
      keys('- eggs'),
      press('Enter'),
      keys('flour'),
      count('role=listitem', 2),
    ],
    async twin(page) {
      await page.getByLabel('Article').click();
      await page.keyboard.press('Enter');
      await page.keyboard.type('- eggs');
      await page.keyboard.press('Enter');
      await page.keyboard.type('flour');
      await expect(page.getByRole('listitem')).toHaveCount(2);
    },
  },
];
