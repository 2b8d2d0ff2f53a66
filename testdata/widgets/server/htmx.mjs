// The fragments of the htmx app.
import {setTimeout as sleep} from 'node:timers/promises';
import {findCities} from './api.mjs';
import {escapeHTML} from './pages.mjs';

export default {
  async 'GET /htmx/search'({query}) {
    await sleep(80);
    return findCities(query.get('q')).map((city) => `<li>${city}</li>`).join('');
  },

  'GET /htmx/contact': () => `<form hx-put="/htmx/contact" hx-swap="outerHTML">
    <label>Contact name <input name="name" value="Mira Holt"></label> <button>Save contact</button></form>`,

  'PUT /htmx/contact'({form, session}) {
    if (session.bug === 'server-error') return {status: 500, body: 'The database is locked'};
    return `<p>Contact: ${escapeHTML(form.get('name'))}</p>`;
  },

  'POST /htmx/cart'({session}) {
    const id = session.bug === 'wrong-oob-id' ? 'basket' : 'cart';
    return `Kettle added <span id="${id}" hx-swap-oob="innerHTML">${++session.saves}</span>`;
  },

  'DELETE /htmx/invoice': () => '',

  'GET /htmx/wizard'({query}) {
    const step = Number(query.get('step'));
    if (step === 4) return '<p>Setup finished</p>';
    return `<button hx-get="/htmx/wizard?step=${step + 1}" hx-swap="outerHTML">Finish part ${step}</button>`;
  },

  'GET /htmx/models'({query}) {
    const models = query.get('kind') === 'Bike' ? ['Gravel', 'Tandem'] : ['Coupe', 'Van'];
    return models.map((model) => `<option>${model}</option>`).join('');
  },

  'GET /htmx/import'({query}) {
    const done = Number(query.get('done'));
    if (done === 100) return '<p>Import complete</p>';
    return `<p hx-get="/htmx/import?done=${done + 25}" hx-trigger="load delay:350ms" hx-swap="outerHTML">Imported ${done}%</p>`;
  },

  'POST /htmx/subscribe'({session}) {
    if (session.bug === 'text-in-script') return 'Please wait <script>window.notice = "You are subscribed";</script>';
    return '<b>You are subscribed</b>';
  },
};
