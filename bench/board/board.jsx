// A signed-in single-page app of the usual weight.
import {useEffect, useState} from 'react';
import {createRoot} from 'react-dom/client';
import * as ui from '@mui/material';

/** @typedef {{title: string, urgent: boolean}} Task */

// Keep all of MUI in the bundle: a real app ships far more than one screen uses.
Object.assign(globalThis, {ui});

/**
 * Gets path, or posts body to it. The answer is null if the server refuses.
 * @param {string} path
 * @param {object} [body]
 */
async function api(path, body) {
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers: {Authorization: localStorage.token ?? ''},
    body: body && JSON.stringify(body),
  });
  return response.ok ? response.json() : null;
}

/** @param {{done: () => void}} props */
function SignIn({done}) {
  const [email, setEmail] = useState('');
  /** @param {import('react').SyntheticEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    localStorage.token = (await api('/api/session', {email})).token;
    done();
  };
  return (
    <form onSubmit={submit}>
      <ui.TextField id="email" label="Email" value={email} onChange={(e) => setEmail(e.target.value)} />
      <ui.Button type="submit">Sign in</ui.Button>
    </form>
  );
}

/** @param {{add: (task: Task) => void}} props */
function NewTask({add}) {
  const [title, setTitle] = useState('');
  const [urgent, setUrgent] = useState(false);
  const checkbox = <ui.Checkbox checked={urgent} onChange={(e) => setUrgent(e.target.checked)} />;
  return (
    <ui.Stack direction="row" spacing={2}>
      <ui.TextField id="title" label="Title" value={title} onChange={(e) => setTitle(e.target.value)} />
      <ui.FormControlLabel label="Urgent" control={checkbox} />
      <ui.Button onClick={async () => add(await api('/api/tasks', {title, urgent}))}>Save</ui.Button>
    </ui.Stack>
  );
}

function Board() {
  // The tasks are undefined while they load, and null for a visitor who is signed out.
  const [tasks, setTasks] = useState(/** @type {Task[] | null | undefined} */ (undefined));
  const [adding, setAdding] = useState(false);
  const load = () => {
    api('/api/tasks').then(setTasks);
  };
  useEffect(load, []);
  if (tasks === undefined) return null;
  if (tasks === null) return <SignIn done={load} />;

  /** @param {Task} task */
  const add = (task) => {
    setTasks([task, ...tasks]);
    setAdding(false);
  };
  return (
    <ui.Container>
      <ui.Typography variant="h4" component="h1">Tasks</ui.Typography>
      {adding ? <NewTask add={add} /> : <ui.Button onClick={() => setAdding(true)}>New task</ui.Button>}
      <ui.Table size="small">
        <ui.TableBody>
          {tasks.map((task) => (
            <ui.TableRow key={task.title}>
              <ui.TableCell>{task.title}</ui.TableCell>
              <ui.TableCell><ui.Chip label={task.urgent ? 'urgent' : 'later'} /></ui.TableCell>
            </ui.TableRow>
          ))}
        </ui.TableBody>
      </ui.Table>
    </ui.Container>
  );
}

createRoot(/** @type {HTMLElement} */ (document.getElementById('root'))).render(<Board />);
