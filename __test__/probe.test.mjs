// The probe stands in for browser functions. A page must not be able to tell.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();

async function resultOf(body, head = '') {
  const page = await t.load(
    `${head}<button id=go>Go</button><script>go.onclick = async () => saw(JSON.stringify(await (async () => { ${body} })()))</script>`,
  );
  await t.web.click(refOf(page, 'Go'));
  return JSON.parse(t.site.seen[0]);
}

test('functions keep their names, lengths and identities, and no global appears', async () => {
  assert.deepEqual(
    await resultOf(`return [setTimeout.name, setTimeout.length, fetch.length, /native code/.test(fetch), WebSocket.OPEN,
    new MessageChannel().constructor === MessageChannel, new (class Mine extends MessageChannel {})().constructor.name, Object.keys(window).slice(-2).sort(), typeof call]`),
    ['setTimeout', 1, 1, true, 1, true, 'Mine', ['add', 'saw'], 'undefined'],
  );
});

test('timers keep their ids, arguments, order and this', async () => {
  assert.deepEqual(
    await resultOf(`const log = []; const first = setTimeout(() => log.push(1)); const second = setTimeout(function (a, b) { 'use strict'; log.push(this === window, a, b) }, '0', 2, 3);
    clearInterval(setTimeout(() => log.push('cancelled'))); log.push(typeof await new Promise(requestAnimationFrame) == 'number'); await new Promise((done) => setTimeout(done, 30));
    return [second - first, log.filter((each) => each !== true), log.length]`),
    [1, [1, 2, 3], 5],
  );
});

test('errors and unhandled rejections still reach the page, once', async () => {
  assert.deepEqual(
    await resultOf(`const log = []; onerror = (message) => { log.push(message); return true }; onunhandledrejection = (event) => log.push(event.promise === failing);
    setTimeout(() => { throw new Error('boom') }); const failing = fetch('http://127.0.0.1:9'); fetch('http://127.0.0.1:9').catch(() => {});
    try { setTimeout.call({}, () => {}) } catch (error) { log.unshift(error.name) } await new Promise((done) => setTimeout(done, 400)); return log.map(String).sort()`),
    ['TypeError', 'Uncaught Error: boom', 'true'],
  );
});

test('zone.js keeps its zones', async () => {
  assert.deepEqual(
    await resultOf(
      `const zone = Zone.current.fork({ name: 'mine' }); const where = (start) => new Promise((done) => zone.run(() => start(() => done(Zone.current.name))));
    return Promise.all([where((then) => setTimeout(then, 20)), where(requestAnimationFrame), where((then) => fetch('/say?wait=50').then((it) => it.text()).then(then))])`,
      '<script src=/node_modules/zone.js/bundles/zone.umd.min.js></script>',
    ),
    ['mine', 'mine', 'mine'],
  );
});

test('a strict content policy with Trusted Types sees no violation', async () => {
  const policy =
    "default-src 'none'; connect-src 'self'; script-src 'nonce-n'; require-trusted-types-for 'script'; trusted-types 'none'";
  const html = `<!doctype html><button id=go>Go</button><input aria-label=Day type=date><script nonce=n>onsecuritypolicyviolation = () => fetch('/saw?what=violation');
    go.onclick = () => setTimeout(() => fetch('/say?wait=80').then(() => go.textContent = 'Done'), 50)</script>`;
  const page = await t.load((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy }).end(html),
  );
  await t.web.screenshot({ annotate: true });
  await t.web.fill(refOf(page, 'Day'), '2027-01-02');
  assert.ok(namesOf(await t.web.click(refOf(page, 'Go'))).includes('Done'));
  assert.deepEqual(t.site.seen, []);
});
