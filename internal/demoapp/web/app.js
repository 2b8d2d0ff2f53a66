'use strict';

const $ = (selector) => document.querySelector(selector);

let me; // the name of whoever is signed in
let socket; // of the room on screen

async function api(method, url, body) {
  const response = await fetch(url, {
    method,
    headers: body && {'Content-Type': 'application/json'},
    body: body && JSON.stringify(body),
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `The server answered ${response.status}.`);
  return answer;
}

function showError(text) {
  $('#error').textContent = text;
  $('#error').hidden = !text;
}

// attempt runs an action and shows the user why it failed, if it does.
async function attempt(action) {
  showError('');
  try {
    await action();
  } catch (error) {
    showError(error.message);
  }
}

function onSubmit(selector, action) {
  $(selector).addEventListener('submit', (event) => {
    event.preventDefault();
    attempt(async () => {
      await action(event);
      event.target.reset();
    });
  });
}

function element(tag, className, ...content) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...content);
  return node;
}

// Views

function show(view) {
  for (const section of document.querySelectorAll('section')) section.hidden = section.id !== `${view}-view`;
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = (link.hash === '#/notes') === (view === 'notes') ? 'page' : null;
  }
  $('#who').textContent = me ?? '';
  $('#menu').hidden = !me;
}

async function route() {
  leaveRoom();
  const [, page, room] = location.hash.split('/');
  if (!me) return show('welcome');
  if (page === 'chat') return room ? enterRoom(room) : show('lobby');

  const {hash} = location;
  const {notes} = await api('GET', '/api/notes');
  if (!me || hash !== location.hash) return; // the user has moved on
  $('#notes').replaceChildren(...notes.map(noteItem));
  show('notes');
}

// Account

onSubmit('#account-form', async ({submitter}) => {
  ({name: me} = await api('POST', submitter.value, {name: $('#name').value, password: $('#password').value}));
  await route();
});

$('#sign-out').addEventListener('click', () => attempt(async () => {
  await api('DELETE', '/api/session');
  me = undefined;
  $('#notes').replaceChildren();
  await route();
}));

// Notes

function noteItem(note) {
  const url = `/api/notes/${note.id}`;
  const item = $('#note-template').content.firstElementChild.cloneNode(true);
  const box = item.querySelector('input');
  const draw = () => item.classList.toggle('done', box.checked = note.done);
  item.querySelector('span').textContent = note.text;
  draw();

  box.addEventListener('change', () => attempt(async () => {
    try {
      note = await api('PATCH', url, {done: box.checked});
    } finally {
      draw();
    }
  }));
  item.querySelector('button').addEventListener('click', () => attempt(async () => {
    await api('DELETE', url);
    item.remove();
  }));
  return item;
}

onSubmit('#note-form', async () => {
  $('#notes').append(noteItem(await api('POST', '/api/notes', {text: $('#new-note').value})));
});

// Chat

function enterRoom(room) {
  $('#room-name').textContent = `#${room}`;
  $('#people').replaceChildren();
  $('#messages').replaceChildren();
  show('room');

  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/ws/rooms/${encodeURIComponent(room)}`);
  socket.onopen = () => { $('#composer').disabled = false; };
  socket.onclose = () => {
    leaveRoom();
    showError('The connection to the room is closed. Reload to try again.');
  };
  socket.onmessage = ({data}) => {
    const {message, people} = JSON.parse(data);
    if (people) $('#people').replaceChildren(...people.map((name) => element('li', '', name)));
    if (message) {
      const list = $('#messages');
      list.append(element('li', message.from === me ? 'mine' : '',
        element('span', 'from', message.from), element('span', 'text', message.text)));
      list.scrollTop = list.scrollHeight;
    }
  };
}

function leaveRoom() {
  if (!socket) return;
  socket.onclose = null;
  socket.close();
  socket = undefined;
  $('#composer').disabled = true;
}

onSubmit('#room-form', () => { location.hash = `#/chat/${$('#room').value.toLowerCase()}`; });
onSubmit('#message-form', () => socket.send(JSON.stringify({text: $('#message').value})));

addEventListener('hashchange', () => attempt(route));
attempt(async () => {
  ({name: me} = await api('GET', '/api/session'));
  await route();
});
