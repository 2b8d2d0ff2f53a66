import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {bundles, root} from '../runner/paths.mjs';

export const escapeHTML = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

// Returns a whole document that loads the app's bundle.
export function page(app, title, body) {
  const styled = existsSync(join(bundles, app, 'main.css'));
  return `<!doctype html>
<html lang="en">
<head>
<title>${title}</title>
<style>html body { margin: 24px; max-width: 760px; font-family: sans-serif } section { margin: 16px 0 }</style>
${styled ? `<link rel="stylesheet" href="/bundles/${app}/main.css">` : ''}
<script type="module" src="/bundles/${app}/main.js"></script>
</head>
<body>${body}</body>
</html>`;
}

// The body is apps/APP.html or, for an app that renders everything itself, a place to mount it.
export function firstPage(app) {
  const file = join(root, 'apps', `${app}.html`);
  return page(app, app, existsSync(file) ? readFileSync(file, 'utf8') : '<div id="app"></div>');
}
