import {mkdirSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {failingWait} from './jobs.mjs';
import {runFolder} from './paths.mjs';
import {runTool} from './processes.mjs';

function sequence({id, url, steps, bug}) {
  const commands = structuredClone(steps);
  if (bug?.step) commands[bug.step - 1].params.timeoutMs = failingWait;
  return {name: id.replace('/', '-'), rules: 2, startUrl: url, commands};
}

function outcome({verdict, unloadable, failedStep, error, reason}) {
  const ran = !unloadable && (verdict === 'pass' || verdict === 'fail');
  return {ran, passed: verdict === 'pass', step: failedStep, text: error || reason || ''};
}

// Runs the jobs' sequences, and returns their outcomes by id.
export async function runSeqtest({jobs, run, bin, browser, baseURL}) {
  const folder = runFolder('seqtest', run);
  for (const job of jobs) {
    const file = join(folder, 'sequences', `${job.id}.json`);
    mkdirSync(dirname(file), {recursive: true});
    writeFileSync(file, `${JSON.stringify(sequence(job), null, 2)}\n`);
  }
  const args = ['run', '--dir', 'sequences', '--base-url', baseURL, '--parallel', '2', '--results', 'results.json'];
  const results = await runTool(bin, args, folder, {SEQTEST_BROWSER: browser});
  return new Map(results?.sequences.map((result) => [result.path.replace(/\.json$/, ''), outcome(result)]));
}
