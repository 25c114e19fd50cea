// Attaching by cdpUrl to a browser that somebody else started: directly, through a TLS proxy, and from ChromeDriver.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { eventually, failure, isolated, namesOf, refOf, scratch } from './support/harness.mjs';
import { announced, browserPath, OUTSIDE_FLAGS, startOutsideBrowser } from './support/outside.mjs';
import { startRelay } from './support/relay.mjs';
import { startSite } from './support/site.mjs';
import { serveTask } from './support/task.mjs';

/** Why a test is skipped, if it is. */
const without = (program, flag) => spawnSync(program, [flag]).status !== 0 && `${program} is not on PATH`;
let site, outside, tls;

before(async () => {
  [site, outside] = await Promise.all([startSite(), startOutsideBrowser()]);
  if (without('openssl', 'version')) return;
  const [key, cert] = ['key', 'cert'].map((name) => join(scratch(), `${name}.pem`));
  const subject = [
    '-subj',
    '/CN=relay',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
    '-addext',
    'basicConstraints=critical,CA:FALSE',
  ];
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-config',
      process.platform === 'win32' ? 'NUL' : '/dev/null',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-days',
      '2',
      '-keyout',
      key,
      '-out',
      cert,
      ...subject,
    ],
    { stdio: 'pipe' },
  );
  tls = { key: readFileSync(key), cert: readFileSync(cert) };
  // Read once, at the first TLS connection.
  process.env.SSL_CERT_FILE = cert;
});
after(() => outside.stop().then(site.close));

function attach(t, options) {
  const web = browser(isolated(site, { cdpUrl: outside.url, ...options }));
  t.after(() => web.close());
  return web;
}

function serve(path, html) {
  site.pages.set(path, html);
  return site.origin + path;
}

/** A tab of the browser's owner, loaded before anything attaches. */
async function ownersTab(t, path, html) {
  const tab = await outside.open(serve(path, `${html}<script>onload = () => saw('${path}')</script>`));
  t.after(() => outside.send('Target.closeTarget', { targetId: tab.id }));
  await eventually(() => site.seen.includes(path));
  return tab;
}

async function finishTask(web) {
  const task = serveTask(site);
  const shop = await web.navigate(task.startUrl);
  const results = await web.fill(refOf(shop, 'Search the shop'), 'tea', true);
  const product = await web.click(refOf(results, 'Green tea'));
  await web.fill(refOf(product, 'Your name'), 'Ada');
  await web.check(refOf(product, 'Gift wrap'));
  assert.equal((await web.click(refOf(product, 'Place order'))).title, 'Thank you');
  assert.match(await web.text(), /Order 1 confirmed/);
  task.assertDone();
}

describe('directly', () => {
  test('finishes the task', (t) => finishTask(attach(t)));

  test('takes an http or ws address, a host, or a port', async (t) => {
    const { host, port } = new URL(outside.url);
    for (const cdpUrl of [
      `${outside.url}/`,
      `${outside.url}/json/version`,
      `http://localhost:${port}`,
      outside.socketUrl,
      ` ${host}\n`,
      port,
    ]) {
      assert.deepEqual(
        (await attach(t, { cdpUrl }).tabs()).map(({ targetId }) => targetId).sort(),
        (await outside.pages()).map(({ targetId }) => targetId).sort(),
        cdpUrl,
      );
    }
  });

  test('launches nothing when no browser answers', async (t) => {
    const profileDir = join(scratch(), 'profile');
    const error = await failure(
      attach(t, { cdpUrl: `${site.origin}/?token=sesame`, profileDir }).open(),
      'CONNECT_FAILED',
    );
    assert.doesNotMatch(error.message, /sesame/);
    assert.equal(existsSync(profileDir), false);
  });

  test("works in tabs of its own: close takes those away, and leaves the browser and the owner's tab", async (t) => {
    const theirs = await ownersTab(t, '/theirs', '<title>Theirs</title>');
    const titles = async () => (await outside.pages()).map(({ title }) => title);
    const web = attach(t);
    await web.navigate(serve('/ours', '<title>Ours</title>'));
    const { id, active } = (await web.tabs()).find(({ targetId }) => targetId === theirs.id);
    assert.equal(active, false);
    assert.equal((await web.selectTab(id)).title, 'Theirs');
    await web.close();
    await eventually(async () => !(await titles()).includes('Ours'));
    assert.ok((await titles()).includes('Theirs'));
  });

  test('a process that exits while attached leaves the browser and its tab', async () => {
    const options = JSON.stringify(isolated(site, { cdpUrl: outside.url }));
    const source = `require('@intentic/browser').browser(${options}).navigate('${serve('/left', '<title>Left</title>')}')`;
    assert.deepEqual(
      await once(
        spawn(process.execPath, ['-e', source], { cwd: new URL('..', import.meta.url), stdio: 'inherit' }),
        'exit',
      ),
      [0, null],
    );
    assert.ok((await outside.pages()).some(({ title }) => title === 'Left'));
  });

  test('a tab that loaded earlier shows its listeners and closed roots, and a click waits for its fetch', async (t) => {
    const { id } = await ownersTab(
      t,
      '/earlier',
      `<div id=plain>Load more</div><div id=host></div><script>
      const early = fetch.bind(window);
      plain.addEventListener('click', async () => add(await (await early('/say?text=Loaded&wait=300')).text()));
      const root = host.attachShadow({ mode: 'closed' });
      root.innerHTML = '<button>Inside</button>';
      root.firstChild.onclick = async () => add(await (await fetch('/say?text=Again&wait=300')).text());
    </script>`,
    );
    const web = attach(t);
    const page = await web.selectTab(id);
    assert.deepEqual(namesOf(page), ['Load more', 'Inside']);
    assert.ok(namesOf(await web.click(refOf(page, 'Load more'))).includes('Loaded'));
    assert.ok(namesOf(await web.click(refOf(page, 'Inside'))).includes('Again'));
  });

  const TAKEN = `Node Element Document Event EventTarget CustomEvent MouseEvent Request Response Headers URL Map Set Error
    History Navigator Scheduler Worker Cache Clipboard Blob Proxy Promise scheduler performance navigation parent event`;
  const declared = (declare) => TAKEN.split(/\s+/).map(declare).join(';');
  for (const [taker, script] of Object.entries({
    'functions': declared((name) => `function ${name}() {}`),
    'variables': declared((name) => `var ${name} = 'mine'`),
    'constants': declared((name) => `const ${name} = {}`),
    'zone.js': readFileSync(new URL('../node_modules/zone.js/bundles/zone.umd.js', import.meta.url), 'utf8'),
  })) {
    test(`a tab that loaded earlier is followed, with the browser's names taken by ${taker}`, async (t) => {
      const { id } = await ownersTab(
        t,
        `/${taker}`,
        `<button id=go>Go</button><div id=card>Card</div><script>${script};
        go.onclick = () => setTimeout(async () => {
          await fetch('/cart', { method: 'POST' });
          setTimeout(() => card.addEventListener('click', () => {}), 200);
        }, 200);
      </script>`,
      );
      const web = attach(t);
      const after = await web.click(refOf(await web.selectTab(id), 'Go'));
      assert.deepEqual(
        [namesOf(after), after.pending, after.events],
        [['Go', 'Card'], undefined, ['The request "POST /cart" failed with status 404: "Not found"']],
      );
      assert.equal(await web.evaluate('frames.length'), '0');
    });
  }

  test('is not held up by tabs that are frozen, hung or behind a dialog', async (t) => {
    const frozen = await ownersTab(t, '/frozen', '<title>Frozen</title><button onclick=add("Awake")>Wake</button>');
    await ownersTab(t, '/front', '');
    await frozen.send('Page.setWebLifecycleState', { state: 'frozen' });
    for (const [path, expression] of [
      ['/hung', 'navigator.sendBeacon("/saw?what=stuck/hung"); for (;;);'],
      ['/asking', 'navigator.sendBeacon("/saw?what=stuck/asking"); confirm()'],
    ]) {
      const tab = await ownersTab(t, path, '');
      await tab.send('Page.enable');
      tab.send('Runtime.evaluate', { expression }).catch(() => {});
      await eventually(() => site.seen.includes(`stuck${path}`));
    }
    const web = attach(t);
    assert.deepEqual(namesOf(await web.navigate(serve('/fine', '<button>Fine</button>'))), ['Fine']);
    const { id } = (await web.tabs()).find(({ targetId, title }) => targetId === frozen.id && title === 'Frozen');
    assert.ok(namesOf(await web.click(refOf(await web.selectTab(id), 'Wake'))).includes('Awake'));
  });

  test('goes back and forward through the back-forward cache', async (t) => {
    const cacheable = (path, html) =>
      serve(path, (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html));
    const page = (
      name,
    ) => `<title>${name}</title><button id=b onclick="setTimeout(() => b.textContent = 'Pressed ${name}', 50)">Press ${name}</button>
      <iframe src="${site.other}/framed"></iframe><script>onpageshow = (event) => { if (event.persisted) document.title += ' restored' }</script>`;
    cacheable('/framed', '<button onclick="this.textContent += `!`">Framed</button>');
    const web = attach(t);
    for (const name of ['one', 'two']) {
      await web.navigate(cacheable(`/${name}`, page(name)));
      // A page that is left while a frame is loading is not cached.
      await eventually(async () => (await web.evaluate('document.readyState')) === '"complete"');
    }
    for (const [move, name] of [
      ['back', 'one'],
      ['forward', 'two'],
    ]) {
      const restored = await web[move]();
      assert.equal(restored.title, `${name} restored`);
      assert.deepEqual(namesOf(restored), [`Press ${name}`, 'Framed']);
      await web.click(refOf(restored, `Press ${name}`));
      assert.deepEqual(namesOf(await web.click(refOf(restored, 'Framed'))), [`Pressed ${name}`, 'Framed!']);
    }
  });
});

describe('blockHosts', () => {
  const policy = { blockHosts: ['blocked.localhost'] };
  const at = (host) => `http://${host}:${site.port}`;
  const reached = () => site.requests.filter((url) => /^[^/]*blocked\.localhost/.test(url) && !url.startsWith('un'));
  /** Reports how a fetch and a WebSocket to `host` went. */
  const attempts = (who, host) => `Promise.all([
    fetch('${at(host)}/say').then(() => 'reached', () => 'refused'),
    new Promise((done) => Object.assign(new WebSocket('ws://${host}:${site.port}/'), { onopen: () => done('reached'), onerror: () => done('refused') })),
  ]).then((outcomes) => fetch('/saw?what=${who} ${host} ' + outcomes));`;

  test('refuses navigations, redirects, frames and new tabs', async (t) => {
    const web = attach(t, { policy });
    site.requests.length = 0;
    const blocked = `${at('www.blocked.localhost')}/say`;
    await failure(web.navigate(blocked), 'POLICY_BLOCKED');
    await failure(web.navigate(`${site.origin}/go?to=${blocked}`), 'POLICY_BLOCKED');
    const page = await web.navigate(
      serve(
        '/links',
        `<a href=${blocked}>Here</a> <a href=${blocked} target=_blank>Away</a><iframe src=${blocked}></iframe><img src=${blocked}>`,
      ),
    );
    assert.match(page.events.join(), /blockHosts/);
    const { id } = (await web.tabs()).find(({ active }) => active);
    await failure(web.click(refOf(page, 'Here')), 'POLICY_BLOCKED');
    await failure(web.click(refOf(page, 'Away')), 'POLICY_BLOCKED');
    assert.equal((await web.tabs()).find(({ active }) => active).id, id);
    await web
      .click(refOf(page, 'Here'), { button: 'middle' })
      .catch((error) => assert.equal(error.code, 'POLICY_BLOCKED'));
    assert.deepEqual(reached(), []);
  });

  test('refuses fetches and WebSockets from pages, frames and workers, and no others, and allows no shared worker', async (t) => {
    const hosts = {
      'blocked.localhost': 'refused',
      'a.blocked.localhost.': 'refused',
      'unblocked.localhost': 'reached',
    };
    const script = (who) =>
      Object.keys(hosts)
        .map((host) => attempts(who, host))
        .join('');
    const workers = { dedicated: 'new Worker("/nested.js")', nested: '', service: '' };
    for (const [who, more] of Object.entries(workers))
      serve(`/${who}.js`, (_, response) =>
        response.writeHead(200, { 'content-type': 'text/javascript' }).end(script(who) + more),
      );
    serve('/frame', `<script>${script('frame')}</script>`);
    site.seen.length = site.requests.length = 0;
    await attach(t, { policy }).navigate(
      serve(
        '/busy',
        `<iframe src=$OTHER/frame></iframe><script>${script('page')}
      new Worker('/dedicated.js'); saw('SharedWorker' in window || 'SharedWorker' in document.body.appendChild(document.createElement('iframe')).contentWindow);
      navigator.serviceWorker.register('/service.js', { scope: '/unused/' })</script>`,
      ),
    );
    const expected = ['page', 'frame', ...Object.keys(workers)].flatMap((who) =>
      Object.entries(hosts).map(([host, outcome]) => `${who} ${host} ${outcome},${outcome}`),
    );
    expected.push('false');
    await eventually(() => site.seen.length >= expected.length);
    assert.deepEqual(site.seen.toSorted(), expected.toSorted());
    assert.deepEqual(reached(), []);
  });

  test('takes ports, addresses and ranges', async (t) => {
    for (const [rule, host, outcome] of [
      [`blocked.localhost:${site.port}`, 'blocked.localhost', 'refused'],
      ['unblocked.localhost:1', 'unblocked.localhost', 'reached'],
      ['127.0.0.1', '127.0.0.1', 'refused'],
      ['127.0.0.1', '[::ffff:127.0.0.1]', 'refused'],
      ['127.0.0.0/24', '127.0.0.1', 'refused'],
      ['127.0.0.2/31', '127.0.0.1', 'reached'],
    ]) {
      site.seen.length = 0;
      serve('/ruled', `<script>${attempts(rule, host)}</script>`);
      await attach(t, { policy: { blockHosts: [rule] } }).navigate(`${site.other}/ruled`);
      await eventually(() => site.seen.length > 0);
      assert.deepEqual(site.seen, [`${rule} ${host} ${outcome},${outcome}`]);
    }
  });

  test("leaves the owner's tabs alone, and will not select one on a blocked host", async (t) => {
    const web = attach(t, { policy: { blockHosts: ['127.0.0.1'] } });
    await web.open();
    const { id } = await ownersTab(t, '/free', '');
    await failure(web.selectTab(id), 'POLICY_BLOCKED');
  });

  test('is refused by a browser that cannot block WebSockets', async (t) => {
    const relay = await startRelay(outside, { lacking: 'Network.emulateNetworkConditionsByRule' });
    t.after(relay.close);
    await failure(attach(t, { cdpUrl: `ws://${relay.host}`, policy }).navigate(serve('/unfenced', '')), 'UNSUPPORTED');
    assert.ok(!site.requests.some((url) => url.endsWith('/unfenced')));
  });

  test('rules that need the guard are refused at the start', () => {
    for (const options of [
      { policy: { allowHosts: ['localhost'] } },
      { policy: { allowPrivateNetwork: false } },
      { policy: { allowLoopback: false } },
      { policy: { blockHosts: ['127.0.0.0/8'] } },
      { proxy: site.origin },
    ]) {
      assert.throws(() => browser({ cdpUrl: outside.url, ...options }), { code: 'UNSUPPORTED' });
    }
  });
});

describe('through a TLS proxy with a bearer token and 40 ms of delay', { skip: without('openssl', 'version') }, () => {
  const headers = { Authorization: 'Bearer sesame' };
  let relay;
  before(async () => (relay = await startRelay(outside, { tls, token: 'sesame', delayMs: 40 })));
  after(() => relay.close());

  test('finishes the task over wss', (t) =>
    finishTask(attach(t, { cdpUrl: `wss://${relay.host}/session/1/cdp`, headers })));

  test('a click step takes at most four round trips, over https too', async (t) => {
    const web = attach(t, { cdpUrl: `https://${relay.host}`, headers });
    const page = await web.navigate(serve('/count', '<button onclick="add(`Added`)">Add</button>'));
    for (const clicks of [1, 2, 3]) {
      // The call before leaves a last command unanswered, which is no part of this step.
      await web.tabs();
      const before = relay.roundTrips;
      assert.equal((await web.click(refOf(page, 'Add'))).elements.length, 1 + clicks);
      const roundTrips = relay.roundTrips - before;
      t.diagnostic(`${roundTrips} round trips`);
      assert.ok(roundTrips >= 1 && roundTrips <= 4, `${roundTrips} round trips`);
    }
  });

  test('a wrong token and a certificate for another name are refused', async (t) => {
    for (const scheme of ['wss', 'https']) {
      const { message } = await failure(
        attach(t, { cdpUrl: `${scheme}://${relay.host}`, headers: { Authorization: 'Bearer guess' } }).open(),
        'CONNECT_FAILED',
      );
      assert.match(message, /401/);
      assert.doesNotMatch(message, /guess/);
    }
    const { message } = await failure(
      attach(t, { cdpUrl: `wss://${relay.host.replace('127.0.0.1', 'localhost')}`, headers }).open(),
      'CONNECT_FAILED',
    );
    assert.match(message, /certificate/);
  });

  test('a lost connection fails the call under way, and navigate connects again', async (t) => {
    const web = attach(t, { cdpUrl: `wss://${relay.host}`, headers });
    await web.navigate(serve('/cut', '<title>Cut</title>'));
    const waiting = failure(web.waitFor({ text: 'never' }), 'DISCONNECTED');
    relay.cut();
    await waiting;
    assert.equal((await web.navigate(`${site.origin}/cut`)).title, 'Cut');
  });
});

test(
  'finishes the task in a browser that ChromeDriver started, whose session goes on',
  { skip: without('chromedriver', '--version') },
  async (t) => {
    const driver = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] });
    const sessions = [];
    t.after(() => Promise.all(sessions.map((id) => ask('DELETE', `/session/${id}`))).finally(() => driver.kill()));
    const origin = `http://127.0.0.1:${await announced(driver.stdout, /successfully on port (\d+)/)}`;
    const ask = async (method, path, body) =>
      (await (await fetch(origin + path, { method, body: body && JSON.stringify(body) })).json()).value;
    const options = { binary: browserPath(), args: [...OUTSIDE_FLAGS, `--user-data-dir=${scratch()}`] };
    const { sessionId, capabilities, message } = await ask('POST', '/session', {
      capabilities: { alwaysMatch: { 'goog:chromeOptions': options } },
    });
    assert.ok(sessionId, message);
    sessions.push(sessionId);
    await ask('POST', `/session/${sessionId}/url`, { url: serve('/driven', '<title>Driven</title>') });

    const web = browser(isolated(site, { cdpUrl: capabilities['goog:chromeOptions'].debuggerAddress }));
    await finishTask(web);
    await web.close();
    assert.equal(await ask('GET', `/session/${sessionId}/title`), 'Driven');
  },
);
