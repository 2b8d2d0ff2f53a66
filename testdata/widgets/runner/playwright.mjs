import {join} from 'node:path';
import {root, runFolder} from './paths.mjs';
import {runTool} from './processes.mjs';

function outcome(job, {status, steps, failedStep, error}) {
  const passed = status === 'passed';
  if (passed && steps !== job.steps.length) {
    return {ran: false, text: `the twin has ${steps} steps, and the sequence ${job.steps.length}`};
  }
  return {ran: passed || status === 'failed' || status === 'timedOut', passed, step: failedStep, text: error};
}

// Runs the jobs' twins, and returns their outcomes by id.
export async function runPlaywright({jobs, run, only, browser, baseURL}) {
  const folder = runFolder('playwright', run);
  const args = [join(root, 'node_modules/@playwright/test/cli.js'), 'test', '--config', join(root, 'runner/playwright.config.mjs')];
  const env = {WIDGETS: JSON.stringify({folder, only, browser, baseURL})};
  const results = await runTool(process.execPath, args, folder, env) ?? {};
  return new Map(jobs.filter((job) => results[job.id]).map((job) => [job.id, outcome(job, results[job.id])]));
}
