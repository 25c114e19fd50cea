// Reads pages side by side in the sessions of a Selenium Grid, and ends each session that it made.

import { browser } from '@intentic/browser';

const SESSIONS = 3;

const [grid, ...urls] = process.argv.slice(2);
if (!urls.length || !/^https?:\/\//.test(grid)) {
  console.error('Usage: node examples/grid/grid.mjs http://localhost:4444 <url>...');
  process.exit(2);
}

// A session outlives this process, so a signal stops the tasks and leaves time to end it.
const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());

/** The task: put your own here. */
async function read(web, url) {
  const page = await web.navigate(url, { signal: stop.signal });
  console.log(`${url}: ${JSON.stringify(page.title)}, ${page.elements.length} controls`);
}

async function askGrid(method, path, body) {
  const response = await fetch(grid.replace(/\/*$/, path), {
    method,
    headers: { 'content-type': 'application/json; charset=utf-8' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`answered ${response.status}: ${await response.text()}`);
  return (await response.json()).value;
}

function report(subject, error) {
  console.error(`${subject}: ${error.cause?.message || error.message}`);
  process.exitCode = 1;
}

/** Makes a session, and takes tasks in it until none is left. */
async function work() {
  const { sessionId, capabilities } = await askGrid('POST', '/session', {
    capabilities: { alwaysMatch: { 'browserName': 'chrome', 'goog:chromeOptions': { args: ['--headless'] } } },
  });
  try {
    // Without a cdpUrl, a browser would be launched on this machine.
    if (!capabilities['se:cdp']) throw new Error('the session has no se:cdp address');
    const web = browser({ cdpUrl: capabilities['se:cdp'] });
    while (urls.length && !stop.signal.aborted) {
      const url = urls.shift();
      await read(web, url).catch((error) => report(url, error));
    }
    await web.close();
  } finally {
    await askGrid('DELETE', `/session/${sessionId}`);
  }
}

const count = Math.min(SESSIONS, urls.length);
await Promise.all(Array.from({ length: count }, () => work().catch((error) => report(grid, error))));
for (const url of urls) report(url, new Error('not started'));
