// What we add to the browser's own time: at start-up, in the page, and on the network.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { DRIVERS, ourOptions, plainChromium } from '../lib/drivers.mjs';
import { median, printTable, rounded, time } from '../lib/figures.mjs';
import { fromRoot, product } from '../lib/product.mjs';

const WebSocket = fromRoot('ws');

/** Takes turns between the two, and compares each pair, so that a drift in the machine's speed hits both alike. */
async function compare(rounds, without, withIt) {
  const [base, ours] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const [list, measure] of round % 2
      ? [
          [base, without],
          [ours, withIt],
        ]
      : [
          [ours, withIt],
          [base, without],
        ])
      list.push(await measure());
  }
  const ratio = median(ours.map((ms, round) => ms / base[round]));
  return { without: rounded(median(base)), with: rounded(median(ours)), change: `${(100 * (ratio - 1)).toFixed(1)}%` };
}

/** A tab with no tool on it. */
async function bareTab(browserSocket) {
  const socket = new WebSocket(browserSocket);
  await once(socket, 'open');
  const waiting = [];
  socket.on('message', (text) => {
    const { id, result } = JSON.parse(text);
    waiting[id]?.(result);
  });
  let sessionId;
  const send = (method, params) =>
    new Promise((answered) =>
      socket.send(JSON.stringify({ id: waiting.push(answered) - 1, method, params, sessionId })),
    );
  let tab;
  while (!(tab = (await send('Target.getTargets')).targetInfos.find(({ type }) => type === 'page'))) await sleep(2);
  ({ sessionId } = await send('Target.attachToTarget', { targetId: tab.targetId, flatten: true }));
  return {
    send,
    evaluate: async (expression) => (await send('Runtime.evaluate', { expression, awaitPromise: true })).result.value,
  };
}

async function startUp() {
  const timeThenStop = async (start) => {
    const [ms, stop] = await time(start);
    await stop();
    return ms;
  };
  const chromiumAlone = () =>
    timeThenStop(async () => {
      const { socket, stop } = await plainChromium();
      await (await bareTab(socket)).evaluate('1');
      return stop;
    });
  const ours = () =>
    timeThenStop(async () => {
      const web = product.browser(ourOptions());
      await web.snapshot();
      return web.close;
    });
  return compare(11, chromiumAlone, ours);
}

const BUSY_PAGE = `<ul id=list></ul><script>async function work() {
  const from = performance.now();
  for (let batch = 0; batch < 10; batch++) {
    const timers = Array.from({ length: 300 }, (_, n) => new Promise((done) => setTimeout(() => done(list.append(Object.assign(document.createElement('li'), { textContent: n }))))));
    const requests = Array.from({ length: 10 }, () => fetch('/say?text=[1]').then((reply) => reply.json()));
    await Promise.all([...timers, ...requests]);
    list.replaceChildren();
  }
  return performance.now() - from }</script>`;

/** Both pages are in one browser and one tab, so the probe is the only difference. */
async function probe(site, following) {
  site.pages.set('/busy', BUSY_PAGE);
  const { socket, stop } = await plainChromium();
  const tab = await bareTab(socket);
  await tab.send('Page.enable');
  const source = `(function (token) {${readFileSync(new URL('../../src/injected/generated/probe.js', import.meta.url))}})('bench')`;
  const run = async () => {
    await tab.send('Page.navigate', { url: `${site.origin}/busy` });
    await sleep(200);
    return tab.evaluate(
      `performance.dispatchEvent(new CustomEvent('bench${following ? 'arm' : 'release'}', { detail: 'null' })); work().then(work)`,
    );
  };
  const figures = await compare(101, run, async () => {
    const script = await tab.send('Page.addScriptToEvaluateOnNewDocument', { source });
    return run().finally(() => tab.send('Page.removeScriptToEvaluateOnNewDocument', script));
  });
  await stop();
  return figures;
}

async function guard() {
  const links = Array.from({ length: 100 }, (_, index) => `<link rel=stylesheet href=/${index}.css>`).join('');
  const sheet = `/*${'x'.repeat(20_000)}*/`;
  const server = createServer(({ url }, response) =>
    response
      .writeHead(200, { 'cache-control': 'no-store', 'content-type': url === '/' ? 'text/html' : 'text/css' })
      .end(url === '/' ? links : sheet),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const [open, guarded] = [await DRIVERS.intentic(), await DRIVERS.intentic({ policy: { allowHosts: ['127.0.0.1'] } })];
  const load =
    ({ web }) =>
    async () => {
      await web.navigate(`http://127.0.0.1:${server.address().port}/`);
      const ms = await web.evaluate(
        "new Promise((done) => new PerformanceObserver((list) => list.getEntries().forEach((entry) => entry.duration && done(entry.duration))).observe({ type: 'navigation', buffered: true }))",
      );
      await sleep(200);
      return Number(ms);
    };
  const figures = await compare(41, load(open), load(guarded));
  await Promise.all([open.stop(), guarded.stop()]);
  server.close();
  return figures;
}

/** From the signal to the rejection, while a click waits for a request that never ends. */
async function stopping(site) {
  site.pages.set('/stuck', `<button onclick="fetch('/hang')">Go</button>`);
  const { web, stop } = await DRIVERS.intentic();
  const times = [];
  for (let round = 0; round < 21; round++) {
    const [{ elements }, controller] = [await web.navigate(`${site.origin}/stuck`), new AbortController()];
    const call = web.click(elements[0].ref, { signal: controller.signal }).catch(() => {});
    await sleep(50);
    times.push((await time(() => (controller.abort(), call)))[0]);
  }
  await stop();
  return { with: rounded(median(times)) };
}

export async function costs(site) {
  printTable('Costs: ms, median', {
    "Start to first snapshot, against Chromium's first script": await startUp(),
    'The probe, on 3,000 timers and 100 requests in the background': await probe(site, false),
    'The probe, when an action caused them all': await probe(site, true),
    'The guard, on a page of 100 resources': await guard(),
    'Stopping a call': await stopping(site),
  });
}
