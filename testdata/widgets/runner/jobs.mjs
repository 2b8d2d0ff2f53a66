import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {root} from './paths.mjs';

// How long, in ms, either tool waits at the step that is meant to fail.
export const failingWait = 2500;

// An entry is a job on the sound app and, if it names a bug, a second job on the broken one.
function variants(app, {name, steps, twin, bug}) {
  const sound = {id: `${app}/${name}`, app, url: `/${app}/`, steps, twin};
  if (!bug) return [sound];
  if (!bug.step && !bug.cause) throw new Error(`the bug of ${sound.id} needs a step or a cause`);
  return [sound, {...sound, id: `${sound.id}--${bug.flag}`, url: `${sound.url}?bug=${bug.flag}`, bug}];
}

// Returns the jobs whose id matches the regex only.
export async function loadJobs(only) {
  const jobs = [];
  for (const file of readdirSync(join(root, 'jobs')).filter((name) => name.endsWith('.mjs')).sort()) {
    const {default: entries} = await import(pathToFileURL(join(root, 'jobs', file)));
    jobs.push(...entries.flatMap((entry) => variants(file.replace('.mjs', ''), entry)));
  }
  return jobs.filter((job) => new RegExp(only).test(job.id));
}
