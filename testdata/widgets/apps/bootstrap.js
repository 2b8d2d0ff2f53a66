import 'bootstrap/dist/css/bootstrap.min.css';
import {Toast, Tooltip} from 'bootstrap';
import {bug} from './shared/app.js';

const byId = (id) => document.getElementById(id);

new Tooltip(byId('archive'));

byId('notify').addEventListener('click', () => {
  if (bug === 'transparent-toast') byId('toasts').classList.add('opacity-0');
  Toast.getOrCreateInstance(byId('toast')).show();
});

byId('address').addEventListener('submit', (event) => {
  event.preventDefault();
  event.target.classList.add('was-validated');
});

if (bug === 'clipped-accordion') byId('returns').style.cssText = 'max-height: 0; overflow: hidden';
if (bug === 'stuck-backdrop') {
  byId('confirm').addEventListener('hidden.bs.modal', () => {
    document.body.insertAdjacentHTML('beforeend', '<div class="modal-backdrop show"></div>');
  });
}
