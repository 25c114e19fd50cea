// The probe stands in for browser functions. A page must not be able to tell.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { compile } from 'svelte/compiler';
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

test('nothing depends on what a page can replace', async () => {
  const page = await t.load(`<button id=go>Go</button><div id=card>Card</div><div id=host></div><script>{
    const [later, get, Xhr, Channel, go, card, host] = [setTimeout, fetch, XMLHttpRequest, MessageChannel, window.go, window.card, window.host];
    const [listen, shadow, open, send] = [card.addEventListener.bind(card), host.attachShadow.bind(host), Xhr.prototype.open, Xhr.prototype.send];
    const { apply, ownKeys, getOwnPropertyDescriptor: describe, defineProperty: define } = Reflect;
    const broken = function () { throw 'replaced' };
    go.onclick = () => later(async () => {
      await get('/cart', { method: 'POST' });
      const request = new Xhr();
      apply(open, request, ['GET', '/say?wait=50']);
      request.onload = () => later(() => { listen('click', broken); shadow({ mode: 'closed' }).innerHTML = '<button>Done</button>' }, 100);
      apply(send, request, []);
    }, 100);
    const names = 'Array Map Set WeakMap WeakSet WeakRef Promise Object String RegExp Function Math JSON Reflect Number Symbol Proxy URL Error Event CustomEvent MouseEvent EventTarget Node Element Document Response Headers Request MessagePort MessageChannel MutationObserver TextDecoder ReadableStream performance queueMicrotask setTimeout'.split(' ');
    const owners = [...names.flatMap((name) => [window[name], window[name].prototype ?? {}]), [].values().__proto__, new Set().values().__proto__, Performance.prototype];
    for (let at = 0; at < owners.length; at++)
      for (let keys = ownKeys(owners[at]), key = 0; key < keys.length; key++)
        if (keys[key] !== 'constructor' && typeof describe(owners[at], keys[key]).value === 'function') define(owners[at], keys[key], { value: broken });
    for (let at = 0; at < names.length; at++) window[names[at]] = broken;
  }</script>`);
  const after = await t.web.click(refOf(page, 'Go'));
  assert.deepEqual(
    [namesOf(after), after.pending, after.events],
    [['Go', 'Card', 'Done'], undefined, ['The request "POST /cart" failed with status 404: "Not found"']],
  );
});

test('an element is listed for as long as it has any listener', async () => {
  const page =
    await t.load(`<div id=a>Other type</div><div id=b>Other phase</div><div id=c>Removed</div><div id=d>Aborted</div><script>
    const f = () => {}, stop = new AbortController();
    for (const each of [a, b, c, c]) each.addEventListener('click', f);
    a.addEventListener('mousedown', f); a.removeEventListener('mousedown', f);
    b.removeEventListener('click', f, true);
    c.removeEventListener('click', f, { capture: false });
    d.addEventListener('click', f, { signal: stop.signal }); stop.abort()</script>`);
  assert.deepEqual(namesOf(page), ['Other type', 'Other phase']);
});

const bundled = (contents) =>
  buildSync({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, write: false }).outputFiles[0].text;
const DELEGATING = {
  jQuery: `import $ from 'jquery'; window.jQuery = $;
    $(root).html('<div>Plain</div><div class=card>Card</div>').on('click', '.card', () => saw('clicked'))`,
  Solid: `import h from 'solid-js/h'; import { render } from 'solid-js/web';
    render(h('div', h('div', 'Plain'), h('div', { onClick: (_) => saw('clicked') }, 'Card')), root)`,
  Svelte: `${compile(`<div>Plain</div><div onclick={() => saw('clicked')}>Card</div>`, { name: 'App' }).js.code}
    import { mount } from 'svelte'; mount(App, { target: document.getElementById('root') })`,
};
for (const [name, source] of Object.entries(DELEGATING)) {
  test(`an element whose handler ${name} delegates is listed`, async () => {
    const page = await t.load('<div id=root></div><script src=/app.js></script>', {
      '/app.js': (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(bundled(source)),
    });
    assert.deepEqual(namesOf(page), ['Card']);
    await t.web.click(refOf(page, 'Card'));
    assert.deepEqual(t.site.seen, ['clicked']);
  });
}
