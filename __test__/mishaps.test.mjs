// Why nothing happened: the requests and scripts of an action that failed, and the log of its wait.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { isolated, setUp } from './support/harness.mjs';

const t = setUp();
const PAGES = {
  '/cart': (_, response) => response.writeHead(422).end('{"error":\n"sold out"}'),
  '/echo': (request, response) => request.pipe(response.writeHead(401)),
  '/endless': (_, response) => response.writeHead(503).write('x'.repeat(100_000)),
  '/cut': (request) => request.socket.destroy(),
};
const SOLD_OUT = String.raw`failed with status 422: "{\"error\":\n\"sold out\"}"`;

async function eventsOf(handler, html = '') {
  await t.load(`<button id=go>Go</button>${html}<script>go.onclick = () => { ${handler} }</script>`, PAGES);
  return (await t.web.click({ name: 'Go' })).events;
}

const cases = {
  'a fetch that is refused': ['fetch("/cart?token=1", { method: "post" })', `The request "POST /cart" ${SOLD_OUT}`],
  'an XHR that is refused': [
    'const x = new XMLHttpRequest(); x.open("PUT", "/cart"); x.send()',
    `The request "PUT /cart" ${SOLD_OUT}`,
  ],
  'a request with no reply, once': [
    'fetch("/cut")',
    'The request "GET /cut" got no reply, or none that the page may read.',
  ],
  'an exception': ['throw new RangeError("too many")', `The page's script threw "RangeError: too many".`],
  'an exception in a timer': ['setTimeout(() => { throw "late" }, 50)', `The page's script threw "late".`],
  'a rejection at once': ['Promise.reject(new Error("no"))', `The page's script threw "Error: no".`],
  'a rejection after a request': [
    'fetch("/say").then(() => Promise.reject({ code: 7 }))',
    String.raw`The page's script threw "{\"code\":7}".`,
  ],
};
for (const [what, [handler, line]] of Object.entries(cases))
  test(`${what} is told`, async () => assert.deepEqual(await eventsOf(handler), [line]));

test('the page still reads the body of an error, and only its start is told', async () => {
  const [line] = await eventsOf(
    'fetch("/endless"); fetch("/cart").then((it) => it.json()).then(({ error }) => saw(error))',
  ).then((lines) => lines.filter((each) => each.includes('503')));
  assert.match(line, /: "x{100,300}…"$/);
  assert.deepEqual(t.site.seen, ['sold out']);
});

test('a secret that an error repeats is hidden', async () => {
  await t.load(
    `<input type=password aria-label=Secret onchange="fetch('/echo', { method: 'POST', body: 'Wrong: ' + value })">`,
    PAGES,
  );
  const { events } = await t.web.fill({ name: 'Secret' }, 'hunter2-x9-Zq', true);
  assert.deepEqual(events, ['The request "POST /echo" failed with status 401: "Wrong: [redacted]"']);
});

test('what the background, a beacon or an aborted request runs into is not told', async () => {
  const noise =
    '<script>setInterval(() => { fetch("/cart"); Promise.reject(new Error("always")); null.tick }, 20)</script>';
  const handler = `setTimeout(() => {}, 200); fetch('$OTHER/cut', { mode: 'no-cors' }).catch(() => {});
    const stop = new AbortController(); fetch('/hang', { signal: stop.signal }); stop.abort()`;
  await t.load(`<button id=go>Go</button>${noise}<script>go.onclick = () => { ${handler} }</script>`, PAGES);
  await new Promise((wake) => setTimeout(wake, 100));
  assert.equal((await t.web.click({ name: 'Go' })).events, undefined);
});

test('a page that stays empty says why, and a full one keeps its errors for the console', async () => {
  const broken = '<script>null.start</script>';
  assert.match(String((await t.load(broken)).events), /TypeError/);
  assert.equal((await t.load(`<p>${'Words to read. '.repeat(60)}</p>${broken}`)).events, undefined);
});

test('the log tells what a wait followed, and holds no text of the page, the server or the caller', async () => {
  t.site.pages.set('/private', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'sid=private' })
      .end(
        `<input aria-label=private oninput="setTimeout(() => fetch('/' + value, { headers: { private: value } }), 150)">`,
      ),
  );
  const program = `import { browser } from '@intentic/browser'; const web = browser(${JSON.stringify(isolated(t.site))});
    await web.navigate('${t.site.origin}/private'); await web.fill({ name: 'private' }, 'private');
    await web.evaluate('await new Promise(() => location = "/private")').catch(() => {}); await web.close()`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    env: { ...process.env, INTENTIC_BROWSER_LOG: 'all' },
  });
  assert.match(stderr, /a timer of 150 ms, round 1: ended[^]*a request, round 1: ended[^]*nothing more was worth/);
  assert.match(stderr, /> \d+ Page\.navigate[^]*Runtime\.evaluate failed: \w/);
  assert.doesNotMatch(stderr, /private/);
  assert.equal(stdout, '');
});
