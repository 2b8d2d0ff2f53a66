import {expect} from '@playwright/test';
import {click, fill, is, type, value} from '../steps.mjs';

export default [
  {
    name: 'imask-typed',
    bug: {flag: 'short-mask', step: 2, why: 'the mask drops the last digit'},
    steps: [
      type('label=Phone', '2025550143'),
      value('label=Phone', '(202) 555-0143'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Phone').pressSequentially('2025550143');
      await expect(page.getByLabel('Phone')).toHaveValue('(202) 555-0143', limit);
    },
  },
  {
    name: 'imask-filled',
    steps: [
      fill('label=Card number', '4000123412341234'),
      value('label=Card number', '4000 1234 1234 1234'),
    ],
    async twin(page) {
      await page.getByLabel('Card number').fill('4000123412341234');
      await expect(page.getByLabel('Card number')).toHaveValue('4000 1234 1234 1234');
    },
  },
  {
    name: 'imask-filtered',
    steps: [
      type('label=Plate', 'k7x 204'),
      value('label=Plate', 'KX-204'),
    ],
    async twin(page) {
      await page.getByLabel('Plate').pressSequentially('k7x 204');
      await expect(page.getByLabel('Plate')).toHaveValue('KX-204');
    },
  },
  {
    name: 'maskito-date',
    steps: [
      type('label=Date of birth', '09111984'),
      value('label=Date of birth', '09/11/1984'),
    ],
    async twin(page) {
      await page.getByLabel('Date of birth').pressSequentially('09111984');
      await expect(page.getByLabel('Date of birth')).toHaveValue('09/11/1984');
    },
  },
  {
    name: 'maskito-amount',
    steps: [
      fill('label=Amount', '12345.67'),
      value('label=Amount', '$12,345.67'),
      fill('label=Amount', '9000'),
      value('label=Amount', '$9,000'),
    ],
    async twin(page) {
      await page.getByLabel('Amount').fill('12345.67');
      await expect(page.getByLabel('Amount')).toHaveValue('$12,345.67');
      await page.getByLabel('Amount').fill('9000');
      await expect(page.getByLabel('Amount')).toHaveValue('$9,000');
    },
  },
  {
    name: 'one-time-code',
    steps: [
      fill('label=Verification code', '482913'),
      is('text=Code accepted', 'visible'),
    ],
    async twin(page) {
      await page.getByLabel('Verification code').fill('482913');
      await expect(page.getByText('Code accepted')).toBeVisible();
    },
  },
  {
    name: 'code-in-boxes',
    steps: [
      type('label=Digit 1', '7301'),
      is('text=Unlocked with 7301', 'visible'),
    ],
    async twin(page) {
      await page.getByLabel('Digit 1').pressSequentially('7301');
      await expect(page.getByText('Unlocked with 7301')).toBeVisible();
    },
  },
  {
    name: 'controlled-field',
    bug: {flag: 'dropped-input', step: 1, why: 'the field drops all input, so the transfer has no reference'},
    steps: [
      fill('label=Reference', 'Rent for May'),
      click('role=button[name=Transfer]'),
      is('text=Transfer sent', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByLabel('Reference').fill('Rent for May', limit);
      await page.getByRole('button', {name: 'Transfer'}).click();
      await expect(page.getByText('Transfer sent')).toBeVisible();
    },
  },
];
