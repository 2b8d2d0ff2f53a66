import {expect} from '@playwright/test';
import {check, click, count, fill, hover, is, press, serverError, text, value} from '../steps.mjs';

export default [
  {
    name: 'dialog-and-snackbar',
    bug: {flag: 'server-error', step: 4, cause: serverError, why: 'the POST gets a 500, and the snackbar says so'},
    steps: [
      click('role=button[name=Rename board]'),
      fill('label=Board name', 'Roadmap'),
      click('role=dialog >> role=button[name="Save"]'),
      text('role=alert', 'Renamed to Roadmap'),
      is('role=dialog', 'hidden'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Rename board'}).click();
      await page.getByLabel('Board name').fill('Roadmap');
      await page.getByRole('dialog').getByRole('button', {name: 'Save', exact: true}).click();
      await expect(page.getByRole('alert')).toHaveText('Renamed to Roadmap', limit);
      await expect(page.getByRole('dialog')).toBeHidden();
    },
  },
  {
    name: 'select',
    steps: [
      click('role=combobox[name=Priority]'),
      click('role=option[name=Urgent]'),
      text('role=combobox[name=Priority]', 'Urgent'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'Priority'}).click();
      await page.getByRole('option', {name: 'Urgent'}).click();
      await expect(page.getByRole('combobox', {name: 'Priority'})).toHaveText('Urgent');
    },
  },
  {
    name: 'autocomplete',
    steps: [
      fill('role=combobox[name=City]', 'li'),
      count('role=option', 3),
      click('role=option[name=Lisbon]'),
      value('role=combobox[name=City]', 'Lisbon'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'City'}).fill('li');
      await expect(page.getByRole('option')).toHaveCount(3);
      await page.getByRole('option', {name: 'Lisbon'}).click();
      await expect(page.getByRole('combobox', {name: 'City'})).toHaveValue('Lisbon');
    },
  },
  {
    name: 'menu-by-keyboard',
    steps: [
      press('Enter', 'role=button[name=More]'),
      is('role=menuitem[name=Duplicate]', 'focused'),
      press('ArrowDown'),
      press('Enter'),
      is('text=Chose Move', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'More'}).press('Enter');
      await expect(page.getByRole('menuitem', {name: 'Duplicate'})).toBeFocused();
      await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
      await expect(page.getByText('Chose Move')).toBeVisible();
    },
  },
  {
    name: 'tooltip',
    steps: [
      hover('role=button[name=Export]'),
      text('role=tooltip', 'Writes a CSV file'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Export'}).hover();
      await expect(page.getByRole('tooltip')).toHaveText('Writes a CSV file');
    },
  },
  {
    name: 'busy-button',
    steps: [
      click('role=button[name=Export]', {detectChanges: false}),
      is('role=button[name=Export]', 'disabled'),
      is('text=Exported 42 rows', 'visible'),
      is('role=button[name=Export]', 'enabled'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Export'}).click();
      await expect(page.getByRole('button', {name: 'Export'})).toBeDisabled();
      await expect(page.getByText('Exported 42 rows')).toBeVisible();
      await expect(page.getByRole('button', {name: 'Export'})).toBeEnabled();
    },
  },
  {
    name: 'radio-and-switch',
    bug: {flag: 'stuck-switch', step: 3, why: 'the switch ignores the click'},
    steps: [
      check('role=radio[name=Yearly]'),
      is('label=Monthly', 'unchecked'),
      check('label=Weekly digest'),
      is('label=Weekly digest', 'checked'),
    ],
    async twin(page, limit) {
      await page.getByRole('radio', {name: 'Yearly'}).check();
      await expect(page.getByLabel('Monthly')).not.toBeChecked();
      await page.getByLabel('Weekly digest').check(limit);
      await expect(page.getByLabel('Weekly digest')).toBeChecked();
    },
  },
  {
    name: 'slider-by-keyboard',
    steps: [
      press('ArrowRight', 'role=slider[name=Volume]'),
      value('role=slider[name=Volume]', '40'),
    ],
    async twin(page) {
      await page.getByRole('slider', {name: 'Volume'}).press('ArrowRight');
      await expect(page.getByRole('slider', {name: 'Volume'})).toHaveValue('40');
    },
  },
  {
    name: 'accordion',
    steps: [
      is('text=Logs are kept', 'hidden'),
      click('role=button[name=Advanced]'),
      is('text=Logs are kept', 'visible'),
    ],
    async twin(page) {
      await expect(page.getByText('Logs are kept')).toBeHidden();
      await page.getByRole('button', {name: 'Advanced'}).click();
      await expect(page.getByText('Logs are kept')).toBeVisible();
    },
  },
  {
    name: 'table',
    steps: [
      click('role=button[name=Person]'),
      text('role=row >> nth=1', 'Alba'),
      click('role=button[name=next page]'),
      count('role=cell', 2),
      is('role=button[name=next page]', 'disabled'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Person'}).click();
      await expect(page.getByRole('row').nth(1)).toHaveText('Alba');
      await page.getByRole('button', {name: 'next page'}).click();
      await expect(page.getByRole('cell')).toHaveCount(2);
      await expect(page.getByRole('button', {name: 'next page'})).toBeDisabled();
    },
  },
];
