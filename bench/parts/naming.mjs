// What lets an agent do more in a call: names, rows, flows and the request log, through each interface, beside the peers.

import { join } from 'node:path';
import { agentBrowser, DRIVERS, folder, ourShell, plainChromium } from '../lib/drivers.mjs';
import { median, printTable, repeat, rounded } from '../lib/figures.mjs';
import { app } from '../lib/pages.mjs';

const ROWS = { small: 30, large: 1500 };
const rowOf = (round) => `Message ${20 + round}:`;
const widthOf = (round) => 1000 + 100 * (round % 2);
const refused = (call) =>
  call.then(
    () => Promise.reject(new Error('A wrong name was found.')),
    () => {},
  );

const INTERFACES = {
  async 'intentic'() {
    const { web, open, stop } = await DRIVERS.intentic();
    const again = { format: 1, steps: Array(5).fill({ action: 'click', target: { name: 'Run', role: 'button' } }) };
    return {
      open,
      stop,
      'click by name and row': (round) => web.click({ name: 'Archive', in: rowOf(round) }),
      'a wrong name': () => refused(web.click({ name: 'Nowhere' })),
      'rows': () => web.rows(),
      'requests': () => web.requests(),
      'another viewport': (round) => web.emulate({ viewport: { width: widthOf(round), height: 800 } }),
      'replay of 5 clicks': () => web.replay(again),
    };
  },

  async 'intentic MCP'() {
    const { call, open, stop } = await DRIVERS['intentic MCP']();
    const act = (step) => call('browser_act', { steps: [step] });
    return {
      open,
      stop,
      'click by name and row': (round) => act({ name: 'Archive', in: rowOf(round) }),
      'a wrong name': () => refused(act({ name: 'Nowhere' })),
      'rows': () => call('browser_rows', {}),
      'requests': () => call('browser_requests', {}),
      'another viewport': (round) => act({ action: 'emulate', viewport: { width: widthOf(round), height: 800 } }),
    };
  },

  async 'intentic shell'() {
    const [run, file] = [await ourShell(), join(folder(), 'flow.json')];
    return {
      async 'open'(url) {
        await run('open', url);
        await run('record');
        await run(...Array(5).fill(['then', 'click', 'Run']).flat().slice(1));
        await run('save', file);
      },
      'stop': () => run('close'),
      'click by name and row': (round) => run('click', 'Archive', '--in', rowOf(round)),
      'a wrong name': () => refused(run('click', 'Nowhere')),
      'rows': () => run('rows'),
      'requests': () => run('requests'),
      'another viewport': (round) => run('emulate', `${widthOf(round)}x800`),
      'replay of 5 clicks': () => run('replay', file),
    };
  },

  async 'Playwright'() {
    const { page, look, open, stop } = await DRIVERS.Playwright();
    const cellsOf = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText));
    return {
      open,
      stop,
      'click by name and row': (round) =>
        page
          .locator('tr', { hasText: rowOf(round) })
          .getByRole('button', { name: 'Archive' })
          .click()
          .then(look),
      'rows': () => page.locator('tr').evaluateAll(cellsOf),
      'requests': () => page.requests(),
      'another viewport': (round) => page.setViewportSize({ width: widthOf(round), height: 800 }).then(look),
      async 'replay of 5 clicks'() {
        await repeat(5, () => page.getByRole('button', { name: 'Run' }).click());
        await look();
      },
    };
  },

  async 'agent-browser'() {
    const [{ socket, stop }, run] = [await plainChromium(), agentBrowser()];
    const look = () => run('snapshot', '-i');
    await run('connect', new URL(socket).port);
    return {
      'open': (url) => run('open', url),
      stop,
      'click by name and row': (round) => run('click', `xpath=//tr[contains(.,"${rowOf(round)}")]//button`).then(look),
      'a wrong name': () => refused(run('find', 'text', 'Nowhere', 'click')),
      'requests': () => run('network', 'requests'),
      'another viewport': (round) => run('set', 'viewport', String(widthOf(round)), '800').then(look),
    };
  },
};

export async function naming(site) {
  const table = {};
  for (const [name, start] of Object.entries(INTERFACES)) {
    const { open, stop, ...features } = await start();
    for (const [size, rows] of Object.entries(ROWS)) {
      site.pages.set('/rows', app(rows, 'run.onclick = result'));
      await open(`${site.origin}/rows`);
      for (const [feature, work] of Object.entries(features))
        (table[`${feature}, ${size}`] ??= {})[name] = rounded(median(await repeat(size === 'small' ? 7 : 3, work)));
    }
    await stop();
  }
  printTable('Names, rows and flows: ms, median', table);
}
