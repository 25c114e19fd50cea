// The panel, used from a second real browser as a person would use it.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { browser, renderPage } from '@intentic/browser';
import { startPanel } from '@intentic/browser/panel';
import { WebSocket } from 'ws';
import { eventually, failure, isolated, namesOf, refOf, setUp } from './support/harness.mjs';
import { announced, startOutsideBrowser } from './support/outside.mjs';
import { startRelay } from './support/relay.mjs';
import { serveTask } from './support/task.mjs';

const t = setUp({ policy: { blockHosts: ['blocked.localhost'] } });
const valueIn = async (web, expression) => JSON.parse(await web.evaluate(expression));
const audit = () => readFileSync(join(t.options.outputDir, 'audit.log'), 'utf8');
const socketUrl = ({ url }) => `${url.replace('http', 'ws')}socket`;

/** The page's end of the socket. `heard` holds what the server has sent, with pictures as Buffers. */
async function connect(panel) {
  const socket = new WebSocket(socketUrl(panel));
  const heard = [];
  socket.on('message', (data, isBinary) => heard.push(isBinary ? data : JSON.parse(data)));
  await once(socket, 'open');
  return { socket, heard, send: (message) => socket.send(JSON.stringify(message)) };
}

describe('a person at the panel', () => {
  let panel, person, task;
  before(async () => {
    task = serveTask(t.site);
    panel = await startPanel(t.web);
    person = browser(isolated(t.site, { args: ['--window-size=1280,860'], settleMs: 200 }));
    await person.navigate(panel.url);
  });
  after(() => Promise.all([person.close(), panel.close()]));

  const textOf = (selector) => valueIn(person, `document.querySelector('${selector}').innerText`);
  const shows = (selector, text) => eventually(async () => (await textOf(selector)).includes(text));
  const addressIs = (url) =>
    eventually(
      async () =>
        (await valueIn(person, 'address.value')) === url && !(await valueIn(person, 'document.body.matches(".busy")')),
    );
  const press = (name) => person.click({ name, role: 'button' });
  const enter = (address) => person.fill({ name: 'Address or search' }, address, true);
  const saw = (what) => eventually(() => t.site.seen.includes(what));

  /** Clicks the live view where the panel outlines the element that it lists under `name`. */
  async function clickInView(name) {
    const middle = `{
      const ref = [...refs.querySelectorAll('[data-ref]')].find((part) => part.textContent.includes(${JSON.stringify(`"${name}"`)}))?.dataset.ref;
      outlines.classList.add('all');
      const box = [...outlines.children].find((each) => each.textContent === ref)?.getBoundingClientRect();
      box?.width ? [box.x + box.width / 2, box.y + box.height / 2] : null }`;
    let point;
    await eventually(async () => (point = await valueIn(person, middle)));
    await person.clickAt(...point);
  }

  test('looking at it starts no browser', async () => {
    await shows('#vacant', 'No page is open');
    assert.equal(existsSync(t.options.profileDir), false);
  });

  test('finishes the task by hand, and the log holds nothing that was typed', async () => {
    await enter(task.startUrl);
    // Refs show before the navigation has let go of the tab, and until then a person's input can be dropped.
    await addressIs(task.startUrl);
    await clickInView('Search the shop');
    await shows('#refs', '(focused)');
    await person.type('tea\n');
    await clickInView('Green tea');
    await clickInView('Your name');
    await person.type('Adx');
    await person.press('Backspace');
    await person.type('a');
    await clickInView('Gift wrap');
    await clickInView('Place order');
    await shows('#tabs', 'Thank you');
    task.assertDone();

    const entries = audit()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      entries.map(({ action }) => action),
      ['navigate', 'click', 'type', 'click', 'click', 'type', 'click', 'click'],
    );
    assert.ok(entries.every(({ source }) => source === 'panel'));
    await eventually(async () => (await valueIn(person, 'log.childElementCount')) === entries.length);
    assert.doesNotMatch(audit() + (await textOf('#log')), /Ada|tea/);
  });

  test('goes back and forward, reloads, searches, and saves a screenshot', async () => {
    t.site.pages.set('/search', 'Results');
    await enter(`${t.site.origin}/shop`);
    await shows('#tabs', 'Shop');
    await enter('green tea');
    await shows('#refs', '/search?q=green');
    await press('Back');
    await addressIs(`${t.site.origin}/shop`);
    await press('Forward');
    await shows('#refs', '/search?q=green');
    t.site.requests.length = 0;
    await press('Reload');
    await eventually(() => t.site.requests.some((url) => url.includes('/search')));
    await press('Save a screenshot');
    await shows('#notice', 'Saved as');
    assert.equal(readFileSync((await textOf('#notice')).replace('Saved as ', '')).toString('latin1', 1, 4), 'PNG');
  });

  test('the live view follows the current tab, through opening, choosing and closing', async () => {
    const colourIs = (channel) =>
      eventually(
        async () =>
          (
            await valueIn(
              person,
              `[...picture.getContext('2d').getImageData(50, 50, 1, 1).data].slice(0, 3).map((it) => it > 128)`,
            )
          ).join() === [0, 1, 2].map((it) => it === channel).join(),
      );
    await t.load('<title>Red</title><style>html{background:red}</style>', {
      '/blue': '<title>Blue</title><style>html{background:blue}</style>',
    });
    await colourIs(0);
    await press('New tab');
    await shows('#tabs .current', 'Blank page');
    await enter(`${t.site.other}/blue`);
    await colourIs(2);
    await press('Red');
    await colourIs(0);
    await t.web.evaluate('document.documentElement.style.background = "lime"');
    await colourIs(1);
    await press('Close Blue');
    await eventually(async () => (await t.web.tabs()).length === 1);
  });

  test('lists the refs as the agent sees them, and reaches into a frame of another site', async () => {
    const page = await t.load('<a href=#>Top</a><p><iframe style="margin:70px" src=$OTHER/inner></iframe>', {
      '/inner': '<p><button onclick="saw(`inner ${event.isTrusted}`)">Inner</button>',
    });
    await eventually(
      async () =>
        (await valueIn(person, '[...refs.children].map((line) => line.textContent).join("\\n")')) === renderPage(page),
    );
    await clickInView('Inner');
    await saw('inner true');
  });

  test('scrolls, pastes, answers a dialog, and follows a new window', async () => {
    await t.load(
      '<textarea aria-label=Notes oninput=saw(value)></textarea><button onclick="saw(prompt(`Who?`))">Ask</button><a href=/shop target=_blank>Away</a><p style=height:3000px>',
    );
    await shows('#refs', 'Notes');
    const shortcut = process.platform === 'darwin' ? 'meta' : 'ctrl';
    await person.fill({ name: 'Address or search' }, 'żółw 🐢');
    for (const key of ['a', 'c']) await person.press(`${shortcut}+${key}`);
    await clickInView('Notes');
    await person.press(`${shortcut}+v`);
    await saw('żółw 🐢');
    await clickInView('Ask');
    await shows('#dialog', 'Who?');
    await person.fill({ name: 'Your answer' }, 'Ada', true);
    await saw('Ada');
    await person.evaluate('picture.dispatchEvent(new WheelEvent("wheel", { deltaY: 5, clientX: 500, clientY: 400 }))');
    await eventually(async () => (await valueIn(t.web, 'scrollY')) === 5);
    await clickInView('Away');
    await shows('#tabs .current', 'Shop');
    await t.web.closeTab();
  });

  test('works by keyboard: Enter goes into the page, and Escape twice comes out', async () => {
    await t.load(
      '<title>Keys</title><script>keys = []; onkeydown = (event) => keys.push((event.ctrlKey ? "^" : "") + event.key)</script>',
    );
    await shows('#tabs', 'Keys');
    await person.click({ name: 'Address or search' });
    const focused = () => valueIn(person, 'document.activeElement.id');
    const stops = [];
    for (const key of ['Tab', 'Tab', 'Tab', 'Enter', 'ctrl+k', '+', 'Space', 'Escape', 'Escape', 'Tab'])
      stops.push(await person.press(key).then(focused));
    assert.deepEqual(stops, [
      'screenshot',
      'take-over',
      'picture',
      'keys',
      'keys',
      'keys',
      'keys',
      'keys',
      'picture',
      'outline',
    ]);
    await eventually(async () => (await valueIn(t.web, 'keys.join()')) === '^Control,^k,+, ,Escape');
  });

  test('Take over holds the agent and not the person, and Hand back lets it go on', async () => {
    const page = await t.load('<button onclick=saw(1)>Agent</button><button onclick=saw(2)>Person</button>');
    await press('Take over');
    await shows('#status', 'You have control');
    const held = t.web.click(refOf(page, 'Agent'));
    await shows('#held', 'click e');
    await clickInView('Person');
    await saw('2');
    assert.deepEqual(t.site.seen, ['2']);
    await press('Hand back');
    await held;
    assert.deepEqual(t.site.seen, ['2', '1']);
    assert.match(audit(), /takeOver.*handBack/s);
  });

  test("titles and names stay text, and the page breaks none of its own policy's rules", async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await t.load(`<title>${markup}</title><button aria-label="${markup}">x</button>`);
    await shows('#tabs', markup);
    await shows('#refs', `button "${markup}"`);
    assert.equal(await valueIn(person, 'document.images.length'), 0);
    assert.deepEqual(
      (await person.console()).entries.filter(({ level }) => level === 'error'),
      [],
    );
  });

  test('a password typed by hand is redacted wherever the page repeats it', async () => {
    await t.load('<form action=/echo><input type=password name=p aria-label=Password></form>', {
      '/echo': '<script>document.title = "Hi " + location.search; add(location.search)</script>',
    });
    await clickInView('Password');
    await person.type('xylophone77\n');
    await shows('#tabs', 'Hi ');
    await shows('#refs', 'button');
    const everything = [
      await valueIn(person, 'document.body.innerHTML + address.value'),
      renderPage(await t.web.snapshot()),
      audit(),
    ];
    assert.doesNotMatch(everything.join(), /xylo/);
  });

  test('the policy holds for the person too', async () => {
    await enter(`http://blocked.localhost:${t.site.port}/`);
    await shows('#notice', 'blockHosts');
    assert.ok(!t.site.requests.some((url) => url.startsWith('blocked')));
  });

  test('fits a narrow column and a low strip inside the frame of a host', async () => {
    for (const [width, height, hasView] of [
      [320, 640, true],
      [700, 90, false],
    ]) {
      t.site.pages.set('/host', `<iframe src=${panel.url} width=${width} height=${height}></iframe>`);
      await person.navigate(`${t.site.other}/host`);
      await person.waitFor({ text: 'Take over' });
      await eventually(async () => namesOf(await person.snapshot()).includes('Use the page') === hasView);
      for (const name of ['Back', 'Address or search', 'Save a screenshot', 'Take over']) await person.hover({ name });
    }
  });

  test('says so when the panel has closed', async () => {
    await person.navigate(panel.url);
    await shows('#status', 'Agent has control');
    await panel.close();
    await shows('#vacant', 'The panel has closed');
  });
});

describe('the server', () => {
  let panel;
  before(async () => (panel = await startPanel(t.web)));
  after(() => panel.close());

  const request = (url, headers) =>
    new Promise((resolve) => get(url, { headers, agent: false }, (response) => resolve(response.resume())));
  const status = async (url, headers) => (await request(url, headers)).statusCode;

  test('every route wants the token, a loopback Host and its own Origin', async () => {
    const { origin, pathname, port } = new URL(panel.url);
    const other = await startPanel(t.web);
    const wrongFolders = ['/', `${pathname.slice(0, -2)}/`, new URL(other.url).pathname];
    await other.close();
    for (const route of ['', 'panel.js', 'panel.css', 'socket', 'missing']) {
      for (const folder of wrongFolders) assert.equal(await status(origin + folder + route), 403, folder + route);
      for (const headers of [{ host: `localhost.example:${port}` }, { origin: t.site.origin }, { origin: 'null' }])
        assert.equal(await status(panel.url + route, headers), 403);
    }
    await assert.rejects(once(new WebSocket(socketUrl(panel), { origin: t.site.origin }), 'open'), /403/);
    assert.equal(await status(panel.url, { host: 'localhost:1234', origin: 'http://localhost:1234' }), 200);
    assert.equal((await request(panel.url.slice(0, -1))).headers.location, pathname);
    const { headers } = await request(panel.url);
    assert.equal(headers['referrer-policy'], 'no-referrer');
    assert.match(headers['content-security-policy'], /^default-src 'none'; script-src 'self';/);
  });

  test('it calls only the methods behind its controls, and under its own name', async () => {
    await t.load('');
    const { send, heard, socket } = await connect(panel);
    send({ call: { id: 1, method: 'evaluate', args: ['saw(1)'] } });
    send({ call: { id: 2, method: 'reload', args: [{ source: 'forged' }] } });
    const answers = () => heard.flatMap(({ answer }) => answer ?? []);
    await eventually(() => answers().length === 2);
    assert.deepEqual(
      answers().map(({ error }) => error?.code),
      ['INVALID_ARGUMENT', undefined],
    );
    assert.doesNotMatch(audit(), /forged/);
    socket.send('not json');
    await once(socket, 'close');
  });

  test("it takes none of the agent's events or messages, and a relabelled ref still goes stale", async () => {
    const page = await t.load(
      '<button id=b>Archive</button><button onclick="m.hidden = false">Save</button><p id=m hidden>Saved it</p>',
    );
    const { send, heard, socket } = await connect(panel);
    const listed = (name) =>
      eventually(() => heard.some(({ sight }) => sight?.page && namesOf(sight.page).includes(name)));
    send({ watch: { controls: true, pictures: true, refs: true } });
    await listed('Archive');
    assert.deepEqual((await t.web.click(refOf(page, 'Save'))).messages, ['Saved it']);
    await t.web.evaluate('b.textContent = "Delete"');
    await listed('Delete');
    await failure(t.web.click(refOf(page, 'Archive')), 'STALE_REF');
    await t.web.evaluate('alert("Hello")');
    send({ call: { id: 1, method: 'reload', args: [] } });
    await eventually(() => heard.some(({ answer }) => answer));
    assert.match((await t.web.snapshot()).events.join(), /Hello/);
    socket.close();
  });

  test('an agent that was in line when the person took over does not block the person', async () => {
    let release;
    const page = await t.load('<button onclick="fetch(`/slow`)">Slow</button>', {
      '/slow': (_, response) => (release = () => response.end()),
    });
    const { send, heard, socket } = await connect(panel);
    const first = t.web.click(refOf(page, 'Slow'));
    await eventually(() => release);
    const second = failure(t.web.press('a'), 'STALE_REF');
    await t.web.tabs();
    send({ takeOver: true });
    await eventually(() => heard.some(({ takenOver }) => takenOver));
    release();
    await first;
    send({ call: { id: 1, method: 'reload', args: [] } });
    await eventually(() => heard.some(({ answer }) => answer && !answer.error));
    send({ takeOver: false });
    await second;
    socket.close();
  });

  test('a tab that was worked in from the background gives live pictures', async () => {
    const { tab } = await t.load('<p id=out><script>setInterval(() => (out.textContent = Date.now()), 50)</script>');
    await t.web.open(`${t.site.origin}/say`);
    await t.web.tab(tab).snapshot();
    await t.web.closeTab();
    await t.web.selectTab(tab);
    const { send, heard, socket } = await connect(panel);
    send({ watch: { controls: true, pictures: true, refs: false } });
    await eventually(() => heard.filter((each) => Buffer.isBuffer(each) && each.length > 2000).length > 2);
    socket.close();
  });

  test('of moves that pile up, the one before a press is kept', async () => {
    await t.load(
      `<script>onmousemove = ({ x }) => (window.hovered = x); onmousedown = () => saw(window.hovered)</script>`,
    );
    const { send, socket } = await connect(panel);
    const gesture = (kind, x, more) => send({ gesture: { kind, at: { x, y: 9 }, modifiers: 0, ...more } });
    for (const x of [10, 20, 30, 40]) gesture('move', x);
    for (const kind of ['press', 'release']) gesture(kind, 40, { button: 'left', count: 1 });
    await eventually(() => t.site.seen.length);
    assert.deepEqual(t.site.seen, ['40']);
    socket.close();
  });

  test('closing hands the browser back, and can be repeated', async () => {
    const other = await startPanel(t.web);
    const { send, heard } = await connect(other);
    send({ takeOver: true });
    await eventually(() => heard.some(({ takenOver }) => takenOver));
    await Promise.all([other.close(), other.close()]);
    await t.web.reload();
    await assert.rejects(fetch(other.url));
    await failure(startPanel({}), 'INVALID_ARGUMENT');
  });

  test('it keeps a process alive until it is closed, and ends with its worker thread', async () => {
    const serve = `require('@intentic/browser/panel').startPanel(require('@intentic/browser').browser())`;
    const source = `${serve}.then((panel) => { console.log(panel.url); process.stdin.once('data', panel.close).unref() })`;
    const child = spawn(process.execPath, ['-e', source], { cwd: new URL('..', import.meta.url) });
    assert.equal(await status(await announced(child.stdout, /(http.*)/)), 200);
    child.stdin.write('close');
    assert.deepEqual(await once(child, 'exit'), [0, null]);

    const worker = new Worker(
      `{ const threads = module.require('node:worker_threads'), require = module.require('node:module').createRequire(threads.workerData); ${serve}.then(({ url }) => threads.parentPort.postMessage(url)) }`,
      { eval: true, workerData: import.meta.url },
    );
    const [url] = await once(worker, 'message');
    await worker.terminate();
    await eventually(() =>
      fetch(url).then(
        () => false,
        () => true,
      ),
    );
  });
});

test('pictures flow only while a visible page shows the live view', async (context) => {
  const outside = await startOutsideBrowser();
  const relay = await startRelay(outside);
  const agent = browser({ cdpUrl: `ws://${relay.host}`, auditLog: false });
  const panel = await startPanel(agent);
  context.after(() => panel.close().then(outside.stop).then(relay.close));
  const switches = () =>
    relay.commands.flatMap(({ method }) => /^Page\.(start|stop)Screencast$/.exec(method)?.[1] ?? []).join();
  const setHidden = (hidden) =>
    t.web.evaluate(
      `Object.defineProperty(document, 'hidden', { value: ${hidden}, configurable: true }).dispatchEvent(new Event('visibilitychange'))`,
    );

  await agent.navigate(`${t.site.origin}/say?text=still`);
  assert.equal(switches(), '');
  await t.web.navigate(panel.url);
  await eventually(() => relay.commands.some(({ method }) => method === 'Page.screencastFrameAck'));

  const second = await connect(panel);
  second.send({ watch: { controls: false, pictures: true, refs: false } });
  await eventually(() => second.heard.some(Buffer.isBuffer));
  second.socket.close();
  assert.equal(switches(), 'start');

  await setHidden(true);
  await eventually(() => switches() === 'start,stop');
  await setHidden(false);
  await eventually(() => switches() === 'start,stop,start');
  await t.web.navigate('about:blank');
  await eventually(() => switches() === 'start,stop,start,stop');
});
