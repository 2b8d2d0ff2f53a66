import {expect} from '@playwright/test';
import {fill, keys, press, text, type} from '../steps.mjs';

export default [
  {
    name: 'fill',
    steps: [
      fill('label=Note', 'Buy stamps'),
      text('role=status', '10 characters'),
    ],
    async twin(page) {
      await page.getByLabel('Note').fill('Buy stamps');
      await expect(page.getByRole('status')).toHaveText('10 characters');
    },
  },
  {
    name: 'bold-shortcut',
    steps: [
      type('label=Note', 'Due '),
      press('ControlOrMeta+b'),
      keys('today'),
      text('label=Note >> strong', 'today'),
      text('label=Note', 'Due today'),
    ],
    async twin(page) {
      await page.getByLabel('Note').pressSequentially('Due ');
      await page.keyboard.press('ControlOrMeta+b');
      await page.keyboard.type('today');
      await expect(page.getByLabel('Note').locator('strong')).toHaveText('today');
      await expect(page.getByLabel('Note')).toHaveText('Due today');
    },
  },
];
