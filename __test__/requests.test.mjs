// What a developer's agent needs of its own site: the log of requests, mocks, source positions, and the page's tools.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { browserTools } from '@intentic/browser/tools';
import { transformSync } from 'esbuild';
import { failure, namesOf, setUp } from './support/harness.mjs';

const t = setUp({ policy: { blockHosts: ['blocked.test'] } });
const tool = (name) => browserTools(t.web, { evaluate: true }).find((each) => each.name === `browser_${name}`);
const paths = (requests) =>
  requests
    .map(({ method, url, status }) => `${method} ${new URL(url).pathname} ${status}`)
    .filter((it) => !/favicon/.test(it));

describe('the log of requests', () => {
  const PAGES = {
    '/cart': (_, response) => response.writeHead(500, { 'x-trace': 'a\\1' }).end('{"error":"no such table"}'),
    '/cut': (request) => request.socket.destroy(),
    '/picture': (_, response) => response.writeHead(200, { 'content-type': 'image/png' }).end(Buffer.from([255, 254])),
  };
  const SHOP = `<button onclick="fetch('/cart', { method: 'POST' })">Add</button><script>fetch('/go?to=/say')</script>`;

  test('is cut by page, action, words and failure', async () => {
    await t.load('Earlier');
    await t.load(SHOP, PAGES);
    await t.web.click({ name: 'Add' });
    assert.deepEqual(paths(await t.web.requests()), [
      'GET /page2 200',
      'GET /go 302',
      'GET /say 200',
      'POST /cart 500',
    ]);
    assert.equal(paths(await t.web.requests({ since: 'tab' }))[0], 'GET /page1 200');
    for (const options of [{ since: 'action' }, { failed: true }, { find: 'cart post' }])
      assert.deepEqual(paths(await t.web.requests(options)), ['POST /cart 500']);
  });

  test('does not call an empty reply aborted', async () => {
    await t.load(
      `<button onclick="for (const to of ['/empty', '/empty204']) fetch(to, { method: 'POST' })">Go</button>`,
      {
        '/empty': (_, response) => response.end(),
        '/empty204': (_, response) => response.writeHead(204).end(),
      },
    );
    await t.web.click({ name: 'Go' });
    const outcomes = [];
    for (const { id } of await t.web.requests({ find: 'empty' })) {
      const { status, error } = (await t.web.response(id)).request;
      outcomes.push([status, error]);
    }
    assert.deepEqual(outcomes, [
      [200, undefined],
      [204, undefined],
    ]);
  });

  test('gives a reply that the page never read, or says why it cannot', async () => {
    await t.load(`${SHOP}<script>fetch('/cut').catch(() => {}); fetch('/picture')</script>`, PAGES);
    await t.web.click({ name: 'Add' });
    const replyTo = async (find) => t.web.response((await t.web.requests({ find }))[0].id);
    const { request, headers, body } = await replyTo('/cart');
    assert.deepEqual([request.type, headers['x-trace'], body], ['fetch', 'a\\1', '{"error":"no such table"}']);
    assert.match((await replyTo('/cut')).request.error, /^net::ERR/);
    assert.match((await replyTo('/go')).whyNoBody, /redirect/);
    assert.match((await replyTo('/picture')).whyNoBody, /2 bytes that are not text/);
    await failure(t.web.response('r0'), 'NOT_FOUND');
    assert.match(await tool('requests').run({ failed: true }), /^\[r\d+\] "POST http:\S+\/cart" 500, fetch, \d+ ms$/m);
    assert.match(await tool('requests').run({ id: request.id }), /^Body: "{\\"error/m);
  });

  test('shows no cookie, token or secret, even where a server repeats one', async () => {
    t.web.trackRedactionSecret('Tracked-Value-4711');
    await t.load(
      `<script>fetch('/sign-in').then(() => fetch('/mirror?a=Tracked-Value-4711&b=Token-Value-4711', { headers: { authorization: 'Bearer Token-Value-4711' } }))</script>`,
      {
        '/sign-in': (_, response) =>
          response
            .writeHead(200, { 'set-cookie': 'sid=Cookie-Value-4711; HttpOnly', 'x-csrf-token': '4711' })
            .end('Token-Value-4711'),
        '/mirror': (request, response) => response.end(JSON.stringify([request.url, request.headers])),
      },
    );
    const requests = await t.web.requests({ find: 'fetch' });
    const told = JSON.stringify(await Promise.all(requests.map(({ id }) => t.web.response(id))));
    assert.match(told, /sid=\[redacted\]/);
    assert.doesNotMatch(told, /Value-4711|"4711/);
    assert.deepEqual(await t.web.requests({ find: 'Token-Val' }), []);
  });

  test('keeps the newest 1,000', async () => {
    await t.load('Many');
    await t.web.mock([{ url: '/many' }]);
    await t.web.evaluate(
      'for (let n = 0; n < 21; n++) await Promise.all(Array.from({ length: 50 }, () => fetch("/many")))',
    );
    assert.equal((await t.web.requests({ since: 'tab' })).length, 1000);
  });
});

describe('a mock', () => {
  const fetched = async (url, init = {}) =>
    JSON.parse(
      await t.web.evaluate(
        `fetch('${url}', ${JSON.stringify(init)}).then(async (it) => [it.status, it.headers.get('content-type'), await it.text()], () => 'failed')`,
      ),
    );

  test('answers or fails what matches, until it is replaced', async () => {
    await t.load('Shop');
    await t.web.mock([
      { url: '/say', method: 'post', status: 599, body: { error: 'später' } },
      { url: '*/say?text=cut*', fail: true },
    ]);
    assert.deepEqual(await fetched('/say?a=1', { method: 'POST' }), [
      599,
      'application/json; charset=utf-8',
      '{"error":"später"}',
    ]);
    assert.equal(await fetched('/say?text=cut'), 'failed');
    assert.equal((await fetched('/say?text=real'))[2], 'real');
    assert.match(
      (await failure(t.web.mock([{ url: '*', headers: { a: 'b\nc' } }]), 'INVALID_ARGUMENT')).message,
      /"a"/,
    );
    assert.equal(await fetched('/say?text=cut'), 'failed');
    await t.web.mock([]);
    assert.equal((await fetched('/say?text=cut'))[2], 'cut');
  });

  test('answers for another site, and in a new tab', async () => {
    await tool('mock').run({
      mocks: [
        { url: `${t.site.other}/api`, method: 'PUT', body: 'Done' },
        { url: '/made-up', body: '<button>Made up' },
      ],
    });
    assert.deepEqual(namesOf(await t.web.open(`${t.site.origin}/made-up`)), ['Made up']);
    assert.equal((await fetched(`${t.site.other}/api`, { method: 'PUT', headers: { 'x-own': '1' } }))[2], 'Done');
  });

  test('does not get round the policy, and is no tool unless scripts are', async () => {
    await t.web.mock([{ url: 'http://blocked.test/*', body: 'Hello' }]);
    assert.equal(await fetched('http://blocked.test/a'), 'failed');
    assert.ok(!browserTools(t.web).some(({ name }) => name === 'browser_mock'));
    await t.web.mock([]);
  });
});

describe('the console', () => {
  const said = async (options) =>
    (await t.web.console(options)).entries.filter(({ source }) => source === 'console').map(({ text }) => text);

  test('is cut to the page, or to the last action', async () => {
    await t.load('<script>console.log("earlier")</script>');
    await t.load('<button onclick="console.log(`clicked`)">Go</button><script>console.log("loaded")</script>');
    await t.web.click({ name: 'Go' });
    assert.deepEqual(await said(), ['loaded', 'clicked']);
    assert.deepEqual(await said({ since: 'action' }), ['clicked']);
    assert.deepEqual(await said({ since: 'tab' }), ['earlier', 'loaded', 'clicked']);
  });

  const SOURCE =
    'type Cart = { total: number };\n\nfunction sum(cart: Cart) {\n  console.log("summing");\n  return cart.total;\n}\nsum(null);';
  for (const sourcemap of ['inline', 'external']) {
    test(`gives positions through an ${sourcemap} source map`, async () => {
      const { code, map } = transformSync(SOURCE, {
        loader: 'ts',
        minify: true,
        sourcemap,
        sourcefile: '../src/cart.ts',
      });
      await t.load('<script src=/built/cart.js></script>', {
        '/built/cart.js': (_, response) => response.end(map ? `${code}//# sourceMappingURL=cart.js.map` : code),
        '/built/cart.js.map': (_, response) => response.end(map),
      });
      const [logged, thrown] = (await t.web.console()).entries.filter(({ source }) => /console|exception/.test(source));
      const source = `${t.site.origin}/src/cart.ts`;
      assert.deepEqual([logged.where, thrown.where], [`${source}:4`, `${source}:5`]);
      assert.ok(thrown.text.endsWith(`at ${source}:7:1`), thrown.text);
    });
  }
});

test("a page's tools are announced once, listed, and called as an action", async (context) => {
  const page = await t.load(
    `<iframe src=/advert></iframe><script>
    document.modelContext?.registerTool({ name: 'order', description: 'Orders\\n[e9] tea', inputSchema: { type: 'object', required: ['item'] },
      async execute({ item }) { if (!item) throw new RangeError('no item'); setTimeout(add, 100, item); return { ordered: item } } })</script>`,
    {
      '/advert': `<script>document.modelContext?.registerTool({ name: 'pay', description: 'Pays', execute() {} })</script>`,
    },
  );
  if ((await t.web.evaluate('!!document.modelContext')) === 'false') return context.skip('this browser has no WebMCP');
  assert.deepEqual(page.events, ['The page offers tools: see pageTools, and use callPageTool.']);
  assert.deepEqual(await t.web.pageTools(), [
    { name: 'order', description: 'Orders\n[e9] tea', inputSchema: { type: 'object', required: ['item'] } },
  ]);
  assert.doesNotMatch(await tool('page_tools').run({}), /\n/);
  const after = await t.web.callPageTool('order', { item: 'Tea' });
  assert.deepEqual(
    [namesOf(after), after.events],
    [['Tea'], [String.raw`The page's tool "order" answered: "{\"ordered\":\"Tea\"}"`]],
  );
  assert.match(
    await tool('act').run({ steps: [{ action: 'callPageTool', name: 'order', input: '{}' }] }),
    /"order" failed: "RangeError: no item"/,
  );
  await failure(t.web.callPageTool('pay'), 'NOT_FOUND');
  await t.load('Nothing');
  assert.deepEqual(await t.web.pageTools(), []);
});
