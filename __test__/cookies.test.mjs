import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { browser } from '@intentic/browser';
import { WITH_PORT } from './support/debugging-port.mjs';
import { failure, isolated, scratch, setUp } from './support/harness.mjs';

const t = setUp({ args: WITH_PORT });

/** The cookies that the server gets from `host`. Chromium takes every *.localhost to loopback. */
async function sentTo(host) {
  let sent;
  t.site.pages.set('/cookies', (request, response) => response.end(void (sent = request.headers.cookie)));
  await t.web.navigate(`http://${host}:${t.site.port}/cookies`);
  return sent?.split('; ').toSorted() ?? [];
}

test('only the named domains are imported, and a host-only cookie stays so', async () => {
  const cookies = [
    { name: 'wide', value: 'w', domain: '.shop.list.localhost' },
    { name: 'narrow', value: 'n', domain: 'shop.list.localhost', httpOnly: true },
    { name: 'old', value: 'o', domain: 'shop.list.localhost', expires: 1 },
    { name: 'parent', value: 'p', domain: '.list.localhost' },
    { name: 'other', value: 'x', domain: 'bank.list.localhost' },
  ];
  const result = await t.web.syncCookies({ cookies, domains: [' Shop.List.localhost '] });
  assert.deepEqual(result, {
    imported: 2,
    skipped: 2,
    expired: 1,
    target: 'local',
    cookieImportDomains: ['shop.list.localhost'],
  });
  assert.deepEqual(await sentTo('shop.list.localhost'), ['narrow=n', 'wide=w']);
  assert.equal(await t.web.evaluate('document.cookie'), '"wide=w"');
  assert.deepEqual(await sentTo('eu.shop.list.localhost'), ['wide=w']);
  assert.deepEqual(await sentTo('bank.list.localhost'), []);
});

const netscape = (host) => `# Netscape HTTP Cookie File\n#HttpOnly_${host}\tFALSE\t/\tFALSE\t0\tsid\tabc\n`;
const storageState = (domain) =>
  JSON.stringify(
    {
      cookies: [
        { name: 'sid', value: 'abc', domain, path: '/', expires: -1, httpOnly: true, secure: false, sameSite: 'Lax' },
      ],
      origins: [],
    },
    null,
    2,
  );
const SAVED = {
  plain: (text) => text,
  windows: (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

test('a cookies.txt or a storage state signs in, however it was saved', async () => {
  for (const [format, write] of Object.entries({ netscape, state: storageState })) {
    for (const [way, save] of Object.entries(SAVED)) {
      const [host, file] = [`${way}.${format}.localhost`, join(scratch(), 'my cookies')];
      writeFileSync(file, save(write(host)));
      assert.equal((await t.web.syncCookies({ file, domains: [host] })).imported, 1, host);
      assert.deepEqual(await sentTo(host), ['sid=abc'], host);
    }
  }
});

test('a malformed cookie is named, and nothing is imported', async () => {
  const domain = 'picky.localhost';
  const cookies = [
    { name: 'fine', value: 'a', domain },
    { name: 'broken', value: 'a;b', domain },
  ];
  assert.match(
    (await failure(t.web.syncCookies({ cookies, domains: [domain] }), 'INVALID_ARGUMENT')).message,
    /^cookies\[1\]/,
  );
  assert.deepEqual(await sentTo(domain), []);
});

test('a session token is redacted, an ordinary value is not, and neither is logged', async () => {
  const [domain, token] = ['token.localhost', 'f3a9c1d27be84f6a90c5d1e8'];
  await t.web.syncCookies({
    cookies: [
      { name: 'sid', value: token, domain, httpOnly: true },
      { name: 'theme', value: 'midnight', domain, httpOnly: true },
    ],
    domains: [domain],
  });
  await t.load(`<p>${token} midnight`);
  assert.equal((await t.web.text()).trim(), '[redacted] midnight');
  const log = readFileSync(join(t.options.outputDir, 'audit.log'), 'utf8');
  assert.match(log, /syncCookies/);
  assert.doesNotMatch(log, /midnight|f3a9c1/);
});

test('a remote browser is not even contacted without consent that names it', async () => {
  const remote = browser(isolated(t.site, { cdpUrl: `ws://grid.localhost:${t.site.port}/cdp?token=hush` }));
  t.site.requests.length = 0;
  for (const consent of [undefined, 'yes', 'cdp:grid.localhost:1']) {
    const error = await failure(
      remote.syncCookies({ cookies: [], domains: ['shop.localhost'], consent }),
      'CONSENT_REQUIRED',
    );
    assert.ok(error.hint.includes(`"cdp:grid.localhost:${t.site.port}"`));
    assert.doesNotMatch(error.message + error.hint, /hush/);
  }
  assert.deepEqual(
    t.site.requests.filter((request) => request.includes('/cdp')),
    [],
  );
});

test('a browser attached on loopback needs no consent', async () => {
  await t.web.open();
  const [port] = readFileSync(join(t.options.profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
  const attached = browser(isolated(t.site, { cdpUrl: `http://127.0.0.1:${port}` }));
  const result = await attached.syncCookies({
    cookies: [{ name: 'a', value: 'b', domain: 'near.localhost' }],
    domains: ['near.localhost'],
  });
  await attached.close();
  assert.equal(result.target, `cdp:127.0.0.1:${port}`);
  assert.deepEqual(await sentTo('near.localhost'), ['a=b']);
});

test('bad input is refused without its values, and a batch cannot import', async () => {
  await failure(t.web.syncCookies({ cookies: [], domains: [] }), 'INVALID_ARGUMENT');
  await failure(t.web.syncCookies({ domains: ['a.localhost'] }), 'INVALID_ARGUMENT');
  const error = await failure(
    t.web.syncCookies({ cookies: [{ name: 'a', value: 'hush', secure: 'hush' }], domains: ['a.localhost'] }),
    'INVALID_ARGUMENT',
  );
  assert.doesNotMatch(error.message, /hush/);
  await failure(t.web.run([{ action: 'syncCookies', cookies: [], domains: ['a.localhost'] }]), 'INVALID_ARGUMENT');
});
