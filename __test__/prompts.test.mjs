import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LocalCredentialVault } from '@intentic/browser/credentials';
import { eventually, failure, namesOf, scratch, setUp } from './support/harness.mjs';

const vault = new LocalCredentialVault({ dir: scratch(), keyProvider: () => Buffer.alloc(32, 7) });
const t = setUp({ vault });
const html = (response, status, body, headers) =>
  response.writeHead(status, { 'content-type': 'text/html', 'cache-control': 'no-store', ...headers }).end(body);

async function pay() {
  const server = { posts: 0 };
  const paid = ({ method }, response) => {
    server.posts += method === 'POST';
    html(response, 200, `<h1>Paid ${server.posts}</h1><button onclick="location.reload()">Refresh</button>`);
  };
  await t.load('<form method=post action=/pay><button>Pay</button></form>', { '/pay': paid });
  await t.web.click({ name: 'Pay' });
  return server;
}

test('a form is sent again only once that is accepted', async () => {
  const ways = [() => t.web.reload(), () => t.web.click({ name: 'Refresh' })];
  for (const again of [...ways, async () => (await t.web.back(), t.web.forward())]) {
    const server = await pay();
    assert.match((await again()).dialog.message, /sends the form again/);
    assert.equal((await t.web.answerDialog(false)).dialog, undefined);
    assert.equal((await t.web.reload()).dialog.type, 'confirm');
    await t.web.answerDialog(false);
    assert.equal(server.posts, 1);
  }
  for (const again of ways) {
    const server = await pay();
    await again();
    assert.deepEqual([namesOf(await t.web.answerDialog(true))[0], server.posts], ['Paid 2', 2]);
    assert.ok((await again()).dialog);
  }
});

test('a page that a form was redirected to reloads without asking', async () => {
  await t.load('<form method=post action="/go?to=/thanks"><button>Pay</button></form>', { '/thanks': '<h1>Thanks' });
  await t.web.click({ name: 'Pay' });
  assert.deepEqual(namesOf(await t.web.reload()), ['Thanks']);
});

const staff = ({ headers }, response) =>
  headers.authorization === `Basic ${btoa('bob:Lemur:77')}`
    ? html(response, 200, `<h1>Members</h1><p>${headers.authorization}`)
    : html(response, 401, '<h1>Keep out</h1>', { 'www-authenticate': 'Basic realm="Staff"' });

test("a challenge to one of the page's requests is declined, and holds nothing up", async () => {
  for (const request of [
    `fetch('/staff').then(({ status }) => saw(status))`,
    `Object.assign(new Image(), { src: '/staff', onerror: () => saw(401) })`,
    `document.body.append(Object.assign(document.createElement('iframe'), { src: '/staff', onload: () => saw(401) }))`,
  ]) {
    await t.load(`<button onclick="${request}">Load</button><button onclick="saw('next')">Next</button>`, {
      '/staff': staff,
    });
    const loaded = await t.web.click({ name: 'Load' });
    await eventually(() => t.site.seen.length === 1);
    const next = await t.web.click({ name: 'Next' });
    assert.match(String([loaded.events, next.events]), /\/staff" asked for an HTTP sign-in/);
    assert.deepEqual(t.site.seen, ['401', 'next']);
  }
});

test("a page's challenge is a dialog", async () => {
  const enter = async () => (await t.load('<a href=/staff>In</a>', { '/staff': staff }), t.web.click({ name: 'In' }));
  assert.match((await enter()).dialog.message, /127.0.0.1.*user:password.*Staff/);
  assert.equal((await enter()).dialog.type, 'auth');
  assert.equal((await t.web.answerDialog(false)).status, 401);
  assert.equal((await t.web.reload()).dialog.type, 'auth');
  await failure(t.web.answerDialog(true, 'bob'), 'INVALID_ARGUMENT');
  assert.match((await t.web.answerDialog(true, 'bob:wrong')).dialog.message, /refused that/);
  const page = await t.web.answerDialog(true, 'bob:Lemur:77');
  assert.deepEqual([namesOf(page), page.status], [['Members'], undefined]);
  assert.match(await t.web.text(), /Basic \w*\[redacted\]/);
});

test('the vault answers a challenge, for its own origin only', async () => {
  t.site.pages.set('/staff', staff);
  await vault.save({ origin: t.site.origin, username: 'bob', password: 'Lemur:77' });
  await t.web.navigate(`${t.site.other}/staff`);
  await failure(t.web.fillCredential(), 'CREDENTIAL_REFUSED');
  await vault.save({ origin: t.site.other, username: 'bob', password: 'Lemur:77' });
  assert.deepEqual(namesOf(await t.web.fillCredential()), ['Members']);
});

test('a status that is no success is told, with or without a body', async () => {
  const answer = (status, body) => (request, response) => html(response, status, body);
  await t.load('<a href=/empty>On</a>', { '/busy': answer(429, 'Slow down'), '/empty': answer(503, '') });
  assert.equal((await t.web.click({ name: 'On' })).status, 503);
  for (const [path, status] of [
    ['/busy', 429],
    ['/empty', 503],
    ['/go?to=/say', undefined],
  ]) {
    assert.equal((await t.web.navigate(t.site.origin + path)).status, status);
    assert.equal((await t.web.snapshot()).status, status);
  }
});

test('prompts that only a person could answer are declined, and hold nothing up', async () => {
  const publicKey = '{ publicKey: { challenge: new Uint8Array(16) } }';
  for (const [ask, told, seen] of [
    [`navigator.credentials.get(${publicKey}).catch(({ name }) => saw(name))`, /passkey/, 'NotAllowedError'],
    ['navigator.mediaDevices.getDisplayMedia().catch(({ name }) => saw(name))', /screen/, 'NotAllowedError'],
    [`location = 'no-such-application://join'; saw('left')`, /another application/, 'left'],
  ]) {
    await t.load('', { '/ask': `<button onclick="${ask}">Ask</button><button onclick="saw('next')">Next</button>` });
    // Passkeys need a host name.
    await t.web.navigate(`${t.site.other}/ask`);
    assert.match(String((await t.web.click({ name: 'Ask' })).events), told);
    await t.web.click({ name: 'Next' });
    assert.deepEqual(t.site.seen, [seen, 'next']);
  }
});

test('a huge body is sent past the interception', async () => {
  const count = async (request, response) => {
    let length = 0;
    for await (const chunk of request) length += chunk.length;
    response.end(String(length));
  };
  // As JSON text, this many zero bytes are more than one message from the browser may hold.
  const body = 'new Blob([new Uint8Array(90e6)])';
  for (const send of [
    `fetch('/count', { method: 'PUT', body: ${body} }).then((it) => it.text())`,
    `new Promise((done) => { const it = new XMLHttpRequest(); it.open('PUT', '/count'); it.onload = () => done(it.response); it.send(${body}) })`,
    `new Promise((done) => { new Worker('/upload.js').onmessage = ({ data }) => done(data) })`,
  ]) {
    const script = `fetch('/count', { method: 'PUT', body: ${body} }).then((it) => it.text()).then(postMessage)`;
    const worker = (request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
    await t.load('', { '/count': count, '/upload.js': worker });
    assert.equal(await t.web.evaluate(send), '"90000000"');
  }
  assert.ok(!t.site.requests.some((request) => request.includes('intentic')));
});
