// The JSON API that the apps share.
import {setTimeout as sleep} from 'node:timers/promises';

const cities = ['Bergen', 'Berlin', 'Bern', 'Lima', 'Lisbon', 'Oslo', 'Porto', 'Quito'];
const json = (status, value) => ({status, type: 'application/json', body: JSON.stringify(value)});

export const findCities = (part) => cities.filter((city) => city.toLowerCase().includes(part.toLowerCase()));

export default {
  async 'GET /api/cities'({query}) {
    await sleep(120);
    return json(200, findCities(query.get('q') ?? ''));
  },

  async 'POST /api/save'({session}) {
    const saves = ++session.saves;
    await sleep(session.bug === 'refused' ? 700 : 100);
    if (session.bug === 'refused') return json(409, {error: 'Could not save'});
    if (session.bug === 'server-error') return json(500, {error: 'Could not save'});
    return json(200, {saves});
  },

  async 'POST /api/export'() {
    await sleep(1200);
    return json(200, {rows: 42});
  },
};
