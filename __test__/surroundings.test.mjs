// What machines put around a browser: proxies, sandboxes, launchers, stripped variables, and gates before a socket.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, flagsFor } from './support/command.mjs';
import { command, isRunning, processIds, WITH_PORT } from './support/debugging-port.mjs';
import { startDisplay, useVariables, without } from './support/desktop.mjs';
import { eventually, failure, isolated, scratch } from './support/harness.mjs';
import { browserPath, startOutsideBrowser } from './support/outside.mjs';
import { startProxy } from './support/proxy.mjs';
import { startSite } from './support/site.mjs';

let site;
before(async () => {
  site = await startSite();
  site.pages.set('/', '<title>Shop</title><a href="/say?text=Total" download=bill.txt>Bill</a>');
});
after(() => site.close());

function started(context, options) {
  const web = browser(options);
  context.after(() => web.close());
  return web;
}

const POSIX = { skip: process.platform === 'win32' && 'needs a shell' };
function launcher(path, script) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

test('under a policy, the proxy variables still hold, for plain HTTP too', async (context) => {
  const proxy = await startProxy(context, site);
  const address = `http://ada:p%40ss@${proxy.host}`;
  useVariables(context, { http_proxy: address, https_proxy: address, no_proxy: 'other.test' });
  const web = started(context, isolated(site, { policy: { blockHosts: ['blocked.test'] } }));
  for (const url of ['http://shop.test:8080/', 'http://shop.test/', site.origin])
    assert.equal((await web.navigate(url)).title, 'Shop');
  for (const request of ['CONNECT shop.test:8080', 'GET http://shop.test/'])
    assert.ok(proxy.seen.includes(`${request} ada:p@ss`), proxy.seen.join('\n'));
  await failure(web.navigate('http://blocked.test/'), 'POLICY_BLOCKED');
});

test(
  'a Snap browser gets a profile that it can reach, and its downloads are moved out of that',
  POSIX,
  async (context) => {
    const executablePath = launcher(join(scratch(), 'snap/bin/chromium'), `exec '${browserPath()}' "$@"`);
    const home = scratch();
    useVariables(context, { HOME: home });
    const options = isolated(site, { executablePath, profileDir: '~/.app/profile' });
    const web = started(context, options);
    await web.open(site.origin);
    await web.click({ name: 'Bill' });
    const saved = join(options.outputDir, 'downloads/bill.txt');
    await eventually(() => existsSync(saved) && readFileSync(saved, 'utf8') === 'Total');
    assert.ok(existsSync(join(home, 'snap/chromium/common/intentic/home/.app/profile/intentic-downloads')));
  },
);

test('a browser that starts a copy of itself and exits is followed, shared and quit', POSIX, async (context) => {
  const executablePath = launcher(join(scratch(), 'chrome'), `'${browserPath()}' "$@" >/dev/null 2>&1 &`);
  const options = isolated(site, { executablePath, args: WITH_PORT });
  const web = started(context, options);
  assert.equal((await web.open(site.origin)).title, 'Shop');
  assert.equal((await started(context, options).open(site.origin)).title, 'Shop');
  const [pid] = await processIds(options.profileDir, 'browser');
  await web.close();
  await eventually(() => !isRunning(pid));
});

test("an MCP server that is given no DISPLAY uses its client's", { skip: without('Xvfb') }, async (context) => {
  const options = isolated(site);
  const flags = flagsFor(options).filter((flag) => flag !== '--headless');
  const client = new Client({ name: 'test', version: '1.0.0' });
  // The shell is the client that has a desktop. `exit` keeps it from replacing itself.
  const args = ['-c', 'env -u DISPLAY "$@"; exit', 'sh', process.execPath, CLI, 'mcp', ...flags];
  await client.connect(
    new StdioClientTransport({ command: 'sh', args, env: { DISPLAY: await startDisplay(context) } }),
  );
  context.after(() => client.close());
  await client.callTool({ name: 'browser_open', arguments: { url: site.origin } });
  const [pid] = await processIds(options.profileDir, 'browser');
  const { userAgent } = await command(options.profileDir, 'Browser.getVersion');
  await command(options.profileDir, 'Browser.close');
  await eventually(() => !isRunning(pid));
  assert.doesNotMatch(userAgent, /Headless/);
});

describe('a gate before an attached browser', () => {
  let outside;
  before(async () => (outside = await startOutsideBrowser()));
  after(() => outside.stop());

  /** Serves no documents. `decide` gives the status for a socket, 101 to let it through, or nothing to hold it. */
  async function startGate(context, decide) {
    const target = new URL(outside.socketUrl);
    const server = createServer((_, response) => response.writeHead(404).end());
    server.on('upgrade', (request, client) => {
      context.after(() => client.destroy());
      const status = decide(request);
      client.on('error', () => {});
      if (status !== 101) return status && client.end(`HTTP/1.1 ${status} No\r\n\r\n`);
      const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      const upstream = connect(target.port, '127.0.0.1').on('error', () => {});
      context.after(() => upstream.destroy());
      upstream.write(`GET ${target.pathname} HTTP/1.1\r\n${headers.join('')}\r\n`);
      client.pipe(upstream).pipe(client);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    context.after(() => server.close());
    return `127.0.0.1:${server.address().port}`;
  }
  const attached = (cdpUrl) => browser({ cdpUrl, outputDir: scratch() });

  test('a login in the address is sent, and is in no error', async (context) => {
    const host = await startGate(context, ({ headers }) =>
      headers.authorization === `Basic ${btoa('ada:p@ss')}` ? 101 : 401,
    );
    const web = attached(`ws://ada:p%40ss@${host}/cdp`);
    assert.equal((await web.open(site.origin)).title, 'Shop');
    await web.close();
    const { message } = await failure(attached(`ws://ada:hush@${host}/cdp`).open(), 'CONNECT_FAILED');
    assert.deepEqual([/401/.test(message), /hush/.test(message)], [true, false]);
  });

  test('debugging that a person has to allow is waited for, and said to be', async (context) => {
    let answer;
    const web = attached(await startGate(context, ({ url }) => (url === '/devtools/browser' ? answer : 404)));
    assert.match((await failure(web.open({ timeoutMs: 1500 }), 'TIMEOUT')).message, /a person to press Allow/);
    answer = 403;
    assert.match((await failure(web.open(), 'CONNECT_FAILED')).message, /not allowed/);
    answer = 101;
    assert.equal((await web.open(site.origin)).title, 'Shop');
    await web.close();
  });
});
