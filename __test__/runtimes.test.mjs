// Worker threads. Bun, Deno and the newest Node are in install/, which has to download them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { ROOT } from '../scripts/commands.mjs';
import { assertDoesJob } from './support/consumer.mjs';
import { eventually, isolated, namesOf, setUp } from './support/harness.mjs';

const t = setUp();

test('one worker after another does the main job, and the process then ends', () =>
  assertDoesJob(join(ROOT, '__test__/consumer'), [process.execPath, 'in-workers.mjs'], { times: 2 }));

test('a worker ended in the middle of a call takes its browser along, and no other', async () => {
  await t.load('<button onclick="add(`Still here`)">Go</button>');
  const visit = {};
  t.site.pages.set('/held', (_, response) => {
    visit.began = true;
    response.on('close', () => (visit.ended = true));
  });
  const program = `const { workerData: { entry, options, url } } = require('node:worker_threads'); require(entry).browser(options).open(url)`;
  const workerData = {
    entry: join(ROOT, 'dist/index.js'),
    options: isolated(t.site, { timeoutMs: 120_000 }),
    url: `${t.site.origin}/held`,
  };
  const worker = new Worker(program, { eval: true, workerData });
  await eventually(() => visit.began);
  await Promise.all([once(worker, 'exit'), worker.terminate()]);
  await eventually(() => visit.ended);
  assert.deepEqual(namesOf(await t.web.click({ name: 'Go' })), ['Go', 'Still here']);
});
