// An agent's step: act, wait, look.

import { setTimeout as sleep } from 'node:timers/promises';
import { forEachDriver, refFor } from '../lib/drivers.mjs';
import { printTable, spread, time } from '../lib/figures.mjs';
import { app } from '../lib/pages.mjs';

const REQUEST = "fetch('/say?wait=50').then((reply) => reply.text()).then(result)";
/** `needs` is the time that the page itself takes. */
const STEPS = {
  'click': { script: 'run.onclick = result', needs: 0 },
  'fill': { script: 'query.oninput = result', needs: 0, fills: true },
  'click, fetch': { script: `run.onclick = () => ${REQUEST}`, needs: 50 },
  'debounce, fetch': { script: `run.onclick = () => setTimeout(() => ${REQUEST}, 200)`, needs: 250 },
  'click, 1,000 rows': { script: 'run.onclick = result', needs: 0, rows: 1000, rounds: 5 },
};

export async function steps(site, drivers) {
  const rows = await forEachDriver(drivers, async (driver) => {
    const cells = {};
    for (const [name, { script, needs, fills, rows: size = 25, rounds = 20 }] of Object.entries(STEPS)) {
      site.pages.set('/app', app(size, script));
      let shown = await driver.open(`${site.origin}/app`);
      const times = [];
      let early = 0;
      for (let round = 1; round <= rounds; round++) {
        const ref = refFor(driver, shown, fills ? 'Query' : 'Run');
        // Uneven, so that the steps do not fall in time with the browser's frames.
        await sleep(50 + ((round * 7) % 17));
        const [ms, after] = await time(() => (fills ? driver.fill(ref, `tea ${round}`) : driver.click(ref)));
        times.push(ms - needs);
        if (!(Number(/Outcome (\d+)/.exec(after)?.[1]) > Number(/Outcome (\d+)/.exec(shown)[1]))) early++;
        await sleep(needs + 20);
        shown = await driver.look();
      }
      cells[name] = early > 0 ? `early ${early}/${rounds}` : spread(times);
    }
    return cells;
  });
  printTable('Steps: ms that the tool adds, median (p95)', rows);
}
