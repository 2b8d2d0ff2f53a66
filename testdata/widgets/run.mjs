// Runs every job in seqtest and in Playwright Test, and compares their verdicts. See README.md.
import {resolve} from 'node:path';
import {parseArgs} from 'node:util';
import {findBrowser} from './runner/browser.mjs';
import {build} from './runner/build.mjs';
import {loadJobs} from './runner/jobs.mjs';
import {root} from './runner/paths.mjs';
import {runPlaywright} from './runner/playwright.mjs';
import {keepCoresBusy} from './runner/processes.mjs';
import {judge, objections, printScore} from './runner/score.mjs';
import {runSeqtest} from './runner/seqtest.mjs';
import {serve} from './server/server.mjs';

const tools = {seqtest: runSeqtest, playwright: runPlaywright};

async function readSettings() {
  const {values} = parseArgs({
    options: {
      runs: {type: 'string', default: '1'},
      busy: {type: 'boolean', default: false},
      only: {type: 'string', default: ''},
      tool: {type: 'string'},
      bin: {type: 'string', default: resolve(root, '../../bin/seqtest')},
    },
  });
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error('--runs takes a whole number, from 1');
  if (values.tool !== undefined && !Object.hasOwn(tools, values.tool)) throw new Error('--tool takes seqtest or playwright');
  const jobs = await loadJobs(values.only);
  if (jobs.length === 0) throw new Error(`no job matches ${values.only}`);
  return {...values, runs: Number(values.runs), bin: resolve(values.bin), jobs, browser: findBrowser()};
}

// Runs the jobs once in each tool, and returns what speaks against the run.
async function runOnce(settings) {
  const scores = {};
  for (const tool of settings.tool ? [settings.tool] : Object.keys(tools)) {
    const start = performance.now();
    const outcomes = await tools[tool](settings);
    scores[tool] = settings.jobs.map((job) => judge(job, outcomes.get(job.id)));
    printScore(tool, scores[tool], (performance.now() - start) / 1000);
  }
  return objections(scores);
}

async function main() {
  const settings = await readSettings();
  const {jobs, runs, busy} = settings;
  await build(new Set(jobs.map((job) => job.app)));
  const server = await serve();
  const release = busy ? keepCoresBusy() : () => {};
  console.log(`${jobs.length} jobs, ${jobs.filter((job) => job.bug).length} of them on a broken app, in ${settings.browser}`);
  const faults = [];
  try {
    for (let run = 1; run <= runs; run++) {
      console.log(`\nRun ${run} of ${runs}${busy ? ', with every core busy' : ''}`);
      const found = await runOnce({...settings, run, baseURL: server.url});
      faults.push(...found.map((fault) => `run ${run}: ${fault}`));
    }
  } finally {
    release();
    server.close();
  }
  console.log(faults.length > 0 ? `\nFAIL\n${faults.map((fault) => `  ${fault}`).join('\n')}` : '\nok');
  return faults.length > 0 ? 1 : 0;
}

process.exitCode = await main().catch((error) => {
  console.error(`widgets: ${error.message}`);
  return 2;
});
