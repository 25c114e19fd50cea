// The command line and the panel, beside agent-browser's command line.

import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentBrowser, DRIVERS, folder, ourCommand, ourShell, plainChromium, refFor } from '../lib/drivers.mjs';
import { median, printTable, repeat, rounded, time } from '../lib/figures.mjs';
import { app } from '../lib/pages.mjs';
import { fromRoot } from '../lib/product.mjs';

const WebSocket = fromRoot('ws');
const typical = async (work) => rounded(median(await repeat(9, work, () => sleep(60))));

/** `start` resolves to a first listing, a way to run a command, and a way to stop. */
async function commandLine(start, url) {
  const starts = [];
  let session;
  for (let round = 0; round < 5; round++) {
    await session?.stop();
    [starts[round], session] = await time(() => start(url));
  }
  await sleep(1500);
  const cells = {
    'start to first listing': rounded(median(starts)),
    'click': await typical(session.click),
    'screenshot': await typical(session.screenshot),
    'open': await typical(session.open),
  };
  await session.stop();
  return cells;
}

async function ourPrompt(url) {
  const child = spawn(process.execPath, [...ourCommand(url), '--prompt'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const answer = async () => String((await once(child.stdout, 'data'))[0]);
  const run = (line) => () => (child.stdin.write(`${line}\n`), answer());
  const ref = refFor({ refIn: /^\[(e\d+)\]/ }, await answer(), 'Run');
  return {
    click: run(`click ${ref}`),
    screenshot: run('screenshot'),
    open: run(`open ${url}`),
    stop: () => (child.stdin.end(), once(child, 'exit')),
  };
}

async function ourCommands(url) {
  const run = await ourShell();
  const ref = refFor({ refIn: /^\[(e\d+)\]/ }, await run('open', url), 'Run');
  return {
    click: () => run('click', ref),
    screenshot: () => run('screenshot'),
    open: () => run('open', url),
    stop: () => run('close'),
  };
}

async function theirCommands(url) {
  const [{ socket, stop }, run] = [await plainChromium(), agentBrowser()];
  const look = () => run('snapshot', '-i');
  const open = () => run('open', url).then(look);
  const ref = refFor({ refIn: /ref=(e\d+)/ }, await run('connect', new URL(socket).port).then(open), 'Run');
  return {
    click: () => run('click', `@${ref}`).then(look),
    screenshot: () => run('screenshot', `${folder()}/page.png`),
    open,
    stop,
  };
}

/** Speaks to the panel's server as its page does. A click is timed until the next picture of the page. */
async function panel(url) {
  const { web } = await DRIVERS.intentic();
  const served = await fromRoot('@intentic/browser/panel').startPanel(web);
  const socket = new WebSocket(new URL('socket', served.url));
  await Promise.all([once(socket, 'open'), web.navigate(url)]);
  const send = (asked) => socket.send(JSON.stringify(asked));
  const until = async (wanted) => {
    for await (const message of on(socket, 'message')) if (wanted(...message)) return;
  };
  const call =
    (method, ...args) =>
    () => (send({ call: { id: 1, method, args } }), until((data, binary) => !binary && JSON.parse(data).answer));
  const at = JSON.parse(await web.evaluate('(({ x, y }) => ({ x: x + 5, y: y + 5 }))(run.getBoundingClientRect())'));
  const click = () => {
    for (const kind of ['press', 'release']) send({ gesture: { kind, at, button: 'left', count: 1, modifiers: 0 } });
    return until((_, binary) => binary);
  };
  send({ watch: { controls: true, pictures: true, refs: true } });
  await sleep(1500);
  const cells = {
    click: await typical(click),
    screenshot: await typical(call('screenshot', { save: true })),
    open: await typical(call('navigate', url)),
  };
  await Promise.all([served.close(), web.close()]);
  return cells;
}

export async function surfaces(site) {
  site.pages.set('/app', app(25, 'run.onclick = result'));
  const url = `${site.origin}/app`;
  printTable('The command line and the panel: ms, median', {
    'intentic-browser, a command at a time': await commandLine(ourCommands, url),
    "Node's own start": { click: await typical(() => once(spawn(process.execPath, ['--eval', '0']), 'exit')) },
    'intentic-browser, at its prompt': await commandLine(ourPrompt, url),
    'the panel, with its live view on': await panel(url),
    'agent-browser': await commandLine(theirCommands, url),
  });
}
