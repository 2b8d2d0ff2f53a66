import {expect} from '@playwright/test';
import {check, click, count, fill, hover, is, text, url} from '../steps.mjs';

export default [
  {
    name: 'modal',
    bug: {flag: 'stuck-backdrop', step: 5, why: 'the backdrop stays, and covers the page'},
    steps: [
      click('role=button[name=Remove project]'),
      is('role=dialog[name="Remove it?"]', 'visible'),
      click('role=button[name=Keep it]'),
      is('role=dialog', 'hidden'),
      click('role=tab[name=History]'),
      is('text=Created in May', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Remove project'}).click();
      await expect(page.getByRole('dialog', {name: 'Remove it?', exact: true})).toBeVisible();
      await page.getByRole('button', {name: 'Keep it'}).click();
      await expect(page.getByRole('dialog')).toBeHidden();
      await page.getByRole('tab', {name: 'History'}).click(limit);
      await expect(page.getByText('Created in May')).toBeVisible();
    },
  },
  {
    name: 'dropdown',
    steps: [
      click('role=button[name=Download]'),
      click('role=link[name=As PDF]'),
      url('#pdf$'),
      is('role=button[name=Download][expanded=false]', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Download'}).click();
      await page.getByRole('link', {name: 'As PDF'}).click();
      await expect(page).toHaveURL(/#pdf$/);
      await expect(page.getByRole('button', {name: 'Download', expanded: false})).toBeVisible();
    },
  },
  {
    name: 'accordion',
    bug: {flag: 'clipped-accordion', step: 2, why: 'the panel keeps a height of 0, so its text is never seen'},
    steps: [
      click('role=button[name=Returns]'),
      is('text=within 30 days', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Returns'}).click();
      await expect(page.getByText('within 30 days')).toBeVisible(limit);
    },
  },
  {
    name: 'toast',
    bug: {flag: 'transparent-toast', step: 2, why: 'the container of the toast is fully transparent'},
    steps: [
      click('role=button[name=Notify team]'),
      is('text=The team was notified', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByRole('button', {name: 'Notify team'}).click();
      await expect(page.getByText('The team was notified')).toBeVisible(limit);
    },
  },
  {
    name: 'tooltip',
    steps: [
      hover('role=button[name=Archive]'),
      text('role=tooltip', 'Moves it out of the list'),
      hover('role=tab[name=Overview]'),
      count('role=tooltip', 0),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Archive'}).hover();
      await expect(page.getByRole('tooltip')).toHaveText('Moves it out of the list');
      await page.getByRole('tab', {name: 'Overview'}).hover();
      await expect(page.getByRole('tooltip')).toHaveCount(0);
    },
  },
  {
    name: 'offcanvas-switch',
    steps: [
      click('role=button[name=Filters]'),
      check('role=switch[name=In stock]'),
      is('label=In stock', 'checked'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Filters'}).click();
      await page.getByRole('switch', {name: 'In stock'}).check();
      await expect(page.getByLabel('In stock')).toBeChecked();
    },
  },
  {
    name: 'validation',
    steps: [
      click('role=button[name=Use address]'),
      is('text=Enter a street', 'visible'),
      fill('label=Street', '4 Mill Lane'),
      is('text=Enter a street', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Use address'}).click();
      await expect(page.getByText('Enter a street')).toBeVisible();
      await page.getByLabel('Street').fill('4 Mill Lane');
      await expect(page.getByText('Enter a street')).toBeHidden();
    },
  },
];
