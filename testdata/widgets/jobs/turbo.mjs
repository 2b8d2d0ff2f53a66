import {expect} from '@playwright/test';
import {click, fill, is, navigate, press, text, title, url} from '../steps.mjs';

export default [
  {
    name: 'drive-and-back',
    steps: [
      click('role=link[name=Pricing]'),
      text('role=heading[level=1]', 'Plans and prices'),
      title('Pricing'),
      navigate('back'),
      is('role=heading[name=Team chat]', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('link', {name: 'Pricing'}).click();
      await expect(page.getByRole('heading', {level: 1})).toHaveText('Plans and prices');
      await expect(page).toHaveTitle('Pricing');
      await page.goBack();
      await expect(page.getByRole('heading', {name: 'Team chat'})).toBeVisible();
    },
  },
  {
    name: 'validation-then-redirect',
    steps: [
      click('role=link[name=Sign up]'),
      fill('label=Username', 'x'),
      click('role=button[name=Create account]'),
      text('role=alert', 'Username is too short'),
      fill('label=Username', 'xenia'),
      press('Enter', 'label=Username'),
      url('/welcome$'),
      text('role=heading', 'Welcome, xenia'),
    ],
    async twin(page) {
      await page.getByRole('link', {name: 'Sign up'}).click();
      await page.getByLabel('Username').fill('x');
      await page.getByRole('button', {name: 'Create account'}).click();
      await expect(page.getByRole('alert')).toHaveText('Username is too short');
      await page.getByLabel('Username').fill('xenia');
      await page.getByLabel('Username').press('Enter');
      await expect(page).toHaveURL(/\/welcome$/);
      await expect(page.getByRole('heading')).toHaveText('Welcome, xenia');
    },
  },
  {
    name: 'frame-edit',
    bug: {flag: 'wrong-frame', step: 2, cause: /did not contain the expected <turbo-frame/, why: 'the answer holds another frame, so no form appears'},
    steps: [
      click('role=link[name=Change topic]'),
      fill('label=Topic', 'Dinner'),
      click('role=button[name=Rename]'),
      text('role=heading[level=2]', 'Dinner'),
    ],
    async twin(page, limit) {
      await page.getByRole('link', {name: 'Change topic'}).click();
      await page.getByLabel('Topic').fill('Dinner', limit);
      await page.getByRole('button', {name: 'Rename'}).click();
      await expect(page.getByRole('heading', {level: 2})).toHaveText('Dinner');
    },
  },
  {
    name: 'stream-append',
    bug: {flag: 'posted-twice', step: 4, why: 'the message is appended twice'},
    steps: [
      fill('placeholder=Write a message', 'Soup today'),
      click('role=button[name=Send]'),
      text('role=status', '1 sent'),
      is('text=Soup today', 'visible'),
    ],
    async twin(page, limit) {
      await page.getByPlaceholder('Write a message').fill('Soup today');
      await page.getByRole('button', {name: 'Send'}).click();
      await expect(page.getByRole('status')).toHaveText('1 sent');
      await expect(page.getByText('Soup today')).toBeVisible(limit);
    },
  },
  {
    name: 'stream-remove',
    steps: [
      click('role=button[name=Dismiss]'),
      is('text=Maintenance tonight', 'hidden'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Dismiss'}).click();
      await expect(page.getByText('Maintenance tonight')).toBeHidden();
    },
  },
  {
    name: 'lazy-frame',
    steps: [
      click('text=Statistics'),
      is('text=/\\d+ people online/', 'visible'),
    ],
    async twin(page) {
      await page.getByText('Statistics').click();
      await expect(page.getByText(/\d+ people online/)).toBeVisible();
    },
  },
  {
    name: 'busy-button',
    steps: [
      click('role=button[name="Publish"]', {detectChanges: false}),
      is('role=button[name=Publishing]', 'disabled'),
      is('text=Published', 'visible'),
    ],
    async twin(page) {
      await page.getByRole('button', {name: 'Publish', exact: true}).click();
      await expect(page.getByRole('button', {name: 'Publishing'})).toBeDisabled();
      await expect(page.getByText('Published')).toBeVisible();
    },
  },
];
