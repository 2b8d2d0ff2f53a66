import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/alert/alert.js';
import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/details/details.js';
import '@shoelace-style/shoelace/dist/components/dialog/dialog.js';
import '@shoelace-style/shoelace/dist/components/dropdown/dropdown.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/menu/menu.js';
import '@shoelace-style/shoelace/dist/components/menu-item/menu-item.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/components/tab/tab.js';
import '@shoelace-style/shoelace/dist/components/tab-group/tab-group.js';
import '@shoelace-style/shoelace/dist/components/tab-panel/tab-panel.js';
import {bug, save} from './shared/app.js';

const one = (selector) => document.querySelector(selector);

one('#terms').addEventListener('click', () => one('sl-dialog').show());
one('sl-menu').addEventListener('sl-select', (event) => (one('#order').textContent = `Sorted by ${event.detail.item.value}`));
one('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  await save();
  one('sl-alert span').textContent = `Saved ${new FormData(event.target).get('nickname')}`;
  one('sl-alert').toast();
});

if (bug === 'stuck-dialog') one('sl-dialog').addEventListener('sl-request-close', (event) => event.preventDefault());
if (bug === 'stuck-details') one('sl-details').addEventListener('sl-show', (event) => event.preventDefault());
