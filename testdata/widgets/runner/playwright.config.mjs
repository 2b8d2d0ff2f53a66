import {join} from 'node:path';

const {folder, browser, baseURL} = JSON.parse(process.env.WIDGETS);

export default {
  testMatch: 'twins.spec.mjs',
  fullyParallel: true,
  workers: 2,
  outputDir: join(folder, 'artifacts'),
  reporter: [['list'], ['./reporter.mjs', {file: join(folder, 'results.json')}]],
  use: {baseURL, launchOptions: {executablePath: browser, args: ['--disable-quic']}},
};
