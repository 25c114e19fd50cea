import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, test } from 'node:test';
import { browser } from '@intentic/browser';
import { flagsFor, runCli } from './support/command.mjs';
import { failure, isolated, scratch, setUp } from './support/harness.mjs';

const t = setUp();
const [TOKEN, domains] = ['k9Xw2Lq7Zp4Rt8Vb3Nm6', ['127.0.0.1']];
const signIn = (who) => `/in?${who}`;

beforeEach(() => {
  t.site.pages.set('/in', (request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html', 'set-cookie': `sid=${TOKEN}; HttpOnly` })
      .end('<script>localStorage.who = location.search.slice(1) + ` "\\u00e9"`</script>'),
  );
  t.site.pages.set('/who', (request, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<script>document.title = [${request.headers.cookie === `sid=${TOKEN}`}, localStorage.who]</script>`),
  );
});

test('the named domains are carried to another browser whole, with no request and no tab', async (context) => {
  await t.web.navigate(t.site.origin + signIn('ada'));
  await t.web.navigate(t.site.other + signIn('lin'));
  t.web.trackRedactionSecret(TOKEN);
  const file = join(scratch(), 'state.json');
  writeFileSync(file, 'earlier', { mode: 0o644 });
  const pagesAsked = () => t.site.requests.filter((request) => !request.endsWith('favicon.ico')).length;
  const asked = pagesAsked();
  const state = await t.web.exportSignIn({ domains, file });
  const cookie = { name: 'sid', value: TOKEN, domain: '127.0.0.1', path: '/', expires: -1 };
  assert.deepEqual(state, {
    cookies: [{ ...cookie, httpOnly: true, secure: false, sameSite: 'Lax' }],
    origins: [{ origin: t.site.origin, localStorage: [{ name: 'who', value: 'ada "é"' }] }],
  });
  assert.deepEqual(JSON.parse(readFileSync(file, 'utf8')), state);
  if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.ok(!readFileSync(join(t.options.outputDir, 'audit.log'), 'utf8').includes(TOKEN));

  const other = browser(isolated(t.site));
  context.after(() => other.close());
  const foreign = { origin: t.site.other, localStorage: [{ name: 'who', value: 'planted' }] };
  const synced = await other.syncCookies({ ...state, origins: [...state.origins, foreign], domains });
  assert.deepEqual([synced.origins, pagesAsked(), (await other.tabs()).length], [[t.site.origin], asked, 1]);
  assert.equal((await other.navigate(`${t.site.origin}/who`)).title, 'true,ada "é"');
  assert.equal((await other.navigate(`${t.site.other}/who`)).title, 'false,');
});

test("an isolated tab's sign-in is its own, and the shell carries one without showing it", async () => {
  await t.web.open(t.site.origin + signIn('bo'), { isolated: 'second' });
  const file = join(scratch(), 'state.json');
  await t.web.exportSignIn({ domains, file });
  const input = `synccookies ${file} 127.0.0.1\nopen ${t.site.origin}/who\nexportsignin ${file} 127.0.0.1\n`;
  const { stdout, stderr } = await runCli([`${t.site.origin}/say`, '--prompt', ...flagsFor(isolated(t.site))], {
    input,
  });
  assert.match(stdout, /Imported. Cookies: 1[^]*true,bo[^]*Wrote .* Cookies: 1. Origins with localStorage: 1/, stderr);
  assert.ok(!stdout.includes(TOKEN));
});

test('malformed storage is refused without its values', async () => {
  const origins = [{ origin: t.site.origin, localStorage: 'hush' }];
  assert.doesNotMatch(
    (await failure(t.web.syncCookies({ cookies: [], origins, domains }), 'INVALID_ARGUMENT')).message,
    /hush/,
  );
  await failure(t.web.exportSignIn({ domains: [] }), 'INVALID_ARGUMENT');
  await failure(t.web.run([{ action: 'exportSignIn', domains }]), 'INVALID_ARGUMENT');
});
