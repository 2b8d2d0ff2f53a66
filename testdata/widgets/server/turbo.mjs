// The pages, frames and streams of the Turbo app.
import {setTimeout as sleep} from 'node:timers/promises';
import {escapeHTML, page} from './pages.mjs';

const stream = (action, target, html = '') =>
  `<turbo-stream action="${action}" target="${target}"><template>${html}</template></turbo-stream>`;
const streams = (...parts) => ({type: 'text/vnd.turbo-stream.html', body: parts.join('')});
const redirect = (to) => ({status: 303, headers: {Location: to}});

const signUp = (error) => page('turbo', 'Sign up', `<h1>Sign up</h1>${error ? `<p role="alert">${error}</p>` : ''}
  <form method="post" action="/turbo/signup"><label>Username <input name="user"></label> <button>Create account</button></form>`);

export default {
  async 'GET /turbo/pricing'() {
    await sleep(100);
    return page('turbo', 'Pricing', '<h1>Plans and prices</h1>');
  },

  'GET /turbo/signup': () => signUp(),

  'POST /turbo/signup'({form, session}) {
    if (form.get('user').length < 3) return {status: 422, body: signUp('Username is too short')};
    session.user = form.get('user');
    return redirect('/turbo/welcome');
  },

  'GET /turbo/welcome': ({session}) => page('turbo', 'Welcome', `<h1>Welcome, ${escapeHTML(session.user)}</h1>`),

  'GET /turbo/topic/edit': ({session}) => `<turbo-frame id="${session.bug === 'wrong-frame' ? 'subject' : 'topic'}">
    <form method="post" action="/turbo/topic"><label>Topic <input name="topic" value="Lunch"></label> <button>Rename</button></form>
    </turbo-frame>`,

  'POST /turbo/topic'({form, session}) {
    session.topic = form.get('topic');
    return redirect('/turbo/topic');
  },

  'GET /turbo/topic': ({session}) => `<turbo-frame id="topic"><h2>${escapeHTML(session.topic)}</h2></turbo-frame>`,

  'GET /turbo/stats': () => '<turbo-frame id="stats"><p>12 people online</p></turbo-frame>',

  async 'POST /turbo/messages'({form, session}) {
    await sleep(80);
    const message = stream('append', 'messages', `<li>${escapeHTML(form.get('body'))}</li>`);
    return streams(message.repeat(session.bug === 'posted-twice' ? 2 : 1), stream('update', 'sent', `${++session.saves} sent`));
  },

  'POST /turbo/dismiss': () => streams(stream('remove', 'notice')),

  async 'POST /turbo/publish'() {
    await sleep(1200);
    return streams(stream('update', 'state', 'Published'));
  },
};
