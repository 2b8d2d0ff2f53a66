import {test} from '@playwright/test';
import {failingWait, loadJobs} from './jobs.mjs';

for (const job of await loadJobs(JSON.parse(process.env.WIDGETS).only)) {
  test(job.id, async ({page}) => {
    await page.goto(job.url);
    await job.twin(page, job.bug ? {timeout: failingWait} : {});
  });
}
