import {mkdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const bundles = join(root, 'out', 'bundles');

// Returns an empty folder for one tool's files in one run.
export function runFolder(tool, run) {
  const folder = join(root, 'out', `${tool}-${run}`);
  rmSync(folder, {recursive: true, force: true});
  mkdirSync(folder, {recursive: true});
  return folder;
}
