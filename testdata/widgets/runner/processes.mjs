import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, existsSync, openSync, readFileSync} from 'node:fs';
import {availableParallelism} from 'node:os';
import {join} from 'node:path';

// Runs a tool in folder, and returns the results.json that it wrote there. Its output goes to output.txt.
export async function runTool(program, args, folder, env) {
  const output = join(folder, 'output.txt');
  const log = openSync(output, 'w');
  try {
    await once(spawn(program, args, {cwd: folder, env: {...process.env, ...env}, stdio: ['ignore', log, log]}), 'close');
  } finally {
    closeSync(log);
  }
  const results = join(folder, 'results.json');
  if (existsSync(results)) return JSON.parse(readFileSync(results, 'utf8'));
  console.error(`${program} wrote no results:\n${readFileSync(output, 'utf8')}`);
  return undefined;
}

// Starts a spinning process for each core, and returns a function that ends them.
// Each also ends by itself once this process is gone.
export function keepCoresBusy() {
  const spin = `while (process.ppid === ${process.pid}) for (let i = 0; i < 1e8; i++);`;
  const children = Array.from({length: availableParallelism()}, () => spawn(process.execPath, ['-e', spin], {stdio: 'ignore'}));
  return () => children.forEach((child) => child.kill());
}
