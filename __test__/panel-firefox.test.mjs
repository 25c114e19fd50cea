// The panel's page in Firefox, which is driven by WebDriver BiDi.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startPanel } from '@intentic/browser/panel';
import { WebSocket } from 'ws';
import { start } from './support/command.mjs';
import { eventually, scratch, setUp } from './support/harness.mjs';
import { announced } from './support/outside.mjs';
import { valueIn } from './support/person.mjs';

const t = setUp();
const skip = !!spawnSync('firefox-esr', ['--version']).error && 'needs firefox-esr';
const [CONTROL, DOWN, ENTER] = ['\uE009', '\uE015', '\uE007'];

async function startFirefox(context) {
  const profile = scratch();
  // Whatever Firefox would fetch for itself goes to the test's site, which has nothing for it.
  const proxy = {
    type: 1,
    http: '127.0.0.1',
    http_port: t.site.port,
    ssl: '127.0.0.1',
    ssl_port: t.site.port,
    failover_direct: false,
    allow_bypass: false,
  };
  const preferences = Object.entries(proxy).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, 'user.js'), preferences.join('\n'));
  const env = { ...process.env, HOME: profile };
  const firefox = start('firefox-esr', ['--headless', '--profile', profile, '--remote-debugging-port=0'], { env });
  context.after(() => firefox.child.kill() && firefox.ended);
  const socket = new WebSocket(`${await announced(firefox.child.stderr, /listening on (ws:\S+)/)}/session`).on(
    'error',
    () => {},
  );
  await once(socket, 'open');
  async function send(method, params) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, message } = JSON.parse((await once(socket, 'message'))[0]);
    return result ?? assert.fail(message);
  }
  await send('session.new', { capabilities: {} });
  const { context: tab } = await send('browsingContext.create', { type: 'tab' });
  return (method, params) => send(method, { context: tab, target: { context: tab }, ...params });
}

test(
  'in Firefox a person sees the page, types, cuts and pastes, and chooses from a list',
  { skip },
  async (context) => {
    await t.load(
      '<style>html{background:red}</style><input id=from><input id=to><select id=size><option>Small<option>Large</select>',
    );
    const send = await startFirefox(context);
    const panel = await startPanel(t.web);
    context.after(panel.close);
    const value = async (code) =>
      JSON.parse(
        (await send('script.evaluate', { expression: `JSON.stringify(${code})`, awaitPromise: false })).result.value,
      );
    const perform = (type, actions) => send('input.performActions', { actions: [{ type, id: type, actions }] });
    const keys = (...chords) =>
      perform(
        'key',
        chords.flatMap((chord) =>
          ['keyDown', 'keyUp'].flatMap((type) => [...chord].map((key) => ({ type, value: key }))),
        ),
      );
    async function click(id) {
      const [across, down] = await valueIn(
        t.web,
        `{ const box = ${id}.getBoundingClientRect(); [(box.x + 9) / innerWidth, (box.y + 9) / innerHeight] }`,
      );
      const box = await value('picture.getBoundingClientRect()');
      const at = { x: Math.round(box.x + box.width * across), y: Math.round(box.y + box.height * down) };
      await perform('pointer', [
        { type: 'pointerMove', ...at },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]);
    }
    const holds = (expression) => eventually(() => valueIn(t.web, expression));

    await send('browsingContext.navigate', { url: panel.url, wait: 'complete' });
    await eventually(() =>
      value('picture.getContext("2d").getImageData(99, 99, 1, 1).data[0] > 200 && refs.textContent'),
    );
    await click('from');
    await keys(...'tea', `${CONTROL}a`, `${CONTROL}x`);
    await click('to');
    await holds('document.activeElement === to');
    await keys(`${CONTROL}v`);
    await holds('to.value === "tea" && from.value === ""');
    await click('size');
    await eventually(() => value('!dialog.hidden'));
    await keys(DOWN, ENTER);
    await holds('size.value === "Large"');
  },
);
