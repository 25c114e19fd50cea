// The browser changing hands: take-overs, and the agent asking a person.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { after, before, describe, test } from 'node:test';
import { startPanel } from '@intentic/browser/panel';
import { WebSocket } from 'ws';
import { start } from './support/command.mjs';
import { eventually, failure, namesOf, setUp } from './support/harness.mjs';
import { seatPerson, valueIn } from './support/person.mjs';
import { shellAt } from './support/shell.mjs';

const t = setUp();

async function connect(panel) {
  const socket = new WebSocket(`${panel.url.replace('http', 'ws')}socket`);
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data)));
  await once(socket, 'open');
  const send = (message) => socket.send(JSON.stringify(message));
  const hears = (fits) => eventually(() => heard.some(fits));
  return { socket, send, hears, takeOver: () => (send({ takeOver: true }), hears(({ takenOver }) => takenOver)) };
}

test('with neither a panel nor a window, askPerson says how to get one', async () => {
  await t.load('');
  assert.match((await failure(t.web.askPerson('Help'), 'UNSUPPORTED')).hint, /intentic-browser panel/);
  await failure(t.web.askPerson(' '), 'INVALID_ARGUMENT');
  await t.web.reload();
});

describe('during a take-over', () => {
  let panel;
  before(async () => (panel = await startPanel(t.web)));
  after(() => panel.close());

  test("the agent's text never goes into the person's field, and every one of their keys does", async () => {
    await t.load('<input id=note autofocus><input id=secret type=password>');
    const { socket, send, hears, takeOver } = await connect(panel);
    await takeOver();
    const refused = failure(t.web.type('agent'), 'STALE_REF');
    await hears(({ needs }) => needs?.held.includes('type'));
    for (const combo of ['Tab', ...'k'.repeat(400)]) send({ gesture: { kind: 'key', combo } });
    send({ takeOver: false });
    socket.close();
    assert.match((await refused).message, /A person took over/);
    assert.deepEqual(await valueIn(t.web, '[note.value, /^k{400}$/.test(secret.value)]'), ['', true]);
  });

  test('a held click by name runs if nothing was done, and is refused on another page', async () => {
    await t.load('<button onclick=saw(1)>Save</button>', { '/elsewhere': '<button onclick=saw(2)>Save</button>' });
    for (const leaves of [false, true]) {
      const { socket, send, hears, takeOver } = await connect(panel);
      await takeOver();
      const held = t.web.click({ name: 'Save' });
      const outcome = leaves ? failure(held, 'STALE_REF') : held;
      await hears(({ needs }) => needs?.held.length);
      if (leaves) send({ call: { id: 1, method: 'navigate', args: [`${t.site.origin}/elsewhere`] } });
      if (leaves) await hears(({ answer }) => answer);
      send({ takeOver: false });
      await outcome;
      socket.close();
    }
    assert.deepEqual(t.site.seen, ['1']);
  });

  test("the agent's hanging load gives way to the person", async () => {
    const { socket, send, hears, takeOver } = await connect(panel);
    const hanging = failure(t.web.navigate(`${t.site.origin}/hang`, { timeoutMs: 600_000 }), 'STALE_REF');
    await eventually(() => t.site.requests.some((url) => url.endsWith('/hang')));
    await takeOver();
    send({ call: { id: 1, method: 'navigate', args: [`${t.site.origin}/say?text=here`] } });
    await hears(({ answer }) => answer && !answer.error);
    send({ takeOver: false });
    await hanging;
    assert.equal(await t.web.text(), 'here');
    socket.close();
  });

  test('the agent is told when the panel has been closed without a hand-back', async () => {
    const first = await connect(panel);
    await first.takeOver();
    first.socket.close();
    assert.match((await failure(t.web.reload({ timeoutMs: 600_000 }), 'TIMEOUT')).message, /closed the panel/);
    const second = await connect(panel);
    second.send({ takeOver: false });
    await t.web.reload();
    second.socket.close();
  });

  test('a request that nobody takes up leaves the browser with the agent', async () => {
    assert.match((await failure(t.web.askPerson('Help', { timeoutMs: 200 }), 'TIMEOUT')).message, /a person/);
    await t.web.reload();
  });
});

test('askPerson shows its message in the panel, and goes on with what the person did', async (context) => {
  await t.load('<button style="position:fixed;inset:40px" onclick="add(`Next`)">I am human</button>');
  const person = await seatPerson(t.web, {});
  context.after(person.leave);
  await person.pointOf('button');
  const steps = t.web.run([
    { action: 'askPerson', message: 'Solve <b>this</b>.' },
    { action: 'hover', target: { name: 'Next' } },
  ]);
  await person.shows('#needs', 'The agent asks: Solve <b>this</b>.');
  await person.press('Use the page');
  await person.press('Hand back');
  assert.ok(namesOf(await steps).includes('Next'));
  await eventually(async () => !(await person.value('needs.textContent')));
});

const skip = ['Xvfb', 'xdotool'].some((name) => spawnSync(name, ['-help']).error) && 'needs Xvfb and xdotool';
test('in a window, askPerson shows a bar on each page until Done is pressed', { skip }, async (context) => {
  const display = start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1000x700x24']);
  await eventually(() => display.stdout.endsWith('\n'));
  const shell = shellAt(t.site, { DISPLAY: `:${display.stdout.trim()}`, WAYLAND_DISPLAY: undefined });
  context.after(() => shell.closeAll().finally(() => display.child.kill()));
  // The page tells where the bar's button is on the screen, as a person would see.
  const watch = `<script>setInterval(() => {
    const box = document.querySelector('[popover]')?.getBoundingClientRect();
    const [left, top] = [screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight];
    if (box) saw([location.pathname, Math.round(left + box.right - 45), Math.round(top + box.y + box.height / 2)].join(' '));
  }, 100)</script>`;
  t.site.pages.set('/before', `${watch}<script>onmousedown = () => (location = '/after')</script>`);
  t.site.pages.set('/after', `${watch}<button>Signed in</button>`);
  const flags = [...shell.flags.slice(1), '--headed', '--arg=--window-size=900,600', '--arg=--window-position=0,0'];
  await shell.ok('open', `${t.site.origin}/before`, ...flags);

  const asked = shell.ok('ask', 'Please sign in');
  const barOn = async (path) => {
    await eventually(() => t.site.seen.some((it) => it.startsWith(path)));
    return t.site.seen
      .findLast((it) => it.startsWith(path))
      .split(' ')
      .slice(1);
  };
  const hands = (...args) => start('xdotool', args, { env: shell.env }).ended;
  await barOn('/before');
  await hands('mousemove', '300', '300', 'click', '1');
  await hands('mousemove', ...(await barOn('/after')), 'sleep', '0.3', 'click', '1');
  const answer = await asked;
  assert.match(answer, /Signed in/);
  assert.doesNotMatch(answer, /Done|Please/);
});
