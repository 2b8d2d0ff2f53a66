// Replays the recording on standard input.
import {readFileSync} from 'node:fs';
import puppeteer from 'puppeteer';
import {createRunner, parse, PuppeteerRunnerExtension} from '@puppeteer/replay';

const browser = await puppeteer.launch({args: ['--no-sandbox']});
try {
  const flow = parse(JSON.parse(readFileSync(0, 'utf8')));
  await (await createRunner(flow, new PuppeteerRunnerExtension(browser, await browser.newPage()))).run();
} finally {
  await browser.close();
}
