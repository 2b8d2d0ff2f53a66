import {expect} from '@playwright/test';
import {click, fill, keys, text, type} from '../steps.mjs';

export default [
  {
    name: 'post',
    bug: {flag: 'cut-text', step: 3, why: 'the last character is lost'},
    steps: [
      fill('.ql-editor', 'Looks good to me'),
      click('role=button[name=Post comment]'),
      text('role=blockquote', 'Looks good to me'),
      text('.ql-editor', ''),
    ],
    async twin(page, limit) {
      await page.locator('.ql-editor').fill('Looks good to me');
      await page.getByRole('button', {name: 'Post comment'}).click();
      await expect(page.getByRole('blockquote')).toHaveText('Looks good to me', limit);
      await expect(page.locator('.ql-editor')).toHaveText('');
    },
  },
  {
    name: 'italic',
    steps: [
      click('.ql-editor'),
      keys('Very '),
      click('role=button[name=italic]'),
      keys('nice'),
      text('.ql-editor em', 'nice'),
    ],
    async twin(page) {
      await page.locator('.ql-editor').click();
      await page.keyboard.type('Very ');
      await page.getByRole('button', {name: 'italic'}).click();
      await page.keyboard.type('nice');
      await expect(page.locator('.ql-editor em')).toHaveText('nice');
    },
  },
  {
    name: 'heading-picker',
    steps: [
      type('.ql-editor', 'Agenda'),
      click('role=button[name=Normal]'),
      click('role=button[name=Heading 2]'),
      text('role=heading[level=2]', 'Agenda'),
    ],
    async twin(page) {
      await page.locator('.ql-editor').pressSequentially('Agenda');
      await page.getByRole('button', {name: 'Normal'}).click();
      await page.getByRole('button', {name: 'Heading 2'}).click();
      await expect(page.getByRole('heading', {level: 2})).toHaveText('Agenda');
    },
  },
];
