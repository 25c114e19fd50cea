// Opening a page and looking at it, from small to very large.

import { readFileSync } from 'node:fs';
import { encode } from 'gpt-tokenizer';
import { forEachDriver } from '../lib/drivers.mjs';
import { printTable, repeat, rounded, spread, time } from '../lib/figures.mjs';
import { inbox, manual } from '../lib/pages.mjs';

const PAGES = { small: inbox(30), medium: manual(100), large: inbox(1500) };

export async function pages(site, drivers) {
  const rows = await forEachDriver(drivers, async (driver) => {
    const cells = {};
    for (const [name, html] of Object.entries(PAGES)) {
      site.pages.set('/page', html);
      let shown;
      const rounds = name === 'large' ? 3 : 9;
      cells[`open ${name}`] = spread(
        await repeat(rounds, async (round) => {
          shown = await driver.open(`${site.origin}/page?${round}`);
        }),
      );
      cells[`look ${name}`] = spread(await repeat(rounds, driver.look));
      if (name === 'medium') cells['tokens medium'] = rounded(encode(shown).length);
      if (!shown.includes(name === 'medium' ? 'topic 1.1' : 'Message 3')) cells[`open ${name}`] = 'incomplete';
    }
    return cells;
  });
  printTable('Pages of 330, 3,000 and 16,500 elements: ms, median (p95)', rows);
}

/** A change to the whole page between looks, so that nothing from the last look can be reused. */
const RESTYLE = 'document.body.classList.toggle("other")';

async function looksAt(driver, url, rounds) {
  const restyle = () => (driver.web ?? driver.page).evaluate(RESTYLE);
  const [opened] = await time(() => driver.open(url));
  return {
    'open': rounded(opened),
    'look': spread(await repeat(rounds, driver.look)),
    'look after a restyle': spread(await repeat(rounds, driver.look, restyle)),
  };
}

export async function huge(site, _, { page }) {
  const rows = {};
  if (page) {
    // Nothing that the file names is fetched.
    site.pages.set('/given', (__, response) =>
      response
        .writeHead(200, {
          'content-type': 'text/html; charset=utf-8',
          'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
        })
        .end(readFileSync(page)),
    );
    const given = await forEachDriver(['intentic', 'Playwright'], (driver, name) =>
      looksAt(driver, `${site.origin}/given`, name === 'intentic' ? 5 : 1),
    );
    for (const [name, cells] of Object.entries(given)) rows[`${name}, the given page`] = cells;
  }
  for (const elements of [12_000, 120_000, 1_200_000]) {
    site.pages.set('/huge', manual(elements / 30));
    rows[`intentic, ${rounded(elements)} elements`] = (
      await forEachDriver(['intentic'], (driver) => looksAt(driver, `${site.origin}/huge`, 3), { settleMs: 200_000 })
    ).intentic;
  }
  printTable('Very large pages: ms, median (p95)', rows);
}
