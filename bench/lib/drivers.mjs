// Each tool behind one shape. Every method resolves to the text that a model would read next.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { fromRoot, product } from './product.mjs';

const { Client } = fromRoot('@modelcontextprotocol/client');
const { StdioClientTransport } = fromRoot('@modelcontextprotocol/client/stdio');
const local = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const EXECUTABLE = process.env.INTENTIC_BROWSER_PATH ?? 'chromium';
export const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--window-size=1280,900',
];

const home = mkdtempSync(join(tmpdir(), 'intentic-bench-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
export const folder = () => mkdtempSync(join(home, 'run-'));

export const ourOptions = (more) => ({
  executablePath: EXECUTABLE,
  headless: true,
  profileDir: folder(),
  outputDir: folder(),
  args: FLAGS,
  timeoutMs: 300_000,
  ...more,
});

export const ourCommand = (first) => [
  local('../dist/cli.js'),
  first,
  '--headless',
  `--executable-path=${EXECUTABLE}`,
  `--profile-dir=${folder()}`,
  `--output-dir=${folder()}`,
  ...FLAGS.map((flag) => `--arg=${flag}`),
];

/** Starts a session of our command, and gives a way to run a line in it. */
export async function ourShell() {
  const env = { ...process.env, HOME: folder() };
  const node = async (args) => (await promisify(execFile)(process.execPath, args, { env, maxBuffer: 1 << 28 })).stdout;
  const [command, ...flags] = ourCommand('open');
  await node([command, flags[0], 'about:blank', ...flags.slice(1)]);
  return (...args) => node([command, ...args]);
}

/** Its command line, with a daemon of its own. */
export function agentBrowser() {
  const binary = local(`node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(binary, 0o755);
  const env = { ...process.env, AGENT_BROWSER_SOCKET_DIR: folder(), AGENT_BROWSER_IDLE_TIMEOUT_MS: '20000' };
  return async (...args) => (await promisify(execFile)(binary, args, { env, maxBuffer: 1 << 28 })).stdout;
}

/** The same build of Chromium, for a peer to attach to. */
export async function plainChromium(flags = []) {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(
    EXECUTABLE,
    [
      '--headless',
      '--no-first-run',
      '--remote-debugging-port=0',
      `--user-data-dir=${folder()}`,
      ...FLAGS,
      ...flags,
      ...asRoot,
      'about:blank',
    ],
    { detached: true, stdio: ['ignore', 'ignore', 'pipe'] },
  );
  const socket = await new Promise((found) => child.stderr.on('data', (text) => /ws:\S+/.exec(text)?.forEach(found)));
  return { socket, stop: () => (process.kill(-child.pid, 'SIGKILL'), once(child, 'exit')) };
}

async function mcp(args, env = {}) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: folder(),
      stderr: 'ignore',
      env: { ...process.env, ...env },
    }),
  );
  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 300_000 });
    const text = content.map((part) => part.text ?? '').join('\n');
    return isError ? Promise.reject(new Error(text)) : text;
  }
  return { call, close: () => client.close() };
}

const viaOurTools = (call, stop) => ({
  refIn: /^\[(e\d+)\]/,
  call,
  stop,
  open: (url) => call('browser_open', { url }),
  look: () => call('browser_snapshot', {}),
  click: (ref) => call('browser_click', { ref }),
  fill: (ref, text) => call('browser_fill', { ref, text }),
});

export const DRIVERS = {
  async 'intentic'(options) {
    const web = product.browser(ourOptions(options));
    await web.open();
    const rendered =
      (method) =>
      (...args) =>
        web[method](...args).then((page) => product.renderPage(page));
    return {
      refIn: /^\[(e\d+)\]/,
      web,
      open: rendered('navigate'),
      look: () => rendered('snapshot')(),
      click: rendered('click'),
      fill: rendered('fill'),
      stop: web.close,
    };
  },

  async 'intentic tools'(options) {
    const web = product.browser(ourOptions(options));
    const tools = fromRoot('@intentic/browser/tools').browserTools(web);
    return viaOurTools((name, input) => tools.find((tool) => tool.name === name).run(input), web.close);
  },

  async 'intentic MCP'({ uploadFiles = [] } = {}) {
    const server = await mcp([...ourCommand('mcp'), ...uploadFiles.map((path) => `--upload-file=${path}`)]);
    return viaOurTools(server.call, server.close);
  },

  async 'Playwright'() {
    const { socket, stop } = await plainChromium();
    const [context] = (await chromium.connectOverCDP(socket)).contexts();
    context.setDefaultTimeout(300_000);
    const [page] = context.pages();
    const look = () => page.ariaSnapshot({ mode: 'ai' });
    return {
      refIn: /\[ref=(\w+)\]/,
      page,
      context,
      look,
      stop,
      open: (url) => page.goto(url).then(look),
      click: (ref) => page.locator(`aria-ref=${ref}`).click().then(look),
      fill: (ref, text) => page.locator(`aria-ref=${ref}`).fill(text).then(look),
    };
  },

  async 'agent-browser'() {
    const { socket, stop } = await plainChromium();
    const run = agentBrowser();
    const look = () => run('snapshot', '-i');
    await run('connect', new URL(socket).port);
    return {
      refIn: /ref=(e\d+)/,
      look,
      stop,
      open: (url) => run('open', url).then(look),
      click: (ref) => run('click', `@${ref}`).then(look),
      fill: (ref, text) => run('fill', `@${ref}`, text).then(look),
    };
  },

  async 'Playwright MCP'() {
    const browser = await plainChromium();
    const { call, close } = await mcp([
      local('node_modules/@playwright/mcp/cli.js'),
      `--cdp-endpoint=${browser.socket}`,
      '--snapshot-mode=none',
    ]);
    const look = () => call('browser_snapshot');
    return {
      refIn: /\[ref=(\w+)\]/,
      call,
      look,
      stop: () => close().then(browser.stop),
      open: (url) => call('browser_navigate', { url }).then(look),
      click: (target) => call('browser_click', { target }).then(look),
      fill: (target, text) => call('browser_type', { target, text }).then(look),
    };
  },

  async 'DevTools MCP'() {
    const browser = await plainChromium();
    const { bin } = JSON.parse(readFileSync(local('node_modules/chrome-devtools-mcp/package.json')));
    const flags = [
      `--wsEndpoint=${browser.socket}`,
      '--no-usage-statistics',
      '--no-performance-crux',
      '--no-page-id-routing',
    ];
    const { call, close } = await mcp(
      [local(`node_modules/chrome-devtools-mcp/${bin['chrome-devtools-mcp']}`), ...flags],
      { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
    );
    const look = () => call('take_snapshot');
    return {
      refIn: /uid=(\w+)/,
      look,
      stop: () => close().then(browser.stop),
      open: (url) => call('navigate_page', { type: 'url', url }).then(look),
      click: (uid) => call('click', { uid, includeSnapshot: true }),
      fill: (uid, value) => call('fill', { uid, value, includeSnapshot: true }),
    };
  },
};

export const refFor = ({ refIn }, text, name) =>
  refIn.exec(text.split(/\n| (?=\[e\d+\] )/).find((entry) => entry.includes(`"${name}"`) && refIn.test(entry)))[1];

/** Runs `measure` on each named driver in turn, each on a browser of its own that has finished starting. */
export async function forEachDriver(names, measure, options) {
  const rows = {};
  for (const name of names) {
    const driver = await DRIVERS[name](options);
    await driver.look();
    await new Promise((rested) => setTimeout(rested, 1500));
    rows[name] = await measure(driver, name);
    await driver.stop();
  }
  return rows;
}
