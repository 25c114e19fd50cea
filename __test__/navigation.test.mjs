import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { browser, BrowserError, BrowserTimeoutError } from '@intentic/browser';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp({ args: ['--host-resolver-rules=MAP *.invalid ~NOTFOUND'] });

test('takes addresses as people type them, and words as a search', async () => {
  t.site.pages.set('/x', '<title>X</title>').set('/search', '<title>Results</title>');
  assert.equal((await t.web.navigate(`127.0.0.1:${t.site.port}/x`)).url, `${t.site.origin}/x`);
  assert.equal((await t.web.navigate(` LOCALHOST:${t.site.port}/x `)).url, `${t.site.other}/x`);
  await t.web.navigate('green tea & milk');
  const { url, title } = await t.web.currentUrl();
  assert.deepEqual([new URL(url).searchParams.get('q'), title], ['green tea & milk', 'Results']);
});

test('goes back, forward and reloads, within a document too', async () => {
  const first = await t.load('<title>One</title><a href=#part>Part</a><a href=$OTHER/two>Two</a>', {
    '/two': '<title>Two</title><script>add(performance.getEntriesByType("navigation")[0].type)</script>',
  });
  assert.match((await t.web.click(refOf(first, 'Part'))).url, /#part$/);
  await t.web.click(refOf(first, 'Two'));
  assert.deepEqual(namesOf(await t.web.reload()), ['reload']);
  assert.match((await t.web.back()).url, /#part$/);
  assert.equal((await t.web.back()).url, first.url);
  assert.equal((await t.web.navigate(`${first.url}#other`)).url, `${first.url}#other`);
  await t.web.back();
  assert.match((await t.web.forward()).url, /#other$/);
  await failure(t.web.forward(), 'NAVIGATION_FAILED');
});

test('a failed load names its cause, and the next one works', async () => {
  const server = createServer();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed).closeAllConnections());
  assert.match(
    (await failure(t.web.navigate(`127.0.0.1:${port}`), 'NAVIGATION_FAILED')).message,
    /connection was refused/,
  );
  assert.match((await failure(t.web.reload(), 'NAVIGATION_FAILED')).message, /connection was refused/);
  assert.match((await failure(t.web.navigate('http://nowhere.invalid'), 'NAVIGATION_FAILED')).message, /no such host/);
  const page = await t.load(`<a href=http://127.0.0.1:${port}>Dead</a>`);
  assert.match((await t.web.click(refOf(page, 'Dead'))).events.join(), /connection was refused/);
});

test('an error status with a page, and documents that are not HTML, all open', async () => {
  await t.web.navigate(`${t.site.origin}/missing`);
  assert.equal(await t.web.text(), 'Not found');
  for (const [type, text] of [
    ['application/json', '{"a":"tea"}'],
    ['image/svg%2Bxml', '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">tea</text></svg>'],
    ['text/xml', '<a>tea</a>'],
  ]) {
    assert.equal(
      (await t.web.navigate(`${t.site.origin}/say?type=${type}&text=${encodeURIComponent(text)}`)).pending,
      undefined,
    );
    assert.match(await t.web.text(), /tea/);
  }
  assert.deepEqual(await t.web.navigate('about:blank'), {
    url: 'about:blank',
    title: '',
    elements: [],
    lines: [],
    tab: 't1',
  });
});

test('an address that gives no page leaves the tab where it was', async () => {
  const page = await t.load('<button>Here</button>');
  const after = await t.web.navigate(`${t.site.origin}/nothing`);
  assert.deepEqual([after.elements, /stayed where it was/.test(after.events)], [page.elements, true]);
});

test('wrong arguments are errors that name the argument and not its value', async () => {
  await t.load('<input>');
  const cases = [
    [() => t.web.click('#submit'), /click: target is wrong: expected a ref.*selector/],
    [() => t.web.click(), /click: target is missing/],
    [() => t.web.click({ selector: '>>' }), /not valid CSS/],
    [() => t.web.fill('e0', 493817), /^fill: text is wrong: expected a string\.$/],
    [() => t.web.click('e0', { button: 'top' }), /options\.button.*left/],
    [() => t.web.snapshot({ fnid: 'x' }), /unknown field `fnid`/],
    [() => t.web.snapshot({ offset: -1 }), /whole number/],
    [() => t.web.navigate(() => {}), /url is wrong/],
    [() => t.web.back({ timeoutMs: 0 }), /positive/],
    [() => t.web.back({ signal: true }), /AbortSignal/],
  ];
  for (const [call, message] of cases) assert.match((await failure(call(), 'INVALID_ARGUMENT')).message, message);
  await failure(t.web.click('e999999'), 'STALE_REF');
  assert.throws(
    () => browser({ headless: 'yes' }),
    (error) => error instanceof BrowserError && /options\.headless/.test(error.message),
  );
});

test('a timeout is a BrowserTimeoutError that says what it waited for', async () => {
  const error = await failure(t.web.navigate(`${t.site.origin}/hang`, { timeoutMs: 400 }), 'TIMEOUT');
  assert.ok(error instanceof BrowserTimeoutError);
  assert.match(error.message, /400 ms waiting for the server of/);
  assert.equal((await t.web.snapshot()).pending, undefined);
});
