import {expect} from '@playwright/test';
import {click, fill, is, text, value} from '../steps.mjs';

export default [
  {
    name: 'form-and-toast',
    steps: [
      fill('label=Nickname', 'Pip'),
      click('role=button[name=Save]'),
      is('text=Saved Pip', 'visible'),
    ],
    async twin(page) {
      await page.getByLabel('Nickname').fill('Pip');
      await page.getByRole('button', {name: 'Save'}).click();
      await expect(page.getByText('Saved Pip')).toBeVisible();
    },
  },
  {
    name: 'select',
    steps: [
      click('role=combobox[name=Language]'),
      click('role=option[name=Finnish]'),
      value('role=combobox[name=Language]', 'Finnish'),
    ],
    async twin(page) {
      await page.getByRole('combobox', {name: 'Language'}).click();
      await page.getByRole('option', {name: 'Finnish'}).click();
      await expect(page.getByRole('combobox', {name: 'Language'})).toHaveValue('Finnish');
    },
  },
  {
    name: 'switch',
    steps: [
      click('text=Dark mode'),
      is('role=switch[name=Dark mode]', 'checked'),
    ],
    async twin(page) {
      await page.getByText('Dark mode').click();
      await expect(page.getByRole('switch', {name: 'Dark mode'})).toBeChecked();
    },
  },
  {
    name: 'dialog',
    bug: {flag: 'stuck-dialog', step: 4, why: 'the dialog, in a shadow root, does not close'},
    steps: [
      click('role=button[name=Read the terms]'),
      is('role=dialog[name=Terms of use]', 'visible'),
      click('role=button[name=Close]'),
      is('role=dialog', 'hidden'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Read the terms'}).click();
      await expect(page.getByRole('dialog', {name: 'Terms of use'})).toBeVisible();
      await page.getByRole('button', {name: 'Close'}).click();
      await expect(page.getByRole('dialog')).toBeHidden(limit);
    },
  },
  {
    name: 'dropdown',
    steps: [
      click('role=button[name=Sort]'),
      click('role=menuitem[name=Cheapest]'),
      is('text=Sorted by price', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Sort'}).click();
      await page.getByRole('menuitem', {name: 'Cheapest'}).click();
      await expect(page.getByText('Sorted by price')).toBeVisible();
    },
  },
  {
    name: 'details',
    bug: {flag: 'stuck-details', step: 2, why: 'the panel never opens'},
    steps: [
      click('role=button[name=Warranty]'),
      is('text=Two years on all parts', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Warranty'}).click();
      await expect(page.getByText('Two years on all parts')).toBeVisible(limit);
    },
  },
  {
    name: 'tabs',
    steps: [
      click('role=tab[name=Reviews]'),
      text('role=tabpanel', 'Four stars from nine buyers'),
      is('text=Weighs two kilos', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('tab', {name: 'Reviews'}).click();
      await expect(page.getByRole('tabpanel')).toHaveText('Four stars from nine buyers');
      await expect(page.getByText('Weighs two kilos')).toBeHidden();
    },
  },
];
