// The Copilot canvas, on the real SDK. A stand-in speaks the host's side of the SDK's protocol.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { install } from '../scripts/setup.mjs';
import { QUIET, scratch } from './support/harness.mjs';
import { startOutsideBrowser } from './support/outside.mjs';
import { startSite } from './support/site.mjs';
import { serveTask } from './support/task.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const EXAMPLE = join(ROOT, 'examples', 'copilot-canvas');
const SDK = join(EXAMPLE, 'node_modules/@github/copilot-sdk');

// The example's peer is this checkout, and not a published version.
install('examples/copilot-canvas', '--legacy-peer-deps');
const { Canvas, CanvasError } = await import(pathToFileURL(join(SDK, 'dist/extension.js')));
const { createMessageConnection } = createRequire(join(SDK, 'package.json'))('vscode-jsonrpc/node');

const home = (process.env.COPILOT_HOME = scratch());
const installed = join(home, 'extensions', 'intentic-browser');
const refIn = (answer, name) =>
  new RegExp(`\\[(e\\d+)\\] \\w+ "${name}"`).exec(answer)?.[1] ?? assert.fail(`no ${name} in ${answer}`);
let site;

before(async () => {
  site = await startSite();
  cpSync(EXAMPLE, installed, { recursive: true, filter: (path) => path !== join(EXAMPLE, 'node_modules') });
  for (const [name, folder] of [
    ['@intentic/browser', ROOT],
    ['@github/copilot-sdk', SDK],
  ]) {
    mkdirSync(dirname(join(installed, 'node_modules', name)), { recursive: true });
    symlinkSync(folder, join(installed, 'node_modules', name), 'junction');
  }
});
after(() => site.close());

async function finishTask(act) {
  const task = serveTask(site);
  const shop = await act('navigate', { url: task.startUrl });
  const results = await act('type', { ref: refIn(shop, 'Search the shop'), text: 'tea', submit: true });
  const product = await act('click', { ref: refIn(results, 'Green tea') });
  await act('type', { selector: '[name=name]', text: 'Ada' });
  await act('click', { selector: '[name=wrap]' });
  assert.match(await act('click', { ref: refIn(product, 'Place order') }), /Page: Thank you/);
  assert.match(await act('read'), /Order 1 confirmed/);
  task.assertDone();
}

test('it type-checks against the SDK', () => {
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', EXAMPLE],
    { encoding: 'utf8' },
  );
  assert.equal(status, 0, stdout);
});

describe('with a browser of its own', () => {
  const instance = { instanceId: 'one' };
  const act = (name, input) => canvas.actionHandlers.get(name)({ ...instance, input });
  const refusal = (code, pattern) => (error) =>
    error instanceof CanvasError && error.code === code && pattern.test(error.message);
  let canvas, view;

  before(async () => {
    const { browserCanvas } = await import(pathToFileURL(join(installed, 'canvas.mjs')));
    canvas = browserCanvas({
      headless: true,
      args: QUIET,
      searchUrl: `${site.origin}/say?text=%s`,
      policy: { blockHosts: ['localhost'] },
    });
    view = await canvas.open(instance);
  });
  after(() => canvas.onClose(instance));

  test('it declares its actions, and none that runs JavaScript', () => {
    assert.ok(canvas instanceof Canvas);
    const names = [
      'navigate',
      'back',
      'forward',
      'reload',
      'current_url',
      'snapshot',
      'read',
      'click',
      'type',
      'answer_dialog',
      'screenshot',
    ];
    assert.deepEqual(
      canvas.declaration.actions.map(({ name }) => name),
      names,
    );
  });

  test('its view is the panel, and opening it again keeps it', async () => {
    assert.match(await (await fetch(view.url)).text(), /Take over/);
    assert.equal((await canvas.open(instance)).url, view.url);
  });

  test('it finishes the task', () => finishTask(act));

  test('it moves through history and searches for words', async () => {
    await act('navigate', { url: `${site.origin}/shop` });
    await act('navigate', { url: 'green tea' });
    assert.equal(await act('read'), 'green tea');
    await act('back');
    assert.deepEqual(await act('current_url'), { url: `${site.origin}/shop`, title: 'Shop' });
    assert.match(await act('snapshot'), /button "Search"/);
    await act('forward');
    site.requests.length = 0;
    await act('reload');
    assert.match(site.requests[0], /say\?text=green/);
  });

  test('it answers a dialog', async () => {
    site.pages.set('/ask', '<button onclick="add(prompt())">Ask</button>');
    await act('navigate', { url: `${site.origin}/ask` });
    assert.match(await act('click', { selector: 'button' }), /Dialog/);
    assert.match(await act('answer_dialog', { accept: true, text: 'Yes' }), /button "Yes"/);
  });

  test('profile, pictures and audit log are under COPILOT_HOME, and typed text is in none of the answers', async () => {
    site.pages.set('/login', '<input type=password aria-label=Password><p style="height:3000px">');
    await act('navigate', { url: `${site.origin}/login` });
    assert.doesNotMatch(
      (await act('type', { selector: 'input', text: 'open sesame' })) + (await act('snapshot')),
      /sesame/,
    );
    const [, height, path] = /x(\d+) picture.*saved as (.*)$/.exec(await act('screenshot', { fullPage: true }));
    assert.ok(height > 3000);
    assert.equal(dirname(path), join(installed, 'artifacts'));
    assert.equal(readFileSync(path).toString('latin1', 1, 4), 'PNG');
    assert.ok(existsSync(join(installed, 'profile', 'Default')));
    const audit = readFileSync(join(installed, 'audit.log'), 'utf8');
    assert.match(audit, /"source":"canvas","action":"fill"/);
    assert.doesNotMatch(audit, /sesame|Ada/);
  });

  test('a failure is a CanvasError with its hint', async () => {
    await assert.rejects(act('navigate', { url: site.other }), refusal('POLICY_BLOCKED', /Go elsewhere/));
    await assert.rejects(
      act('navigate', { url: `${site.origin}/go?to=${site.other}/say` }),
      refusal('POLICY_BLOCKED', /blockHosts/),
    );
    await assert.rejects(act('click', { ref: 'e9999' }), refusal('STALE_REF', /snapshot/));
    await assert.rejects(act('click'), refusal('INVALID_ARGUMENT', /ref or selector/));
    await assert.rejects(
      canvas.open({ instanceId: 'two', input: { cdpUrl: site.origin } }),
      refusal('CONNECT_FAILED', /404/),
    );
  });

  test('closing it ends the panel, and a sign-in outlives it', async () => {
    site.pages.set('/cookie', (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/plain', 'set-cookie': 'user=ada; max-age=600' })
        .end(request.headers.cookie ?? 'none'),
    );
    await act('navigate', { url: `${site.origin}/cookie` });
    await canvas.onClose(instance);
    await assert.rejects(fetch(view.url));
    await assert.rejects(act('snapshot'), refusal('NOT_OPEN', /Open it/));
    await canvas.open(instance);
    await act('navigate', { url: `${site.origin}/cookie` });
    assert.equal(await act('read'), 'user=ada');
  });
});

test('extension.mjs joins a session, finishes the task in an attached browser, and leaves it running', async (t) => {
  const outside = await startOutsideBrowser();
  t.after(outside.stop);
  const child = spawn(process.execPath, [join(installed, 'extension.mjs')], {
    env: { ...process.env, SESSION_ID: 'test' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  t.after(() => child.kill());
  const host = createMessageConnection(child.stdout, child.stdin);
  host.onRequest((method) => (method === 'connect' ? { protocolVersion: 3 } : {}));
  const { canvases } = await new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error('the extension ended')));
    host.onRequest('session.resume', (session) => (resolve(session), { sessionId: 'test' }));
    host.listen();
  });
  assert.deepEqual(
    canvases.map(({ id }) => id),
    ['intentic-browser'],
  );

  const ask = (method, details) =>
    host.sendRequest(method, { sessionId: 'test', canvasId: 'intentic-browser', instanceId: 'one', ...details });
  assert.equal((await ask('canvas.open', { input: { cdpUrl: outside.url } })).status, 'Attached');
  await finishTask((actionName, input) => ask('canvas.action.invoke', { actionName, input }));
  await ask('canvas.close');
  assert.ok((await outside.pages()).some(({ title }) => title === 'Thank you'));

  await ask('canvas.open', { input: { cdpUrl: outside.url } });
  child.stdin.end();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
