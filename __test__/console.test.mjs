import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually, setUp } from './support/harness.mjs';

describe('console', () => {
  const t = setUp();

  /** The entries of a new tab on `html`, once one of them matches `last`. */
  async function logOf(html, last, pages = {}) {
    for (const [path, page] of Object.entries({ '/logging': html, ...pages })) t.site.pages.set(path, page);
    await t.web.open(`${t.site.origin}/logging`);
    let log;
    await eventually(async () => (log = await t.web.console()).entries.some(({ text }) => last.test(text)));
    return { ...log, from: (source) => log.entries.filter((entry) => entry.source === source) };
  }

  test('has the five levels, the time, and where as url:line', async () => {
    const script = (_, response) =>
      response.end('\nfor (const level of ["error", "warn", "info", "log", "debug"]) console[level](level)');
    const entries = (await logOf('<script src=/log.js></script>', /^debug$/, { '/log.js': script })).from('console');
    assert.deepEqual(
      entries.map(({ level }) => level),
      ['error', 'warning', 'info', 'log', 'debug'],
    );
    assert.equal(entries[0].where, `${t.site.origin}/log.js:2`);
    assert.ok(Math.abs(entries[0].at - Date.now()) < 600_000);
  });

  test("has exceptions, rejections, navigations and the browser's own entries", async () => {
    const { from } = await logOf(
      '<script>Promise.reject(new Error("unheard")); throw new TypeError("broken")</script><img src=/missing.png>',
      /404/,
    );
    assert.match(
      from('exception')
        .map(({ level, text }) => `${level} ${text}`)
        .join('\n'),
      /error Uncaught TypeError: broken[^]*error Uncaught \(in promise\) Error: unheard/,
    );
    assert.match(from('exception')[0].where, /\/logging:\d+$/);
    assert.equal(from('page').at(-1).text, `Loaded ${t.site.origin}/logging`);
    assert.equal(from('network')[0].level, 'error');
  });

  test('formats its arguments as the console does', async () => {
    const calls =
      'console.log("%s has %d%c!", "Ada", 3, "color: red", { a: 1, b: "x" }, [1, 2], null, undefined, true); console.log("100%% of %s", "it"); console.log("50%% off"); console.log(new Map([["k", 1]]), NaN, 2n); console.log("end")';
    const texts = (await logOf(`<script>${calls}</script>`, /^end$/)).from('console').map(({ text }) => text);
    assert.deepEqual(texts, [
      'Ada has 3! {a: 1, b: "x"} [1, 2] null undefined true',
      '100% of it',
      '50%% off',
      'Map(1) NaN 2n',
      'end',
    ]);
  });

  test('hears cross-site frames', async () => {
    const { from } = await logOf('<iframe src=$OTHER/inner></iframe>', /^inside$/, {
      '/inner': '<script>console.log("inside")</script>',
    });
    assert.ok(from('console')[0].where.startsWith(`${t.site.other}/inner:`));
  });

  test('keeps the newest 1,000 entries, of up to 2,000 characters', async () => {
    const { entries, dropped, from } = await logOf(
      '<script>for (let n = 0; n < 1200; n++) console.log(n); console.log("x".repeat(9000))</script>',
      /^xxx/,
    );
    assert.equal(entries.length, 1000);
    assert.ok(dropped > 200);
    assert.equal(from('console').at(-2).text, '1199');
    assert.equal(from('console').at(-1).text.length, 2000);
  });

  test('cuts a long address as it does any text', async () => {
    await t.web.navigate(`${t.site.origin}/say?text=${'y'.repeat(5000)}`);
    assert.equal((await t.web.console()).entries.findLast(({ source }) => source === 'page').text.length, 2000);
  });
});
