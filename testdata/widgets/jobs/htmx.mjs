import {expect} from '@playwright/test';
import {click, contains, count, fill, is, select, serverError, text, value} from '../steps.mjs';

export default [
  {
    name: 'active-search',
    steps: [
      fill('placeholder=Search cities', 'ber'),
      count('role=list[name=Cities] >> role=listitem', 3),
      text('role=listitem >> nth=-1', 'Bern'),
    ],
    async twin(page) {
      await page.getByPlaceholder('Search cities').fill('ber');
      await expect(page.getByRole('list', {name: 'Cities'}).getByRole('listitem')).toHaveCount(3);
      await expect(page.getByRole('listitem').last()).toHaveText('Bern');
    },
  },
  {
    name: 'click-to-edit',
    bug: {flag: 'server-error', step: 4, cause: serverError, why: 'the PUT gets a 500, so the form stays'},
    steps: [
      click('role=button[name=Edit contact]'),
      fill('label=Contact name', 'Jon Dale'),
      click('role=button[name=Save contact]'),
      is('text=Contact: Jon Dale', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Edit contact'}).click();
      await page.getByLabel('Contact name').fill('Jon Dale');
      await page.getByRole('button', {name: 'Save contact'}).click();
      await expect(page.getByText('Contact: Jon Dale')).toBeVisible(limit);
    },
  },
  {
    name: 'out-of-band',
    bug: {flag: 'wrong-oob-id', step: 3, why: 'the out-of-band swap names no element, so the count stays at 0'},
    steps: [
      click('role=button[name=Add kettle]'),
      is('text=Kettle added', 'visible'),
      text('testid=cart', '1'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Add kettle'}).click();
      await expect(page.getByText('Kettle added')).toBeVisible();
      await expect(page.getByTestId('cart')).toHaveText('1', limit);
    },
  },
  {
    name: 'delete-row',
    steps: [
      click('role=row[name=March] >> role=button[name=Delete]', {dialog: {action: 'accept'}}),
      count('role=row', 1),
      is('text=March', 'hidden'),
    ],
    async twin(page) {
      page.once('dialog', (dialog) => dialog.accept());
      await page.getByRole('row', {name: 'March'}).getByRole('button', {name: 'Delete'}).click();
      await expect(page.getByRole('row')).toHaveCount(1);
      await expect(page.getByText('March')).toBeHidden();
    },
  },
  {
    name: 'chained-swaps',
    steps: [
      click('role=button[name=Start setup]'),
      click('role=button[name=Finish part 1]'),
      is('role=button[name=Finish part 2]', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Start setup'}).click();
      await page.getByRole('button', {name: 'Finish part 1'}).click();
      await expect(page.getByRole('button', {name: 'Finish part 2'})).toBeVisible();
    },
  },
  {
    name: 'dependent-select',
    steps: [
      select('label=Vehicle', 'Bike'),
      select('label=Model', 'Tandem'),
      value('label=Model', 'Tandem'),
    ],
    async twin(page) {
      await page.getByLabel('Vehicle').selectOption('Bike');
      await page.getByLabel('Model').selectOption('Tandem');
      await expect(page.getByLabel('Model')).toHaveValue('Tandem');
    },
  },
  {
    name: 'polling',
    steps: [
      click('role=button[name=Start import]'),
      is('text=Import complete', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Start import'}).click();
      await expect(page.getByText('Import complete')).toBeVisible();
    },
  },
  {
    name: 'subscribe',
    bug: {flag: 'text-in-script', step: 2, why: 'the confirmation is only in a script'},
    steps: [
      click('role=button[name=Subscribe]'),
      contains('testid=news', 'You are subscribed'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Subscribe'}).click();
      await expect(page.getByTestId('news')).toContainText('You are subscribed', limit);
    },
  },
];
