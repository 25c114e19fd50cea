// Waiting, on real apps: when the page last changed, against when the call came back.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { delimiter, dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { angular } from '../apps/angular.mjs';
import { codeServer } from '../apps/code-server.mjs';
import { django } from '../apps/django.mjs';
import { jupyter } from '../apps/jupyter.mjs';
import { streamlit } from '../apps/streamlit.mjs';
import { folder, plainChromium } from '../lib/drivers.mjs';
import { median, percentile, printTable, rounded } from '../lib/figures.mjs';
import { product } from '../lib/product.mjs';
import { record } from '../lib/recorder.mjs';

const APPS = {
  'Streamlit': streamlit,
  'JupyterLab': jupyter,
  'code-server': codeServer,
  'Angular': angular,
  'Django': django,
};
const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
/** A page that has not changed for this long, and shows what was expected, is taken to have finished. */
const STILL_MS = 1200;
/** The one clock that the browser and this process share. */
const clock = Date.now;

async function until(what, holds) {
  for (const limit = Date.now() + 90_000; !(await holds()); await sleep(50))
    if (Date.now() > limit) throw new Error(`Gave up waiting for ${what}.`);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function play(web, changes, origin, { path, ready, actions }) {
  const stillness = (expected, since, stillMs) =>
    until(`"${expected}"`, () => {
      const { at, shown } = changes.at(-1) ?? {};
      return shown?.includes(expected) && clock() - Math.max(at, since) > stillMs;
    });
  await web.navigate(origin + path);
  await stillness(ready, clock(), 3 * STILL_MS);
  const results = [];
  for (const [name, act, expected = ''] of actions) {
    const from = clock();
    const { pending } = await act(web);
    const back = clock();
    await stillness(expected, back, STILL_MS);
    results.push({ name, pending, back: back - from, changed: Math.max(0, changes.at(-1).at - from) });
  }
  return results;
}

async function measure(start, home) {
  const [cwd, port] = [folder(), await freePort()];
  const origin = `http://127.0.0.1:${port}`;
  let server;
  async function serve(command, args, more) {
    const env = { ...process.env, HOME: cwd, PATH: dirname(command) + delimiter + process.env.PATH, ...more };
    server = spawn(command, args, { cwd, env, detached: true, stdio: 'ignore' });
    await until(command, () => fetch(origin).catch(() => false));
  }
  const browser = await plainChromium([ONLY_LOOPBACK]);
  const web = product.browser({ cdpUrl: browser.socket, outputDir: folder(), timeoutMs: 30_000 });
  try {
    const app = await start({ home, folder: cwd, port, serve });
    await web.open();
    const changes = await record(browser.socket, (await web.tabs()).find((tab) => tab.active).targetId);
    return await play(web, changes, origin, app);
  } finally {
    await web.disconnect();
    await browser.stop();
    if (server) process.kill(-server.pid, 'SIGTERM');
  }
}

function summary(results) {
  const early = results.filter(({ back, changed }) => changed > back);
  const past = results.filter((each) => !early.includes(each)).map(({ back, changed }) => back - changed);
  return {
    'actions': results.length,
    'early, with nothing pending': early.filter(({ pending }) => !pending).length,
    'early, and pending': early.filter(({ pending }) => pending).length,
    'pending, though done': results.filter((each) => each.pending && !early.includes(each)).length,
    'past the last change, median': rounded(median(past)),
    '90th percentile': rounded(percentile(past, 0.9)),
  };
}

export async function apps(_site, _drivers, options) {
  const home = resolve(options['apps-dir'] ?? fileURLToPath(new URL('../apps/installed', import.meta.url)));
  const [rows, all] = [{}, []];
  for (const name of options.apps?.split(',') ?? Object.keys(APPS)) {
    if (!APPS[name]) throw new Error(`Unknown: ${name}. Apps: ${Object.keys(APPS)}.`);
    const results = await measure(APPS[name], home);
    const cells = ({ changed, back, pending }) => ({ 'last change': rounded(changed), 'back': rounded(back), pending });
    printTable(`${name}: ms from the call`, Object.fromEntries(results.map((each) => [each.name, cells(each)])));
    rows[name] = summary(results);
    all.push(...results);
  }
  printTable('Real apps: ms that a call waits past the last change', { ...rows, All: summary(all) });
}
