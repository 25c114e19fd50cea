import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, describe, test } from 'node:test';
import { listPackage } from '@electron/asar';
import { browser } from '@intentic/browser';
import { installCapture, LocalCredentialVault } from '@intentic/browser/credentials';
import { configureElectronNetwork, createElectronHostTarget } from '@intentic/browser/electron';
import { writeApp } from './electron/app.mjs';
import runChecks from './electron/checks.cjs';
import { electron, Session, switches, View } from './support/electron/index.mjs';
import { eventually, failure, namesOf, refOf, scratch } from './support/harness.mjs';
import { standInWindow } from './support/hosted.mjs';
import { startProxy } from './support/proxy.mjs';
import { startSite } from './support/site.mjs';

const ZOOM = 1.5;
const inNode = (script) =>
  execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: new URL('.', import.meta.url),
    encoding: 'utf8',
    timeout: 60_000,
  }).trim();

describe('in an Electron application', () => {
  let site, window, contents;
  const browsers = [];
  const hosted = (target = {}, options = {}) =>
    browsers[
      browsers.push(
        browser({ outputDir: scratch(), ...options, hostTarget: createElectronHostTarget({ contents, ...target }) }),
      ) - 1
    ];
  async function load(web, html) {
    site.pages.set('/page', html);
    site.seen.length = 0;
    return web.navigate(`${site.origin}/page`);
  }

  before(async () => {
    [site, window] = await Promise.all([startSite(), standInWindow({ zoom: ZOOM })]);
    ({ contents } = window);
  });
  afterEach(async () => {
    await Promise.all(browsers.splice(0).map((web) => web.close()));
    contents.hidden = false;
    contents.debugger.removeAllListeners('command');
    View.focused = null;
  });
  after(async () => {
    await window.close();
    site.close();
  });

  test('the network is configured before the app is ready, and only then', () => {
    assert.deepEqual(switches, ['--disable-quic']);
    assert.throws(configureElectronNetwork, { code: 'UNSUPPORTED', message: /after the app became ready/ });
    const refusals = inNode(`import * as entry from '@intentic/browser/electron';
      for (const name of ['configureElectronNetwork', 'createElectronHostTarget']) try { entry[name]({}) } catch (error) { console.log(error.message) }`);
    assert.match(refusals, /not Electron's main process.\s+The network of this app has not been configured/);
  });

  test('a release that drops debugger events is refused', (context) => {
    const pretend = (value) => Object.defineProperty(process.versions, 'electron', { value });
    const real = process.versions.electron;
    context.after(() => pretend(real));
    const accepted = ['35.7.5', '42.9.2', '42.9.3', '42.10.0', '43.0.0', '43.4.0', '43.4.1', '100.0.0'].filter(
      (version) => {
        pretend(version);
        try {
          return createElectronHostTarget({ contents });
        } catch (error) {
          assert.match(error.message, /drops its debugger's events/);
        }
      },
    );
    assert.deepEqual(accepted, ['42.9.3', '42.10.0', '43.4.1', '100.0.0']);
  });

  test('bad options are refused at once', () => {
    for (const target of [
      { contents: {} },
      { signal: 1 },
      { expectAgentInput: 1 },
      { uploadFiles: ['relative'] },
      { cookieImport: 'yes' },
      { uploads: [] },
    ]) {
      assert.throws(() => hosted(target), { code: 'INVALID_ARGUMENT' }, JSON.stringify(Object.keys(target)));
    }
    assert.throws(() => hosted({}, { cdpUrl: site.origin }), { code: 'INVALID_ARGUMENT' });
    assert.throws(() => hosted({}, { downloads: 'save' }), { code: 'UNSUPPORTED' });
    assert.throws(() => browser({ hostTarget: { contents } }), { code: 'INVALID_ARGUMENT' });
  });

  test('connections from before are closed, and loopback then goes through the guard', async () => {
    site.pages.set(
      '/early',
      '<script>opened = new Promise((open) => { socket = new WebSocket("ws://" + location.host); socket.onopen = () => open(true) })</script>',
    );
    await contents.loadURL(`${site.origin}/early`);
    await eventually(() => contents.executeJavaScript('window.opened'));
    const web = hosted({}, { policy: { allowLoopback: false } });
    await web.tabs();
    await eventually(() => contents.executeJavaScript('socket.readyState === WebSocket.CLOSED'));
    site.requests.length = 0;
    assert.equal(await contents.executeJavaScript('fetch("/say").then(() => true, () => false)'), false);
    assert.deepEqual(site.requests, []);
    assert.equal(contents.getWebRTCIPHandlingPolicy(), 'disable_non_proxied_udp');
  });

  test("the real fixture's checks hold in a hidden, zoomed view", async (context) => {
    contents.hidden = true;
    const zoomIn = async () => assert.equal(await contents.executeJavaScript('devicePixelRatio'), ZOOM);
    const failures = [];
    const check = (name, body) =>
      body()
        .catch((error) => failures.push(`${name}: ${error.stack}`))
        .then(() => context.diagnostic(name));
    await runChecks({ contents, folder: scratch(), zoomIn, check });
    assert.deepEqual([...failures, ...contents.session.downloaded], []);
  });

  test('a session that is shared, leased or being debugged is refused, until it is free', async () => {
    const [first, second] = [hosted(), hosted()];
    const refused = async (reason) => assert.match((await failure(second.tabs(), 'CONNECT_FAILED')).message, reason);
    const neighbour = new View(contents.session);
    await refused(/shares its session/);
    neighbour.destroy();
    const { defaultSession } = electron.session;
    electron.session.defaultSession = contents.session;
    await refused(/default session/);
    electron.session.defaultSession = defaultSession;
    contents.debugger.attach();
    await refused(/debugger is in use/);
    contents.debugger.detach();
    await load(first, '<title>Mine</title>');
    await refused(/leased/);
    assert.equal((await first.reload()).title, 'Mine');
    await first.close();
    assert.equal((await second.snapshot()).title, 'Mine');
  });

  test('contents that never loaded or are destroyed are refused, also in mid-call', async (context) => {
    const other = await standInWindow({ unloaded: true });
    context.after(other.close);
    const web = hosted({ contents: other.contents });
    assert.match((await failure(web.open(), 'CONNECT_FAILED')).message, /never loaded/);
    await other.contents.loadURL('about:blank');
    await web.open();
    const waiting = failure(web.waitFor({ text: 'never' }), 'DISCONNECTED');
    await once(other.contents.debugger, 'command');
    await other.close();
    await waiting;
    assert.match((await failure(web.open(), 'CONNECT_FAILED')).message, /destroyed/);
  });

  test("a dialog's native box goes when the dialog is answered", async () => {
    const web = hosted();
    await load(web, '<button onclick="alert(`First`); saw(confirm(`Sure?`))">Go</button>');
    await web.click({ name: 'Go' });
    assert.deepEqual(contents.nativeBoxes, ['Sure?']);
    await web.answerDialog(true);
    assert.deepEqual([contents.nativeBoxes, site.seen], [[], ['true']]);
  });

  test('a page that asks to stay is left only by the very next action', async () => {
    const web = hosted();
    site.pages.set('/away', '<title>Away</title>');
    await load(
      web,
      '<title>Draft</title><button>Edit</button><a href=/away>Away</a><script>onbeforeunload = () => true</script>',
    );
    for (const leave of [() => web.click({ name: 'Away' }), () => web.navigate(`${site.origin}/away`)]) {
      await web.click({ name: 'Edit' });
      const page = await leave();
      assert.deepEqual([page.title, /asked to stay/.test(page.events)], ['Draft', true]);
    }
    assert.equal((await web.navigate(`${site.origin}/away`)).title, 'Away');
  });

  test("connections go through the application's proxy", async (context) => {
    const proxy = await startProxy(context, site);
    electron.session.defaultSession.systemProxy = `PROXY ${proxy.host}; DIRECT`;
    context.after(() => (electron.session.defaultSession.systemProxy = 'DIRECT'));
    site.pages.set('/far', '<title>Far</title>');
    assert.equal((await hosted().navigate('http://shop.test:8080/far')).title, 'Far');
    assert.match(proxy.seen[0], /^CONNECT shop.test:8080/);
  });

  test('a popup of the tab cannot send WebRTC around the guard', async () => {
    await load(hosted(), 'Opener');
    let policy;
    contents.emit('did-create-window', { webContents: { setWebRTCIPHandlingPolicy: (set) => (policy = set) } });
    assert.equal(policy, 'disable_non_proxied_udp');
  });

  test('there is one tab, and no command for the whole browser reaches the debugger', async () => {
    const sent = new Set();
    contents.debugger.on('command', (method) => sent.add(method));
    const web = hosted();
    await load(web, '<title>One</title><button onclick="window.open(`/say`)?.close()">Pop up</button>');
    assert.match((await web.click({ name: 'Pop up' })).events.join(), /asked for a new window at ".*\/say"/);
    await web.open(`${site.origin}/page?again`);
    const tabs = await web.tabs();
    assert.deepEqual(tabs, [
      { id: 't1', targetId: contents.targetId, title: 'One', url: `${site.origin}/page?again`, active: true },
    ]);
    assert.equal((await web.selectTab(tabs[0].id)).title, 'One');
    await failure(web.closeTab(), 'UNSUPPORTED');
    await web.close();
    assert.deepEqual([...sent].filter((method) => /^(Browser|Target|Storage|Security)\./.test(method)).toSorted(), [
      'Target.getTargetInfo',
      'Target.setAutoAttach',
    ]);
    assert.equal(await contents.executeJavaScript('document.title'), 'One');
    assert.deepEqual(
      [contents.debugger.listenerCount('message'), contents.session.listenerCount('will-download')],
      [0, 0],
    );
  });

  test('after a detach the next call reconnects, and nothing is replayed', async () => {
    const web = hosted();
    const button = refOf(
      await load(web, '<button onclick="fetch(`/hang`); clicks++">Pay</button><script>clicks = 0</script>'),
      'Pay',
    );
    const clicking = failure(web.click(button), 'DISCONNECTED');
    await eventually(() => contents.executeJavaScript('clicks'));
    contents.debugger.detach();
    assert.equal((await clicking).effectMayHaveCommitted, true);
    assert.deepEqual(namesOf(await web.snapshot()), ['Pay']);
    await failure(web.click(button), 'STALE_REF');
    assert.equal(await web.evaluate('clicks'), '1');
    assert.equal(await web.evaluate('fetch("/say?text=online").then((answer) => answer.text())'), '"online"');
  });

  test('each key-down, mouse-down and wheel is announced alone, with the focus borrowed and throttling off', async () => {
    const [app, log] = [new View(new Session()), []];
    const expectAgentInput = (input) => {
      log.push({ ...input, awake: View.focused === contents && !contents.getBackgroundThrottling() });
      return () => log.push('dispatched');
    };
    const web = hosted({ expectAgentInput });
    await load(
      web,
      '<canvas width=400 height=400 style="position:fixed;left:0;top:0" onwheel="saw(`wheel`)" onclick="saw(event.x + ` ` + event.y)"></canvas>',
    );
    contents.debugger.on('command', (method, { type }) => method.startsWith('Input.') && log.push(type));
    app.focus();
    await Promise.all([web.clickAt(100, 60), web.press('shift+a')]);
    const none = { alt: false, control: false, meta: false, shift: false, awake: true };
    assert.deepEqual(log.splice(0), [
      'mouseMoved',
      { ...none, type: 'mouseDown', button: 'left', x: 100 * ZOOM, y: 60 * ZOOM },
      'mousePressed',
      'mouseReleased',
      'dispatched',
      { ...none, type: 'keyDown', key: 'Shift', code: 'ShiftLeft', shift: true },
      'rawKeyDown',
      'dispatched',
      { ...none, type: 'keyDown', key: 'A', code: 'KeyA', shift: true },
      'keyDown',
      'dispatched',
      'keyUp',
      'keyUp',
    ]);
    assert.deepEqual([View.focused === app, contents.getBackgroundThrottling()], [true, true]);
    await web.scroll({ direction: 'down', target: { selector: 'canvas' } });
    assert.deepEqual(
      log.map((entry) => entry.type ?? entry),
      ['mouseWheel', 'mouseWheel', 'dispatched'],
    );
    await eventually(() => site.seen.length === 2);
    assert.deepEqual(site.seen, ['100 60', 'wheel']);
  });

  test('a takeover in mid-word sends no more keys, and leaves none held', async () => {
    const takeover = new AbortController();
    const web = hosted({
      signal: takeover.signal,
      expectAgentInput: ({ key }) => void (key === 'c' && takeover.abort()),
    });
    await load(
      web,
      '<input id=field autofocus><script>held = 0; onkeydown = () => held++; onkeyup = () => held--</script>',
    );
    assert.equal((await failure(web.type('abcdef'), 'ABORTED')).effectMayHaveCommitted, true);
    assert.equal(contents.debugger.isAttached(), false);
    assert.deepEqual(await contents.executeJavaScript('[field.value, held]'), ['abc', 0]);
  });

  test("a call's own abort waits for its input, and keeps the link", async () => {
    const own = new AbortController();
    const web = hosted({ expectAgentInput: () => own.abort() });
    await load(web, '<button>Go</button>');
    const sent = [];
    contents.debugger.on('command', (_, { type }) => type && sent.push(type));
    assert.equal(
      (await failure(web.click({ name: 'Go' }, { signal: own.signal }), 'ABORTED')).effectMayHaveCommitted,
      true,
    );
    assert.deepEqual(sent, ['mouseMoved', 'mousePressed', 'mouseReleased']);
    assert.equal(contents.debugger.isAttached(), true);
  });

  test('stopping a script that loops does not cost the application its next one', async () => {
    const web = hosted();
    await load(web, '<button onclick="for (;;);">Spin</button>');
    await assert.rejects(web.click({ name: 'Spin' }, { timeoutMs: 1000 }), { name: 'BrowserTimeoutError' });
    await load(web, '<title>Free</title>');
    assert.equal(await contents.executeJavaScript('document.title'), 'Free');
  });

  test('a takeover between calls frees the tab for a new target', async () => {
    const takeover = new AbortController();
    await load(hosted({ signal: takeover.signal }), '<title>Kept</title>');
    takeover.abort();
    assert.equal((await hosted().snapshot()).title, 'Kept');
  });

  test('a dialog that a press opens holds up neither the call nor later input', async () => {
    const web = hosted();
    await load(web, '<button onmousedown="saw(confirm(`Sure?`))">Ask</button><input aria-label=Note>');
    assert.equal((await web.click({ name: 'Ask' })).dialog.message, 'Sure?');
    await web.answerDialog(true);
    assert.equal((await web.fill({ name: 'Note' }, 'after')).elements[1].value, 'after');
    assert.deepEqual(site.seen, ['true']);
  });

  test("the browser's uploadFiles cannot widen the host's, and a link is no file", async () => {
    const folder = scratch();
    const [staged, other, link] = ['staged', 'other', 'link'].map((name) => join(folder, name));
    for (const file of [staged, other]) writeFileSync(file, 'x');
    symlinkSync(other, link);
    const web = hosted({ uploadFiles: [staged, link] }, { uploadFiles: [folder] });
    await load(web, '<input type=file aria-label=File>');
    for (const file of [other, link]) await failure(web.upload({ selector: 'input' }, file), 'UPLOAD_REFUSED');
    await failure(web.upload({ selector: 'input' }, { name: 'a', buffer: 'x' }), 'INVALID_ARGUMENT');
    assert.equal((await web.upload({ selector: 'input' }, staged)).elements[0].value, 'staged');
  });

  test('pdf prints natively, with paper, margins, header, footer, tags and outline', async (context) => {
    const web = hosted();
    await load(web, '<h1>Chapter</h1>');
    const print = context.mock.method(contents, 'printToPDF');
    const templates = { headerTemplate: '<i>top</i>', footerTemplate: '<i>bottom</i>' };
    const pdf = (
      await web.pdf({
        width: '5in',
        height: '4in',
        margin: { top: '1in', left: 48 },
        ...templates,
        tagged: true,
        outline: true,
      })
    ).toString('latin1');
    assert.deepEqual(print.mock.calls[0].arguments[0], {
      pageSize: { width: 5, height: 4 },
      margins: { top: 1, left: 0.5 },
      ...templates,
      displayHeaderFooter: true,
      printBackground: true,
      preferCSSPageSize: false,
      generateTaggedPDF: true,
      generateDocumentOutline: true,
    });
    for (const part of ['/MediaBox [0 0 360 288]', '/StructTreeRoot', '/Outlines']) assert.ok(pdf.includes(part), part);
    await failure(web.pdf({ pageRanges: '9' }), 'PROTOCOL');
    print.mock.mockImplementation(async () => Buffer.alloc(100 * 2 ** 20 + 1));
    await failure(web.pdf(), 'LIMIT_EXCEEDED');
  });

  test('cookies are imported only with cookieImport', async () => {
    const wanted = { cookies: [{ name: 'sid', value: 'abc', domain: '127.0.0.1' }], domains: ['127.0.0.1'] };
    await failure(hosted().syncCookies(wanted), 'CONSENT_REQUIRED');
    const web = hosted({ cookieImport: true });
    assert.deepEqual(await web.syncCookies(wanted), {
      imported: 1,
      skipped: 0,
      expired: 0,
      target: 'host',
      cookieImportDomains: ['127.0.0.1'],
    });
    await load(web, '');
    assert.equal(await web.evaluate('document.cookie'), '"sid=abc"');
  });

  test("a person's login is captured and filled, and stays guarded across a reconnection", async (context) => {
    const vault = new LocalCredentialVault({ dir: scratch(), keyProvider: () => Buffer.alloc(32, 7) });
    const web = hosted({}, { vault });
    context.after(installCapture(web, { requestSave: () => true }).dispose);
    const FORM =
      '<form onsubmit="event.preventDefault(); this.remove()"><input name=user value=ada><input id=secret type=password autofocus></form>';
    await load(web, FORM);
    await contents.native('Input.insertText', { text: 'typed by hand' });
    await contents.executeJavaScript('document.forms[0].requestSubmit()');
    await eventually(async () => (await vault.list()).length === 1);
    await load(web, FORM);
    await web.fillCredential();
    assert.equal(await contents.executeJavaScript('secret.value'), 'typed by hand');
    await web.disconnect();
    await failure(web.evaluate('btoa(secret.value)'), 'CREDENTIAL_REFUSED');
  });

  test('a filled document that comes back from the back-forward cache still refuses scripts', async () => {
    const vault = new LocalCredentialVault({ dir: scratch(), keyProvider: () => Buffer.alloc(32, 7) });
    await vault.save({ origin: site.origin, username: '', password: 'kept in memory' });
    const web = hosted({}, { vault });
    site.pages.set('/cached', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<input id=secret type=password>'),
    );
    await web.navigate(`${site.origin}/cached`);
    await web.run([{ action: 'fillCredential' }, { action: 'navigate', url: `${site.origin}/say?text=away` }]);
    assert.equal(await web.evaluate('1'), '1');
    await web.back();
    assert.equal(await contents.executeJavaScript('secret.value'), 'kept in memory');
    await failure(web.evaluate('btoa(secret.value)'), 'CREDENTIAL_REFUSED');
  });

  test('a connected Browser that is idle does not keep the process alive', () => {
    const printed = inNode(`import { browser } from '@intentic/browser';
      import { createElectronHostTarget } from '@intentic/browser/electron';
      import { standInWindow } from './support/hosted.mjs';
      const { contents } = await standInWindow();
      const web = browser({ auditLog: false, hostTarget: createElectronHostTarget({ contents }) });
      console.log((await web.open()).url);
      await contents.chromium.quit();`);
    assert.equal(printed, 'about:blank');
  });

  test('the packaged fixture holds the entries, with the addon outside the archive', async () => {
    const archive = await writeApp(scratch(), { packaged: true });
    assert.ok(listPackage(archive, { isPack: false }).some((path) => path.endsWith(join('dist', 'electron.js'))));
    assert.ok(existsSync(`${archive}.unpacked/node_modules/@intentic/browser/intentic-browser.node`));
  });
});
