import {expect} from '@playwright/test';
import {click, count, fill, is, navigate, text} from '../steps.mjs';

export default [
  {
    name: 'lazy-route',
    bug: {flag: 'missing-reports', step: 2, cause: /reports-\w+\.js/, why: 'the chunk of the route is missing'},
    steps: [
      click('role=link[name=Reports]'),
      text('role=heading', 'Sales reports'),
      navigate('reload'),
      text('role=heading', 'Sales reports'),
    ],
    async twin(page, limit) {
      await page.getByRole('link', {name: 'Reports'}).click();
      await expect(page.getByRole('heading')).toHaveText('Sales reports', limit);
      await page.reload();
      await expect(page.getByRole('heading')).toHaveText('Sales reports');
    },
  },
  {
    name: 'nested-chunk',
    steps: [
      click('role=link[name=Reports]'),
      click('role=button[name=Show chart]'),
      is('role=img[name=Sales by month]', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('link', {name: 'Reports'}).click();
      await page.getByRole('button', {name: 'Show chart'}).click();
      await expect(page.getByRole('img', {name: 'Sales by month'})).toBeVisible();
    },
  },
  {
    name: 'lazy-validation',
    bug: {flag: 'missing-support', cause: /support-\w+\.js/, why: 'a chunk that loads in the background is missing'},
    steps: [
      fill('label=Voucher', 'nope'),
      click('role=button[name=Redeem]'),
      text('role=alert', 'Unknown voucher'),
    ],
    async twin(page) {
      await page.getByLabel('Voucher').fill('nope');
      await page.getByRole('button', {name: 'Redeem'}).click();
      await expect(page.getByRole('alert')).toHaveText('Unknown voucher');
    },
  },
  {
    name: 'redeem-without-error',
    bug: {flag: 'refused', step: 3, why: 'an error arrives after a chunk and a request, while the job checks that there is none'},
    steps: [
      fill('label=Voucher', 'GIFT25'),
      click('role=button[name=Redeem]'),
      count('role=alert', 0),
    ],
    async twin(page, limit) {
      await page.getByLabel('Voucher').fill('GIFT25');
      await page.getByRole('button', {name: 'Redeem'}).click();
      await expect(page.getByRole('alert')).toHaveCount(0, limit);
    },
  },
];
