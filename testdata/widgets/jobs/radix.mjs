import {expect} from '@playwright/test';
import {attribute, check, click, fill, hover, is, press, serverError, text} from '../steps.mjs';

export default [
  {
    name: 'alert-dialog-and-toast',
    bug: {flag: 'server-error', cause: serverError, why: 'the POST gets a 500, which the app ignores'},
    steps: [
      click('role=button[name=Discard draft]'),
      click('role=button[name="Discard"]'),
      is('text="Draft discarded"', 'visible'),
      is('role=alertdialog', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Discard draft'}).click();
      await page.getByRole('button', {name: 'Discard', exact: true}).click();
      await expect(page.getByText('Draft discarded', {exact: true})).toBeVisible();
      await expect(page.getByRole('alertdialog')).toBeHidden();
    },
  },
  {
    name: 'submenu',
    bug: {flag: 'disabled-item', step: 3, why: 'the item is disabled'},
    steps: [
      click('role=button[name=File]'),
      hover('role=menuitem[name=Share]'),
      click('role=menuitem[name=By mail]'),
      text('testid=chosen', 'mail'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'File'}).click();
      await page.getByRole('menuitem', {name: 'Share'}).hover();
      await page.getByRole('menuitem', {name: 'By mail'}).click(limit);
      await expect(page.getByTestId('chosen')).toHaveText('mail');
    },
  },
  {
    name: 'context-menu',
    steps: [
      click('text=budget.ods', {button: 'right'}),
      click('role=menuitem[name=Pin]'),
      text('testid=chosen', 'pin'),
    ],
    async twin(page) {
      await page.getByText('budget.ods').click({button: 'right'});
      await page.getByRole('menuitem', {name: 'Pin'}).click();
      await expect(page.getByTestId('chosen')).toHaveText('pin');
    },
  },
  {
    name: 'select',
    steps: [
      click('role=combobox[name=Fruit]'),
      click('role=option[name=Plum]'),
      text('role=combobox[name=Fruit]', 'Plum'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'Fruit'}).click();
      await page.getByRole('option', {name: 'Plum'}).click();
      await expect(page.getByRole('combobox', {name: 'Fruit'})).toHaveText('Plum');
    },
  },
  {
    name: 'tabs-by-keyboard',
    steps: [
      click('role=tab[name=Profile]'),
      press('ArrowRight'),
      text('role=tab[selected=true]', 'Billing'),
      text('role=tabpanel', 'No invoices yet'),
    ],
    async twin(page) {
      await page.getByRole('tab', {name: 'Profile'}).click();
      await page.keyboard.press('ArrowRight');
      await expect(page.getByRole('tab', {selected: true})).toHaveText('Billing');
      await expect(page.getByRole('tabpanel')).toHaveText('No invoices yet');
    },
  },
  {
    name: 'checkbox',
    steps: [
      check('label=Accept the terms'),
      is('role=checkbox', 'checked'),
    ],
    async twin(page) {
      await page.getByLabel('Accept the terms').check();
      await expect(page.getByRole('checkbox')).toBeChecked();
    },
  },
  {
    name: 'slider-by-pointer',
    steps: [
      click('testid=zoom', {position: {x: 160, y: 10}}),
      attribute('role=slider[name=Zoom]', 'aria-valuenow', '80'),
    ],
    async twin(page) {
      await page.getByTestId('zoom').click({position: {x: 160, y: 10}});
      await expect(page.getByRole('slider', {name: 'Zoom'})).toHaveAttribute('aria-valuenow', '80');
    },
  },
  {
    name: 'popover',
    steps: [
      click('role=button[name=Size]'),
      fill('label=Width', '240'),
      press('Escape'),
      is('role=button[name=Size]', 'focused'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Size'}).click();
      await page.getByLabel('Width').fill('240');
      await page.keyboard.press('Escape');
      await expect(page.getByRole('button', {name: 'Size'})).toBeFocused();
    },
  },
];
