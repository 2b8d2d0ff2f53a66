import {expect} from '@playwright/test';
import {click, count, drag, fill, is, text, type} from '../steps.mjs';

export default [
  {
    name: 'save-without-error',
    bug: {flag: 'refused', step: 4, why: 'an error arrives late, while the job checks that there is none'},
    steps: [
      is('role=button[name=Save bio]', 'disabled'),
      fill('label=Bio', 'Keeps bees'),
      click('role=button[name=Save bio]'),
      is('role=alert', 'hidden'),
    ],
    async twin(page, limit) {
      await expect(page.getByRole('button', {name: 'Save bio'})).toBeDisabled();
      await page.getByLabel('Bio').fill('Keeps bees');
      await page.getByRole('button', {name: 'Save bio'}).click();
      await expect(page.getByRole('alert')).toBeHidden(limit);
    },
  },
  {
    name: 'transition-group',
    steps: [
      click('role=listitem:has-text("green") >> role=button'),
      count('role=list[name=Tags] >> role=listitem', 2),
    ],
    async twin(page) {
      await page.getByRole('listitem').filter({hasText: 'green'}).getByRole('button').click();
      await expect(page.getByRole('list', {name: 'Tags'}).getByRole('listitem')).toHaveCount(2);
    },
  },
  {
    name: 'out-in-transition',
    steps: [
      click('role=button[name=Continue]'),
      text('role=heading', 'Step 2'),
      click('role=button[name=Continue]'),
      text('role=heading', 'Step 3'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Continue'}).click();
      await expect(page.getByRole('heading')).toHaveText('Step 2');
      await page.getByRole('button', {name: 'Continue'}).click();
      await expect(page.getByRole('heading')).toHaveText('Step 3');
    },
  },
  {
    name: 'slow-debounce',
    steps: [
      type('placeholder=Destination', 'por'),
      is('role=button[name=Porto]', 'visible'),
    ],
    async twin(page) {
      await page.getByPlaceholder('Destination').pressSequentially('por');
      await expect(page.getByRole('button', {name: 'Porto'})).toBeVisible();
    },
  },
  {
    name: 'sortable',
    steps: [
      drag('text="Dawn"', 'text="Noon"'),
      text('testid=order', 'Noon, Dawn, Dusk'),
    ],
    async twin(page) {
      await page.getByText('Dawn', {exact: true}).dragTo(page.getByText('Noon', {exact: true}));
      await expect(page.getByTestId('order')).toHaveText('Noon, Dawn, Dusk');
    },
  },
  {
    name: 'native-date-and-number',
    bug: {flag: 'throws-on-load', cause: /The session tracker has no key/, why: 'the page throws as it loads'},
    steps: [
      fill('label=Day', '2031-05-17'),
      fill('label=Seats', '4'),
      text('testid=trip', '4 seats on 2031-05-17'),
    ],
    async twin(page) {
      await page.getByLabel('Day').fill('2031-05-17');
      await page.getByLabel('Seats').fill('4');
      await expect(page.getByTestId('trip')).toHaveText('4 seats on 2031-05-17');
    },
  },
];
