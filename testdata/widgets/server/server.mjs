import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {bundles} from '../runner/paths.mjs';
import api from './api.mjs';
import htmx from './htmx.mjs';
import {firstPage} from './pages.mjs';
import turbo from './turbo.mjs';

// A route takes {query, form, session}, and returns HTML or {status, type, headers, body}.
const routes = {...api, ...htmx, ...turbo};
const notFound = {status: 404, type: 'text/plain', body: 'Not found'};

// Each browser context has a session of its own, which remembers the bug that its first page asked for.
function sessionOf(sessions, request, response, url) {
  let id = /(?:^|; )session=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  if (!sessions.has(id)) {
    id = randomUUID();
    sessions.set(id, {bug: url.searchParams.get('bug'), saves: 0});
    response.setHeader('Set-Cookie', `session=${id}; Path=/`);
  }
  return sessions.get(id);
}

function bundle(app, name, {bug}) {
  const file = join(bundles, app, name);
  if (!existsSync(file) || bug === `missing-${name.split('-')[0]}`) return notFound;
  return {type: name.endsWith('.css') ? 'text/css' : 'text/javascript', body: readFileSync(file)};
}

async function answer(sessions, request, response) {
  const url = new URL(request.url, 'http://127.0.0.1');
  if (url.pathname === '/favicon.ico') return {status: 204};
  const session = sessionOf(sessions, request, response, url);
  const route = routes[`${request.method} ${url.pathname}`];
  if (route) return route({query: url.searchParams, form: new URLSearchParams(await text(request)), session});
  const asset = /^\/bundles\/(\w+)\/([\w-]+\.(?:js|css))$/.exec(url.pathname);
  if (asset) return bundle(asset[1], asset[2], session);
  const app = /^\/(\w+)\/\w*$/.exec(url.pathname)?.[1];
  return request.method === 'GET' && app && existsSync(join(bundles, app)) ? firstPage(app) : notFound;
}

// Serves the apps on a free loopback port.
export async function serve() {
  const sessions = new Map();
  const server = createServer(async (request, response) => {
    const reply = await answer(sessions, request, response).catch((error) => ({status: 500, type: 'text/plain', body: error.stack}));
    const {status = 200, type = 'text/html', headers, body} = typeof reply === 'string' ? {body: reply} : reply;
    response.writeHead(status, {'Content-Type': `${type}; charset=utf-8`, ...headers}).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections()};
}
