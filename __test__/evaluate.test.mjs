import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, namesOf, setUp } from './support/harness.mjs';

describe('evaluate', () => {
  const t = setUp();

  test("answers JSON text from the page's own world, and awaits promises", async () => {
    await t.load('<script>const stock = { tea: [1, "two"] }</script>');
    const cases = {
      'stock': '{"tea":[1,"two"]}',
      '"a\\"b"': '"a\\"b"',
      '1 + 1': '2',
      '0.1 + 0.2': '0.30000000000000004',
      'null': 'null',
      'new Promise((done) => setTimeout(done, 20, { late: true }))': '{"late":true}',
      'await (await fetch("/say?text=hi")).text()': '"hi"',
      'const twice = 2; twice': '2',
      'const twice = 4; twice': '4',
      'new Date(0)': '"1970-01-01T00:00:00.000Z"',
    };
    for (const [expression, json] of Object.entries(cases))
      assert.equal(await t.web.evaluate(expression), json, expression);
  });

  test('calls that overlap each get their own result', async () => {
    const numbers = [...Array(60).keys()];
    const late = (n) => t.web.evaluate(`await new Promise((done) => setTimeout(done, ${n})); ({ n: ${n} })`);
    assert.deepEqual(
      await Promise.all(numbers.map(late)),
      numbers.map((n) => `{"n":${n}}`),
    );
  });

  test('describes what JSON cannot hold, the same alone, awaited or nested', async () => {
    const cases = {
      'NaN': 'null',
      '-Infinity': 'null',
      '-0': '0',
      '2n ** 64n': '"18446744073709551616"',
      'document.body': '"[body]"',
      'new Set([1])': '[1]',
      'new Map([["k", 1]])': '[["k",1]]',
      'new RangeError("far")': '"RangeError: far"',
      '((loop) => (loop.self = loop))({})': '{"self":"[circular]"}',
      '((shared) => [shared, shared])({})': '[{},{}]',
    };
    for (const [expression, json] of Object.entries(cases)) {
      assert.equal(await t.web.evaluate(expression), json, expression);
      assert.equal(await t.web.evaluate(`Promise.resolve(${expression})`), json, expression);
      assert.equal(await t.web.evaluate(`[${expression}]`), `[${json}]`, expression);
    }
    for (const expression of ['undefined', 'Promise.resolve()', '() => 1', 'Symbol()'])
      assert.equal(await t.web.evaluate(expression), 'undefined', expression);
  });

  test('is cut at 20,000 characters or at maxChars, and says so', async () => {
    for (const expression of ['"x".repeat(1e6)', 'Array(1e5).fill("x")']) {
      const [shown, note] = (await t.web.evaluate(expression)).split('\n');
      assert.deepEqual([shown.length, note], [20_000, '[Cut at 20000 characters. Raise maxChars for the rest.]']);
    }
    assert.equal(JSON.parse(await t.web.evaluate('Array(1e5).fill("…")', { maxChars: 400_001 })).length, 1e5);
    assert.match(await t.web.evaluate('"abcdef"', { maxChars: 7 }), /^"abcde…\n\[Cut at 7 /);
    await failure(t.web.evaluate('1', { maxChars: Infinity }), 'LIMIT_EXCEEDED');
  });

  test('a throw, a rejection and a syntax error fail with their cause', async () => {
    for (const [expression, cause] of [
      ['missing.x', /missing is not defined/],
      ['Promise.reject(new Error("no"))', /Error: no/],
      ['throw "text"', /text/],
      ['1 +', /SyntaxError/],
    ]) {
      assert.match((await failure(t.web.evaluate(expression), 'EVALUATION_FAILED')).message, cause);
    }
  });

  test('what never ends times out, and the page goes on', async () => {
    for (const expression of ['new Promise(() => {})', 'while (true);'])
      await failure(t.web.evaluate(expression, 300), 'TIMEOUT');
    assert.equal(await t.web.evaluate('1'), '1');
  });

  test('settleAfterAction waits for what it started', async () => {
    await t.web.evaluate('void setTimeout(add, 100, "Later")');
    assert.deepEqual(namesOf(await t.web.settleAfterAction()), ['Later']);
  });
});
