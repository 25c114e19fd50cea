// Each fault fails the calls that it touches, with its cause, and the next navigation works.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterEach, test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { browser } from '@intentic/browser';
import { command, endpointOf, processIds, WITH_PORT } from './support/debugging-port.mjs';
import { eventually, failure, isolated, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp({ settleMs: 20_000 });
const STUCK = `<button onclick="saw('click'); fetch('/hang')">Go</button>`;
const currentTab = async () => (await t.web.tabs()).find(({ active }) => active).targetId;

afterEach(async () => assert.deepEqual(namesOf(await t.load('<button>Fine</button>')), ['Fine']));

/** Makes `fault` happen while a click is settling. */
async function during(fault, code, web = t.web) {
  t.site.pages.set('/stuck', STUCK);
  t.site.seen.length = 0;
  const call = failure(web.click(refOf(await web.navigate(`${t.site.origin}/stuck`), 'Go')), code);
  await eventually(() => t.site.seen.length > 0);
  await fault();
  assert.equal((await call).effectMayHaveCommitted, true);
  await failure(web.snapshot(), code);
  await web.navigate(`${t.site.origin}/stuck`);
  assert.deepEqual(t.site.seen, ['click']);
}

const kill = async (type) =>
  (await processIds(t.options.profileDir, type)).forEach((pid) => process.kill(pid, 'SIGKILL'));

test('the browser is killed', () => during(() => kill('browser'), 'DISCONNECTED'));
test('the renderer crashes', () => during(() => kill('renderer'), 'TAB_CRASHED'));

test('the person closes the tab', async () => {
  await t.web.open(`${t.site.origin}/say`);
  await during(
    async () => command(t.options.profileDir, 'Target.closeTarget', { targetId: await currentTab() }),
    'TAB_CLOSED',
  );
});

test('the socket is cut', async (context) => {
  const options = isolated(t.site, { args: WITH_PORT });
  const owner = browser(options);
  context.after(() => owner.close());
  await owner.open();
  const { port, path } = endpointOf(options.profileDir);
  const sockets = [];
  const relay = createServer((client) => {
    const upstream = connect(port, '127.0.0.1');
    sockets.push(client, upstream);
    client
      .on('error', () => {})
      .pipe(upstream)
      .on('error', () => {})
      .pipe(client);
  });
  await new Promise((listening) => relay.listen(0, '127.0.0.1', listening));
  const web = browser({ cdpUrl: `ws://127.0.0.1:${relay.address().port}${path}`, outputDir: t.options.outputDir });
  await during(() => sockets.splice(0).forEach((socket) => socket.destroy()), 'DISCONNECTED', web);
  await web.close();
  relay.close();
});

test('a script loops for ever', async () => {
  const page = await t.load('<button onclick="for (;;);">Go</button>');
  const error = await failure(t.web.click(refOf(page, 'Go')), 'PAGE_UNRESPONSIVE');
  assert.deepEqual([/script/.test(error.message), error.effectMayHaveCommitted], [true, true]);
});

test('a script loops for ever while the page loads', async () => {
  t.site.pages.set('/loop', '<script>for (;;);</script>');
  assert.match(
    (await failure(t.web.navigate(`${t.site.origin}/loop`, { timeoutMs: 1500 }), 'PAGE_UNRESPONSIVE')).message,
    /script/,
  );
});

test('a cross-site frame loops for ever', async () => {
  const page = await t.load('<button onclick="add(`Works`)">Go</button><iframe src=$OTHER/loop></iframe>', {
    '/loop': '<script>for (;;);</script>',
  });
  assert.ok(namesOf(await t.web.click(refOf(page, 'Go'))).includes('Works'));
});

test('a server never answers', () => failure(t.web.navigate(`${t.site.origin}/hang`, { timeoutMs: 500 }), 'TIMEOUT'));

test('a storm of alerts', async () => {
  const page = await t.web.click(
    refOf(await t.load('<button onclick="for (let n = 0;; n++) alert(n)">Go</button>'), 'Go'),
  );
  assert.match(page.events.at(-1), /script was stopped/);
});

test('a storm of confirms', async () => {
  await t.web.click(refOf(await t.load('<button onclick="for (;;) confirm(`Stay?`)">Go</button>'), 'Go'));
  let page;
  for (let answers = 0; answers < 40 && (page = await t.web.answerDialog(false)).dialog; answers++);
  assert.match(page.events.join(), /script was stopped/);
});

test('a storm of confirms that the caller walks away from', async () => {
  await t.web.click(refOf(await t.load('<button onclick="for (;;) confirm(`Stay?`)">Go</button>'), 'Go'));
  assert.equal((await t.web.answerDialog(false)).dialog.message, 'Stay?');
});

test('a console flood', async () => {
  await t.web.click(
    refOf(await t.load('<button onclick="for (let n = 0; n < 20000; n++) console.log(n)">Go</button>'), 'Go'),
  );
  const { entries, dropped } = await t.web.console();
  assert.deepEqual([entries.length, entries.at(-1).text, dropped >= 19_000], [1000, '19999', true]);
});

test('a 100 MB reply', async () => {
  assert.ok((await t.web.evaluate('"x".repeat(100e6)', 60_000)).length < 20_200);
});

test('a full disk for the audit log', { skip: process.platform !== 'linux' && 'needs /dev/full' }, async () => {
  const web = browser({ ...t.options, auditLog: '/dev/full' });
  assert.match((await web.open(`${t.site.origin}/say`)).events.join(), /audit log.*No space/);
  await web.close();
});

test('50 calls at once run whole, and in order', async () => {
  const page = await t.load('<input aria-label=Field onchange="log.push(value)"><script>const log = []</script>');
  const words = Array.from({ length: 25 }, (_, index) => `word${index}`);
  await Promise.all(words.flatMap((word) => [t.web.fill(refOf(page, 'Field'), word), t.web.snapshot()]));
  assert.deepEqual(JSON.parse(await t.web.evaluate('log')), words);
});

test('20 objects on one browser each keep to their own tab', async () => {
  t.site.pages.set('/own', '<button onclick="add(location.search)">Go</button>');
  await Promise.all(
    Array.from({ length: 20 }, async (_, index) => {
      const web = browser({ ...t.options, timeoutMs: 120_000 });
      const page = await web.navigate(`${t.site.origin}/own?${index}`);
      assert.deepEqual(namesOf(await web.click(refOf(page, 'Go'))), ['Go', `?${index}`]);
      await web.close();
    }),
  );
});

test('worker threads are terminated in the middle of calls', async () => {
  t.site.pages.set('/stuck', STUCK);
  const code = `const { workerData: { entry, options, url } } = require('node:worker_threads'); const web = require(entry).browser(options);
    web.open(url).then(async ({ elements }) => { web.click(elements[0].ref); for (;;) await web.snapshot() })`;
  const entry = (await import('node:module')).createRequire(import.meta.url).resolve('@intentic/browser');
  t.site.seen.length = 0;
  const workers = [1, 2, 3].map(
    () => new Worker(code, { eval: true, workerData: { entry, options: t.options, url: `${t.site.origin}/stuck` } }),
  );
  await eventually(() => t.site.seen.length === 3);
  assert.deepEqual(await Promise.all(workers.map((worker) => (worker.terminate(), once(worker, 'exit')))), [
    [1],
    [1],
    [1],
  ]);
});
