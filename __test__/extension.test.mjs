// examples/extension, built and loaded in a real browser under the default content policy.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compute } from '../dist/bridge.js';
import { ROOT } from '../scripts/commands.mjs';
import { execute } from './support/consumer.mjs';
import { eventually, QUIET, scratch } from './support/harness.mjs';
import { startSite } from './support/site.mjs';

/** Google Chrome ignores --load-extension, and loads one on request only over a debugging pipe. */
function startOverPipe(t) {
  const flags = [
    '--headless',
    '--no-first-run',
    '--password-store=basic',
    '--use-mock-keychain',
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    `--user-data-dir=${scratch()}`,
    ...QUIET,
  ];
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  const child = spawn(compute('diagnose').picked, flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  t.after(() => child.stdio[3].end() && exited);
  const waiting = [];
  let unread = '';
  child.stdio[4].setEncoding('utf8').on('data', (chunk) => {
    const messages = (unread + chunk).split('\0');
    unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) waiting[message.id - 1]?.(message);
  });
  return async (method, params, sessionId) => {
    const answer = new Promise((answered) =>
      child.stdio[3].write(`${JSON.stringify({ id: waiting.push(answered), method, params, sessionId })}\0`),
    );
    const { result, error } = await Promise.race([answer, exited.then(() => ({ error: 'the browser ended' }))]);
    assert.equal(error, undefined);
    return result;
  };
}

test('the extension lists a page and clicks by ref', async (t) => {
  const folder = scratch();
  await execute(ROOT, [process.execPath, 'examples/extension/build.mjs', folder]);
  assert.equal(JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8')).content_security_policy, undefined);
  const site = await startSite();
  t.after(site.close);
  site.pages.set(
    '/',
    `<title>Shop</title><input aria-label=Item value=tea><button onclick="saw('ordered'); add('Undo')">Order</button><script>saw('loaded')</script>`,
  );

  const send = startOverPipe(t);
  const { id } = await send('Extensions.loadUnpacked', { path: folder });
  await send('Target.createTarget', { url: site.origin });
  await eventually(() => site.seen.includes('loaded'));
  // In the background, so that the shop stays the active tab, as it does under a real popup.
  const { targetId } = await send('Target.createTarget', {
    url: `chrome-extension://${id}/popup.html`,
    background: true,
  });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  const inPopup = async (expression) => (await send('Runtime.evaluate', { expression }, sessionId)).result.value;
  const shown = () => inPopup(`document.querySelector('pre')?.textContent`);
  const afterClicking = async (ref) => {
    await inPopup(
      `document.querySelector('pre').textContent = ''; document.forms[0].ref.value = '${ref}'; document.forms[0].requestSubmit()`,
    );
    await eventually(shown);
    return shown();
  };

  await eventually(shown);
  assert.equal(await shown(), `Page: Shop\n${site.origin}/\n\n[e0] textbox "Item" = "tea"\n[e1] button "Order"`);
  assert.match(await afterClicking('e1'), /\[e2\] button "Undo"/);
  await eventually(() => site.seen.includes('ordered'));
  assert.match(await afterClicking('e9'), /e9 is not on this page/);
});
