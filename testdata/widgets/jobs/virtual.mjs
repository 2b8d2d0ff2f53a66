import {expect} from '@playwright/test';
import {click, count, fill, hover, is, text, wheel} from '../steps.mjs';

export default [
  {
    name: 'wheel',
    steps: [
      hover('testid=scroller'),
      wheel(3000),
      is('text="Ticket 104"', 'visible'),
      count('text="Ticket 1"', 0),
    ],
    async twin(page) {
      await page.getByTestId('scroller').hover();
      await page.mouse.wheel(0, 3000);
      await expect(page.getByText('Ticket 104', {exact: true})).toBeVisible();
      await expect(page.getByText('Ticket 1', {exact: true})).toHaveCount(0);
    },
  },
  {
    name: 'jump',
    steps: [
      click('role=button[name=Jump to the end]'),
      click('role=button[name=Ticket 10000]'),
      text('role=status', 'Opened Ticket 10000'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Jump to the end'}).click();
      await page.getByRole('button', {name: 'Ticket 10000'}).click();
      await expect(page.getByRole('status')).toHaveText('Opened Ticket 10000');
    },
  },
  {
    name: 'row-below-the-fold',
    steps: [
      click('role=button[name=Ticket 14]'),
      text('role=status', 'Opened Ticket 14'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Ticket 14'}).click();
      await expect(page.getByRole('status')).toHaveText('Opened Ticket 14');
    },
  },
  {
    name: 'filter',
    bug: {flag: 'wrong-row', step: 4, why: 'a filtered row opens another ticket'},
    steps: [
      fill('placeholder=Filter', '4711'),
      count('role=listitem', 1),
      click('role=listitem >> role=button'),
      text('role=status', 'Opened Ticket 4711'),
    ],
    async twin(page, limit) {
      await page.getByPlaceholder('Filter').fill('4711');
      await expect(page.getByRole('listitem')).toHaveCount(1);
      await page.getByRole('listitem').getByRole('button').click();
      await expect(page.getByRole('status')).toHaveText('Opened Ticket 4711', limit);
    },
  },
];
