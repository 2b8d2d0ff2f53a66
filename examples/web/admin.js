const idleLimit = 15 * 60 * 1000;
const sessionLength = 60 * 60 * 1000;

/** @param {string} selector */
const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {string[]} */
let people = [];

function show() {
  find('tbody').replaceChildren(...people.map(email => {
    const button = Object.assign(document.createElement('button'), {textContent: 'Remove'});
    button.addEventListener('click', () => remove(email));
    const row = document.createElement('tr');
    Object.assign(row.insertCell(), {className: 'email', textContent: email});
    row.insertCell().append(button);
    return row;
  }));
}

async function load() {
  const response = await fetch('/api/people');
  if (!response.ok) {
    find('[role=status]').textContent = 'The list could not be loaded.';
    return;
  }
  people = await response.json();
  show();
}

/** @param {string} email */
async function remove(email) {
  if (confirm(`Remove ${email}?`)) {
    await fetch(`/api/people/${encodeURIComponent(email)}`, {method: 'DELETE'});
    await load();
  }
}

find('#sort').addEventListener('click', () => {
  people.sort();
  show();
});

find('#copy').addEventListener('click', async () => {
  await navigator.clipboard.writeText(people.join(', '));
  find('[role=status]').textContent = 'Copied.';
});

setTimeout(() => {
  find('main').hidden = true;
  find('[role=status]').textContent = 'Locked. Reload to go on.';
}, idleLimit);

// The server then asks for a new sign-in.
setTimeout(() => location.reload(), sessionLength);

load();
