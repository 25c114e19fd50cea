// Each other feature, through each of our interfaces, beside Playwright's library. An action is
// followed by a look, as an agent's would be.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder, forEachDriver, refFor } from '../lib/drivers.mjs';
import { median, printTable, repeat, rounded } from '../lib/figures.mjs';
import { form, inbox, manual } from '../lib/pages.mjs';

const FIELDS = [0, 1, 2, 3, 4];
const file = join(folder(), 'note.txt');

function ourFeatures({ web, call }) {
  const either = (direct, tool, input) => (web ? direct() : call(tool, input));
  const act = (...steps) => either(() => web.run(steps), 'browser_act', { steps });
  return {
    text: () => either(web?.text, 'browser_read', {}),
    markdown: () => either(() => web.text({ markdown: true }), 'browser_read', { markdown: true }),
    find: (find) => either(() => web.snapshot({ find }), 'browser_snapshot', { find }),
    screenshot: () => either(web?.screenshot, 'browser_screenshot', {}),
    pdf: () => either(web?.pdf, 'browser_pdf', {}),
    select: (target, values) => act({ action: 'select', target, values }),
    upload: (target) => act({ action: 'upload', target, paths: file }),
    batch: (refs, text) => act(...refs.map((target) => ({ action: 'fill', target, text }))),
    newTab: (url) => either(() => web.open(url), 'browser_open', { url, newTab: true }),
    tabIds: async () =>
      web ? (await web.tabs()).map(({ id }) => id) : (await call('browser_tabs', {})).match(/(?<=^\[)t\d+/gm),
    switchTo: (id) => either(() => web.selectTab(id), 'browser_tabs', { select: id }),
  };
}

function playwrightFeatures({ page, context, look }) {
  const at = (ref) => page.locator(`aria-ref=${ref}`);
  return {
    text: () => page.innerText('body'),
    find: (name) => page.getByRole('link', { name }).first().ariaSnapshot(),
    screenshot: () => page.screenshot(),
    pdf: () => page.pdf(),
    select: (ref, label) => at(ref).selectOption({ label }).then(look),
    upload: (ref) => at(ref).setInputFiles(file).then(look),
    batch: (refs, text) =>
      refs.reduce((before, ref) => before.then(() => at(ref).fill(text)), Promise.resolve()).then(look),
    newTab: (url) => context.newPage().then((tab) => tab.goto(url).then(() => tab.ariaSnapshot({ mode: 'ai' }))),
    tabIds: () => context.pages(),
    switchTo: (tab) => tab.bringToFront().then(() => tab.ariaSnapshot({ mode: 'ai' })),
  };
}

export async function features(site) {
  writeFileSync(file, 'note');
  const framed = Array.from(
    { length: 30 },
    (_, index) => `<iframe src=${index % 2 ? '$OTHER' : ''}/framed></iframe>`,
  ).join('');
  for (const [path, html] of Object.entries({
    '/small': manual(5),
    '/large': manual(600),
    '/form': form(20),
    '/tab': inbox(30),
    '/frames': framed,
    '/framed': '<button>Inside</button>',
  }))
    site.pages.set(path, html);
  const byDriver = await forEachDriver(
    ['intentic', 'intentic tools', 'intentic MCP', 'Playwright'],
    async (driver) => {
      const can = driver.page ? playwrightFeatures(driver) : ourFeatures(driver);
      const cells = {};
      const measure = async (name, work, rounds = 7) => {
        cells[name] = rounded(median(await repeat(rounds, work)));
      };
      for (const size of ['small', 'large']) {
        await driver.open(`${site.origin}/${size}`);
        for (const name of ['text', 'markdown', 'screenshot'])
          if (can[name]) await measure(`${name}, ${size}`, () => can[name]());
        await measure(`find, ${size}`, (round) => can.find(`topic 4.${round % 4}`));
        await measure(`pdf, ${size}`, () => can.pdf(), size === 'small' ? 5 : 1);
      }
      const shown = await driver.open(`${site.origin}/form`);
      const ref = (name) => refFor(driver, shown, name);
      await measure('select', (round) => can.select(ref('Size'), `Size ${round + 1}`));
      await measure('upload', () => can.upload(ref('File')));
      await measure('batch of 5 fills', (round) =>
        can.batch(
          FIELDS.map((field) => ref(`Field ${field}`)),
          `text ${round}`,
        ),
      );
      await measure('open 30 frames', () => driver.open(`${site.origin}/frames`), 3);
      await measure('look at 30 frames', driver.look);
      await measure('open each of 20 tabs', () => can.newTab(`${site.origin}/tab`), 20);
      const tabs = await can.tabIds();
      await measure('switch tab', (round) => can.switchTo(tabs[tabs.length - 2 - round]));
      return cells;
    },
    { uploadFiles: [file] },
  );
  const names = Object.keys(byDriver.intentic);
  printTable(
    'Features: ms, median',
    Object.fromEntries(
      names.map((name) => [
        name,
        Object.fromEntries(Object.entries(byDriver).map(([driver, cells]) => [driver, cells[name]])),
      ]),
    ),
  );
}
