// What has to hold in a hidden, zoomed window. main.cjs runs this in Electron, and electron.test.mjs on the stand-in.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { browser } = require('@intentic/browser');
const { createElectronHostTarget } = require('@intentic/browser/electron');

const page = (frame) => `<!doctype html><title>Fixture</title><style>body { margin: 60px }</style>
<input id=from aria-label=From> <input id=to aria-label=To> <input id=file type=file aria-label=File>
<button onclick="this.textContent = 'Pressed ' + event.isTrusted">Press</button>
<button id=hint onmouseenter="this.textContent = 'Hint shown'">Hint</button>
<button onclick="fetch('/slow')">Slow</button>
<a href=/report download=report.txt>Report</a>
<iframe src=${frame}></iframe>`;
const FRAME = `<!doctype html><button onclick="this.textContent = 'Framed ' + event.isTrusted">Inside</button>`;

async function listen(serve) {
  const server = createServer(serve);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

const names = ({ elements }) => elements.map(({ name }) => name);

/** `check(name, body)` runs one check. `zoomIn()` zooms the page to 150%. */
module.exports = async function runChecks({ contents, folder, zoomIn, check }) {
  const takeover = new AbortController();
  let leaked = 0;
  const forbidden = await listen((_, response) => response.end(String(++leaked)));
  const site = await listen(({ url }, response) => {
    if (url === '/slow') takeover.abort();
    else
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(url === '/frame' ? FRAME : page(`http://localhost:${site.address().port}/frame`));
  });
  const [origin, blocked] = [site, forbidden].map((server) => `http://127.0.0.1:${server.address().port}`);
  const [approved, unapproved] = ['approved.txt', 'private.txt'].map((name) => join(folder, name));
  for (const file of [approved, unapproved]) writeFileSync(file, 'staged');
  const options = { outputDir: folder, policy: { blockHosts: [new URL(blocked).host] } };
  const web = browser({
    ...options,
    hostTarget: createElectronHostTarget({ contents, signal: takeover.signal, uploadFiles: [approved] }),
  });
  const resumed = browser({ ...options, hostTarget: createElectronHostTarget({ contents }) });

  try {
    await check('input reaches a hidden, zoomed page and its cross-site frame', async () => {
      await web.navigate(origin);
      await zoomIn();
      await web.waitFor({ text: 'Inside' });
      assert.ok(names(await web.click({ name: 'Press' })).includes('Pressed true'));
      assert.ok(names(await web.hover({ selector: '#hint' })).includes('Hint shown'));
      assert.ok(names(await web.click({ name: 'Inside' })).includes('Framed true'));
    });
    await check('a batch copies and pastes, and returns no clipboard', async () => {
      const key = (letter) => ({
        action: 'press',
        combo: `${process.platform === 'darwin' ? 'meta' : 'ctrl'}+${letter}`,
      });
      const cut = await web.run([
        { action: 'fill', target: { name: 'From' }, text: 'carried over' },
        key('a'),
        key('x'),
      ]);
      assert.doesNotMatch(JSON.stringify(cut), /carried over/);
      await web.run([{ action: 'click', target: { name: 'To' } }, key('v')]);
      assert.equal(await contents.executeJavaScript('to.value'), 'carried over');
    });
    await check('only an approved file is uploaded, and nothing is downloaded', async () => {
      await assert.rejects(web.upload({ selector: '#file' }, unapproved), { code: 'UPLOAD_REFUSED' });
      await web.upload({ selector: '#file' }, approved);
      assert.equal(await contents.executeJavaScript('file.files[0].text()'), 'staged');
      assert.match((await web.click({ name: 'Report' })).events.join(), /"report.txt" was refused/);
    });
    await check('the policy holds for pages, requests and sockets', async () => {
      await assert.rejects(web.navigate(blocked), { code: 'POLICY_BLOCKED' });
      await web.evaluate(`fetch('${blocked}', { mode: 'no-cors' }).catch(() => {})`);
      // Only the guard can stop a socket.
      await web.evaluate(
        `new Promise((closed) => { new WebSocket('${blocked.replace('http', 'ws')}').onclose = () => closed() })`,
      );
      assert.equal(leaked, 0);
    });
    await check('a hidden page is drawn and printed', async () => {
      const whole = await web.screenshot({ save: true });
      const part = await web.screenshot('#from');
      for (const { width, cssWidth, devicePixelRatio } of [whole, part])
        assert.ok(Math.abs(width - cssWidth * devicePixelRatio) < 3, `${width} pixels for ${cssWidth}`);
      assert.equal((await web.pdf()).toString('latin1', 0, 5), '%PDF-');
    });
    await check('an abort stops the batch and lets go of the tab', async () => {
      const batch = web.run([
        { action: 'click', target: { name: 'Slow' } },
        { action: 'fill', target: { name: 'To' }, text: 'too late' },
      ]);
      await assert.rejects(batch, { code: 'ABORTED', effectMayHaveCommitted: true });
      assert.equal(contents.debugger.isAttached(), false);
      await assert.rejects(web.snapshot(), { code: 'ABORTED', effectMayHaveCommitted: false });
    });
    await check('the tab outlives its Browser, offline, and a new target resumes', async () => {
      await web.close();
      assert.equal(await contents.executeJavaScript('to.value'), 'carried over');
      const online = () =>
        contents.executeJavaScript(`fetch('/', { cache: 'no-store' }).then(() => true, () => false)`);
      assert.equal(await online(), false);
      assert.ok(names(await resumed.snapshot()).includes('Pressed true'));
      assert.equal(await online(), true);
    });
  } finally {
    await Promise.all([web.close(), resumed.close()]);
    for (const server of [site, forbidden]) server.close().closeAllConnections();
  }
};
