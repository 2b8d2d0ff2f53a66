import {expect} from '@playwright/test';
import {check, click, count, drag, fill, is, text, uncheck} from '../steps.mjs';

export default [
  {
    name: 'bound-group',
    steps: [
      check('label=Olives'),
      check('label=Chili'),
      uncheck('label=Olives'),
      text('testid=price', '9 EUR'),
    ],
    async twin(page) {
      await page.getByLabel('Olives').check();
      await page.getByLabel('Chili').check();
      await page.getByLabel('Olives').uncheck();
      await expect(page.getByTestId('price')).toHaveText('9 EUR');
    },
  },
  {
    name: 'slide-transition',
    steps: [
      click('role=button[name=Add a note]'),
      fill('placeholder=For the kitchen', 'No salt'),
      is('text=33 left', 'visible'),
      click('role=button[name=Add a note]'),
      is('placeholder=For the kitchen', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Add a note'}).click();
      await page.getByPlaceholder('For the kitchen').fill('No salt');
      await expect(page.getByText('33 left')).toBeVisible();
      await page.getByRole('button', {name: 'Add a note'}).click();
      await expect(page.getByPlaceholder('For the kitchen')).toBeHidden();
    },
  },
  {
    name: 'order',
    bug: {flag: 'double-submit', step: 2, why: 'one click places two orders'},
    steps: [
      click('role=button[name=Place order]'),
      count('role=listitem', 1),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Place order'}).click();
      await expect(page.getByRole('listitem')).toHaveCount(1, limit);
    },
  },
  {
    name: 'optimistic-toggle',
    steps: [
      click('role=button[name=Favourite]'),
      is('role=button[name=Favourite][pressed=true]', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Favourite'}).click();
      await expect(page.getByRole('button', {name: 'Favourite', pressed: true})).toBeVisible();
    },
  },
  {
    name: 'drag-and-drop',
    steps: [
      drag('text=Design', 'role=region[name=Done]'),
      text('role=region[name=Done] >> role=article', 'Design'),
    ],
    async twin(page) {
      await page.getByText('Design').dragTo(page.getByRole('region', {name: 'Done'}));
      await expect(page.getByRole('region', {name: 'Done'}).getByRole('article')).toHaveText('Design');
    },
  },
];
