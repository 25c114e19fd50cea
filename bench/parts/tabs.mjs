// Ten tabs at once, each clicking and then looking as fast as it can.

import { forEachDriver, refFor } from '../lib/drivers.mjs';
import { printTable, rounded, time } from '../lib/figures.mjs';
import { app } from '../lib/pages.mjs';
import { product } from '../lib/product.mjs';

const TABS = 10;
const ROUNDS = 20;

/** Each opens a tab, and gives its first look and its step. */
const OPENERS = {
  async intentic({ web }, url) {
    const page = await web.open(url);
    const tab = web.tab(page.tab);
    return [product.renderPage(page), async (ref) => product.renderPage(await tab.click(ref))];
  },
  async Playwright({ context }, url) {
    const page = await context.newPage();
    const look = () => page.ariaSnapshot({ mode: 'ai' });
    return [await page.goto(url).then(look), (ref) => page.locator(`aria-ref=${ref}`).click().then(look)];
  },
};

export async function tabs(site, drivers) {
  site.pages.set('/app', app(25, 'run.onclick = result'));
  const able = drivers.filter((name) => OPENERS[name]);
  const rows = await forEachDriver(able, async (driver) => {
    const open = driver.web ? OPENERS.intentic : OPENERS.Playwright;
    const opened = [];
    while (opened.length < TABS) opened.push(await open(driver, `${site.origin}/app`));
    async function work([shown, click]) {
      for (let round = 1; round <= ROUNDS; round++) shown = await click(refFor(driver, shown, 'Run'));
      if (!shown.includes(`Outcome ${ROUNDS}`)) throw new Error('A tab missed a click, or got that of another.');
    }
    const [ms] = await time(() => Promise.all(opened.map(work)));
    return { 'steps a second': rounded((TABS * ROUNDS * 1000) / ms) };
  });
  printTable(`${TABS} tabs at once`, rows);
}
