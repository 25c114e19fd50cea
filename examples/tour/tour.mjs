// Orders tea from a small shop on loopback, in a throwaway profile, and prints what an agent would read.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { browser, BrowserError, renderChanges, renderPage } from '@intentic/browser';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const html = readFileSync(new URL('shop.html', import.meta.url));
const shop = createServer((request, response) => {
  // The order takes a while, and the click that places it waits for just that.
  if (request.url === '/order') setTimeout(() => response.end('{"number":1042}'), 300);
  else response.writeHead(200, { 'content-type': 'text/html' }).end(html);
});
await once(shop.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'intentic-tour-'));
const web = browser({ headless: true, profileDir: join(folder, 'profile'), outputDir: folder, args: QUIET });
let page;

const refOf = (name) => page.elements.find((element) => element.name === name).ref;

/** Prints a call and its answer: a new page whole, the same page as what changed. */
async function step(method, ...args) {
  const [before, started] = [page, performance.now()];
  page = await web[method](...args);
  console.log(`> web.${method}(${JSON.stringify(args).slice(1, -1)})   ${Math.round(performance.now() - started)} ms`);
  console.log(`${before?.url === page.url ? renderChanges(before, page) : renderPage(page)}\n`);
}

try {
  await step('open', `http://127.0.0.1:${shop.address().port}/`);
  await step('fill', refOf('Search teas'), 'green', true);
  await step('click', refOf('Sencha'));
  await step('select', refOf('Size'), '100 g');
  await step('check', refOf('Gift wrap'));
  await step('click', refOf('Place order'));
  console.log('Now drive a page yourself: npm start -- <url>');
} catch (error) {
  console.error(error instanceof BrowserError ? `${error.message} ${error.hint}` : error);
  process.exitCode = 1;
} finally {
  await web.close();
  shop.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
