import {expect} from '@playwright/test';
import {check, click, contains, count, fill, is, press, text} from '../steps.mjs';

export default [
  {
    name: 'add',
    steps: [
      fill('placeholder=New task', 'Call Ivan'),
      press('Enter'),
      count('role=listitem', 3),
      contains('task-list', 'Call Ivan'),
    ],
    async twin(page) {
      await page.getByPlaceholder('New task').fill('Call Ivan');
      await page.keyboard.press('Enter');
      await expect(page.getByRole('listitem')).toHaveCount(3);
      await expect(page.locator('task-list')).toContainText('Call Ivan');
    },
  },
  {
    name: 'nested-checkbox',
    steps: [
      check('role=checkbox[name=Pay rent]'),
      text('role=status', '1 left'),
    ],
    async twin(page) {
      await page.getByRole('checkbox', {name: 'Pay rent'}).check();
      await expect(page.getByRole('status')).toHaveText('1 left');
    },
  },
  {
    name: 'drop',
    bug: {flag: 'not-dropped', step: 2, why: 'the task, two shadow roots deep, stays'},
    steps: [
      click('label=Drop Water plants'),
      count('text=Water plants', 0),
    ],
    async twin(page, limit) {
      await page.getByLabel('Drop Water plants').click();
      await expect(page.getByText('Water plants')).toHaveCount(0, limit);
    },
  },
  {
    name: 'native-dialog',
    bug: {flag: 'stuck-dialog', step: 3, why: 'the dialog, in a shadow root, does not close'},
    steps: [
      click('role=button[name=Clear all]'),
      click('role=button[name=Go ahead]'),
      is('dialog', 'hidden'),
      text('role=status', '0 left'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Clear all'}).click();
      await page.getByRole('button', {name: 'Go ahead'}).click();
      await expect(page.locator('dialog')).toBeHidden(limit);
      await expect(page.getByRole('status')).toHaveText('0 left');
    },
  },
];
