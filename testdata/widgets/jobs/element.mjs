import {expect} from '@playwright/test';
import {check, click, contains, count, fill, is, press, text, value} from '../steps.mjs';

export default [
  {
    name: 'validation',
    bug: {flag: 'lax-rule', step: 3, why: 'any text passes for an address'},
    steps: [
      fill('label=Email', 'nora'),
      press('Tab'),
      is('text=Not a valid address', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Email').fill('nora');
      await page.keyboard.press('Tab');
      await expect(page.getByText('Not a valid address')).toBeVisible(limit);
    },
  },
  {
    name: 'message',
    bug: {flag: 'two-messages', step: 3, why: 'the message is shown twice'},
    steps: [
      fill('label=Email', 'nora@example.org'),
      click('role=button[name=Book]'),
      text('role=alert', 'Booking saved'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Email').fill('nora@example.org');
      await page.getByRole('button', {name: 'Book'}).click();
      await expect(page.getByRole('alert')).toHaveText('Booking saved', limit);
    },
  },
  {
    name: 'select',
    steps: [
      click('text=Choose a room'),
      click('role=option[name=Suite]'),
      contains('testid=summary', 'Suite for 1'),
    ],
    async twin(page) {
      await page.getByText('Choose a room').click();
      await page.getByRole('option', {name: 'Suite'}).click();
      await expect(page.getByTestId('summary')).toContainText('Suite for 1');
    },
  },
  {
    name: 'date-picker',
    steps: [
      click('role=combobox[name=Arrival]'),
      click('role=button[name=Next Month]'),
      click('role=gridcell[name="18"]'),
      value('role=combobox[name=Arrival]', '2031-04-18'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'Arrival'}).click();
      await page.getByRole('button', {name: 'Next Month'}).click();
      await page.getByRole('gridcell', {name: '18', exact: true}).click();
      await expect(page.getByRole('combobox', {name: 'Arrival'})).toHaveValue('2031-04-18');
    },
  },
  {
    name: 'date-typed',
    steps: [
      fill('role=combobox[name=Arrival]', '2031-07-04'),
      press('Enter'),
      contains('testid=summary', 'on 2031-07-04'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'Arrival'}).fill('2031-07-04');
      await page.keyboard.press('Enter');
      await expect(page.getByTestId('summary')).toContainText('on 2031-07-04');
    },
  },
  {
    name: 'number-and-radio',
    steps: [
      click('role=button[name=increase number]'),
      value('role=spinbutton[name=Guests]', '2'),
      check('text=Breakfast'),
      is('role=radio[name=Breakfast]', 'checked'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'increase number'}).click();
      await expect(page.getByRole('spinbutton', {name: 'Guests'})).toHaveValue('2');
      await page.getByText('Breakfast').check();
      await expect(page.getByRole('radio', {name: 'Breakfast'})).toBeChecked();
    },
  },
  {
    name: 'cascader',
    steps: [
      click('placeholder=Where to'),
      click('role=menuitem[name=Norway]'),
      click('role=menuitem[name=Bergen]'),
      value('role=textbox[name=Place]', 'Norway / Bergen'),
    ],
    async twin(page) {
      await page.getByPlaceholder('Where to').click();
      await page.getByRole('menuitem', {name: 'Norway'}).click();
      await page.getByRole('menuitem', {name: 'Bergen'}).click();
      await expect(page.getByRole('textbox', {name: 'Place'})).toHaveValue('Norway / Bergen');
    },
  },
  {
    name: 'table-and-message-box',
    steps: [
      click('label=page 2'),
      click('role=row:has-text("Omar") >> role=button[name=Remove]'),
      click('role=dialog[name=Confirm] >> role=button[name="OK"]'),
      count('role=button[name=Remove]', 2),
    ],
    async twin(page) {
      await page.getByLabel('page 2').click();
      await page.getByRole('row').filter({hasText: 'Omar'}).getByRole('button', {name: 'Remove'}).click();
      await page.getByRole('dialog', {name: 'Confirm'}).getByRole('button', {name: 'OK', exact: true}).click();
      await expect(page.getByRole('button', {name: 'Remove'})).toHaveCount(2);
    },
  },
];
