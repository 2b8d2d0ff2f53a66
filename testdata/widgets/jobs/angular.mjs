import {expect} from '@playwright/test';
import {click, fill, is, press, select, text, type, uncheck} from '../steps.mjs';

export default [
  {
    name: 'validation',
    steps: [
      fill('label=Email', 'tove@'),
      press('Tab'),
      text('role=alert', 'Check the address'),
      is('role=button[name=Register]', 'disabled'),
    ],
    async twin(page) {
      await page.getByLabel('Email').fill('tove@');
      await page.keyboard.press('Tab');
      await expect(page.getByRole('alert')).toHaveText('Check the address');
      await expect(page.getByRole('button', {name: 'Register'})).toBeDisabled();
    },
  },
  {
    name: 'submit',
    bug: {flag: 'refused', step: 5, why: 'the server refuses the registration'},
    steps: [
      fill('label=Email', 'tove@example.org'),
      select('label=Plan', 'Team'),
      uncheck('label=Newsletter'),
      click('role=button[name=Register]'),
      text('role=status', 'Registered on the Team plan'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Email').fill('tove@example.org');
      await page.getByLabel('Plan').selectOption('Team');
      await page.getByLabel('Newsletter').uncheck();
      await page.getByRole('button', {name: 'Register'}).click();
      await expect(page.getByRole('status')).toHaveText('Registered on the Team plan', limit);
    },
  },
  {
    name: 'typeahead',
    steps: [
      type('placeholder=Find an office', 'os'),
      text('role=listitem', 'Oslo'),
    ],
    async twin(page) {
      await page.getByPlaceholder('Find an office').pressSequentially('os');
      await expect(page.getByRole('listitem')).toHaveText('Oslo');
    },
  },
  {
    name: 'prevented-link',
    bug: {flag: 'link-followed', step: 2, why: 'the link is followed, and the help is lost'},
    steps: [
      click('role=link[name=Help]'),
      is('text=Write to the front desk', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('link', {name: 'Help'}).click();
      await expect(page.getByText('Write to the front desk')).toBeVisible(limit);
    },
  },
  {
    name: 'prevented-key',
    steps: [
      fill('placeholder=Add a label', 'urgent'),
      press('Enter'),
      fill('placeholder=Add a label', 'sales'),
      press('Enter'),
      text('testid=labels', 'urgent, sales'),
    ],
    async twin(page) {
      await page.getByPlaceholder('Add a label').fill('urgent');
      await page.keyboard.press('Enter');
      await page.getByPlaceholder('Add a label').fill('sales');
      await page.keyboard.press('Enter');
      await expect(page.getByTestId('labels')).toHaveText('urgent, sales');
    },
  },
];
