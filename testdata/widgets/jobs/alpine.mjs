import {expect} from '@playwright/test';
import {click, contains, fill, is, press, text} from '../steps.mjs';

export default [
  {
    name: 'click-outside',
    steps: [
      click('role=button[name=Account]'),
      is('role=link[name=Sign out]', 'visible'),
      click('role=heading[name=Latest news]'),
      is('role=link[name=Sign out]', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Account'}).click();
      await expect(page.getByRole('link', {name: 'Sign out'})).toBeVisible();
      await page.getByRole('heading', {name: 'Latest news'}).click();
      await expect(page.getByRole('link', {name: 'Sign out'})).toBeHidden();
    },
  },
  {
    name: 'collapse',
    steps: [
      is('text=Parcels leave', 'hidden'),
      click('role=button[name=Shipping times]'),
      is('text=Parcels leave', 'visible'),
    ],
    async twin(page) {
      await expect(page.getByText('Parcels leave')).toBeHidden();
      await page.getByRole('button', {name: 'Shipping times'}).click();
      await expect(page.getByText('Parcels leave')).toBeVisible();
    },
  },
  {
    name: 'focus-trap',
    steps: [
      click('role=button[name=Invite]'),
      is('label=Guest', 'focused'),
      press('Shift+Tab'),
      is('role=button[name=Send]', 'focused'),
      press('Escape'),
      is('role=dialog', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Invite'}).click();
      await expect(page.getByLabel('Guest')).toBeFocused();
      await page.keyboard.press('Shift+Tab');
      await expect(page.getByRole('button', {name: 'Send'})).toBeFocused();
      await page.keyboard.press('Escape');
      await expect(page.getByRole('dialog')).toBeHidden();
    },
  },
  {
    name: 'optimistic-like',
    bug: {flag: 'refused', step: 2, why: 'the server refuses, and the count is rolled back'},
    steps: [
      click('role=button[name=Like]'),
      text('testid=likes', '8'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Like'}).click();
      await expect(page.getByTestId('likes')).toHaveText('8', limit);
    },
  },
  {
    name: 'brief-toast',
    bug: {flag: 'no-toast', step: 2, why: 'the toast is never shown'},
    steps: [
      click('role=button[name=Copy link]'),
      is('text=Link copied', 'visible'),
      is('text=Link copied', 'hidden'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Copy link'}).click();
      await expect(page.getByText('Link copied')).toBeVisible(limit);
      await expect(page.getByText('Link copied')).toBeHidden();
    },
  },
  {
    name: 'coupon',
    bug: {flag: 'text-hidden', step: 3, why: 'the discount is only in a hidden node'},
    steps: [
      fill('placeholder=Coupon', 'SPRING'),
      click('role=button[name=Apply]'),
      contains('testid=total', '10% discount'),
    ],
    async twin(page, limit) {
      await page.getByPlaceholder('Coupon').fill('SPRING');
      await page.getByRole('button', {name: 'Apply'}).click();
      await expect(page.getByTestId('total')).toContainText('10% discount', limit);
    },
  },
];
