// A real browser on a throwaway profile, and a site for it to visit.

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { browser, BrowserError, renderPage } from '@intentic/browser';
import { startSite } from './site.mjs';

export const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const folders = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })));

/** A folder that is removed when the test process ends. */
export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), 'intentic-test-')));
  return folders.at(-1);
}

/** Options for a browser that touches nothing outside a scratch folder and `site`. */
export function isolated(site, options = {}) {
  const folder = scratch();
  return {
    headless: true,
    profileDir: join(folder, 'profile'),
    outputDir: join(folder, 'output'),
    searchUrl: `${site.origin}/search?q=%s`,
    ...options,
    args: [...QUIET, ...(options.args ?? [])],
  };
}

/** The ref of the one element that matches, as it is rendered by itself. */
export function refOf(page, pattern) {
  const fits = (line) => (pattern instanceof RegExp ? pattern.test(line) : line.includes(`"${pattern}"`));
  const found = page.elements.filter((element) =>
    fits(
      renderPage({ elements: [pattern instanceof RegExp ? element : { ...element, context: '' }] })
        .split('\n')
        .at(-1),
    ),
  );
  assert.equal(found.length, 1, `${found.length} elements match ${pattern} in:\n${renderPage(page)}`);
  return found[0].ref;
}

export const namesOf = (page) => page.elements.map(({ name }) => name);

/** The BrowserError that `call` rejects with. */
export async function failure(call, code) {
  const error = await call.then(
    (result) => assert.fail(`expected ${code}, got ${JSON.stringify(result)}`),
    (thrown) => thrown,
  );
  assert.ok(error instanceof BrowserError, error);
  assert.equal(error.code, code, error.message);
  assert.ok(error.hint);
  return error;
}

/** For what happens outside any call, with a limit that only a hang reaches. */
export async function eventually(check) {
  for (const limit = Date.now() + 20_000; !(await check()); await sleep(20))
    assert.ok(Date.now() < limit, `never true: ${check}`);
}

let openHost;

/** Makes `setUp` drive a host's tab. `open` is given the browser's options, and resolves to `{ hostTarget, close }`. */
export function useHost(open) {
  openHost = open;
}

/** One site and one browser for the tests of a file. `options` may be a function of the site. */
export function setUp(options = {}) {
  let loads = 0;
  let host;
  const t = {
    /** Opens `html` as a page of its own. `pages` are served beside it. */
    load(html, pages = {}) {
      for (const [path, page] of Object.entries({ [`/page${++loads}`]: html, ...pages })) t.site.pages.set(path, page);
      t.site.seen.length = 0;
      return t.web.navigate(`${t.site.origin}/page${loads}`);
    },
  };
  before(async () => {
    t.site = await startSite();
    t.options = isolated(t.site, typeof options === 'function' ? await options(t.site) : options);
    host = await openHost?.(t.options);
    t.web = browser({ ...t.options, hostTarget: host?.hostTarget });
  });
  after(async () => {
    await t.web.close();
    await host?.close();
    t.site.close();
  });
  return t;
}
