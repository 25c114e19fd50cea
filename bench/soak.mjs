// npm run soak -- [steps]: 20,000 mixed steps, with a navigation every 40, a tab opened and closed every 100, a flow
// replayed every 500 and a command to a shell session every 20. Fails if memory or descriptors grow, or if a process
// is left. Linux only.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { command, isRunning, processIds } from '../__test__/support/debugging-port.mjs';
import { startSite } from '../__test__/support/site.mjs';
import { ourOptions, ourShell } from './lib/drivers.mjs';
import { printTable, rounded } from './lib/figures.mjs';
import { app } from './lib/pages.mjs';
import { product } from './lib/product.mjs';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const total = Number(process.argv[2] ?? 20_000);
const site = await startSite();
site.pages.set(
  '/app',
  app(
    10,
    `run.onclick = () => { document.querySelector('table').innerHTML += ''; console.log('ran', { count }); fetch('/say').then(result) }; query.oninput = () => setTimeout(result)`,
  ),
);
const options = ourOptions();
const web = product.browser(options);
let page = await web.open(`${site.origin}/app`);
const ref = (name) => page.elements.find((element) => element.name === name).ref;

const shell = await ourShell();
await shell('open', `${site.origin}/app`);
const [{ pid: session }] = JSON.parse(await shell('sessions', '--json')).result;

async function sample() {
  const inTab = async (method) =>
    command(options.profileDir, method, {}, (await web.tabs()).find(({ active }) => active).targetId);
  await inTab('HeapProfiler.collectGarbage');
  site.requests.length = 0;
  collectGarbage();
  const { rss, heapUsed } = process.memoryUsage();
  return {
    'Node RSS, MB': rss / 1e6,
    'Node heap, MB': heapUsed / 1e6,
    'descriptors': readdirSync('/proc/self/fd').length,
    'page heap, MB': (await inTab('Runtime.getHeapUsage')).usedSize / 1e6,
    'session RSS, MB': /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${session}/status`, 'utf8'))[1] / 1e3,
    'session descriptors': readdirSync(`/proc/${session}/fd`).length,
    'DOM nodes': (await inTab('Memory.getDOMCounters')).nodes,
  };
}

const MIX = [
  () => web.click(ref('Run')),
  (step) => web.fill(ref('Query'), `tea ${step}`),
  () => web.snapshot(),
  () => web.check(ref('Select 3')),
  () => web.text().then(() => page),
  () => web.press('Tab'),
  () => web.requests().then(() => page),
  () => web.snapshot({ find: 'message 4' }).then(() => page),
];
const samples = {};
for (let step = 1; step <= total; step++) {
  if (step % 100 === 50) await web.open(`${site.other}/app`).then(() => web.closeTab());
  page = step % 40 === 1 ? await web.navigate(`${site.origin}/app?${step}`) : await MIX[step % MIX.length](step);
  assert.equal(page.pending, undefined);
  if (step % 20 === 0) await shell('click', 'Run', 'then', 'fill', 'Query', `tea ${step}`, 'then', 'requests');
  if (step % 500 === 0) {
    await web.flow({ restart: true });
    await web.navigate(`${site.origin}/app`).then(() => web.click({ name: 'Run' }));
    page = await web.replay(await web.flow());
  }
  if (step % (total / 5) === 0) samples[`${rounded(step)} steps`] = await sample();
}

const pids = [
  session,
  ...(await processIds(options.profileDir, 'browser')),
  ...(await processIds(options.profileDir, 'renderer')),
];
await Promise.all([web.close(), shell('close')]);
await new Promise((rested) => setTimeout(rested, 1000));
printTable(
  'Soak',
  Object.fromEntries(
    Object.entries(samples).map(([name, cells]) => [
      name,
      Object.fromEntries(Object.entries(cells).map(([what, value]) => [what, rounded(value)])),
    ]),
  ),
);
const [first, last] = [Object.values(samples)[0], Object.values(samples).at(-1)];
for (const what of Object.keys(first)) assert.ok(last[what] <= 1.25 * first[what] + 2, `${what} grew`);
assert.deepEqual(pids.filter(isRunning), []);
console.log('\nNothing grew, and no process is left.');
site.close();
