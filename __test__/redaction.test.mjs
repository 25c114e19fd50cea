import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, namesOf, setUp } from './support/harness.mjs';

const t = setUp();
const field = { selector: 'input' };
const shown = async (page) => JSON.stringify([page, await t.web.text(), await t.web.tabs(), await t.web.console()]);

test('a card number is known by its digits, under any label', async () => {
  await t.load('<form action=/say><label>Kartennummer <input name=nr></label></form>');
  assert.doesNotMatch(await shown(await t.web.fill(field, '5555 5555 5555 4444', true)), /5555.5555/);
  await t.load('<form action=/say><input name=nr autofocus></form>');
  assert.doesNotMatch(await shown(await t.web.type('6011111111111117\n')), /601111/);
  const boxes = ['4012', '8888', '8888', '1881'].map((digits) => `<input maxlength=4 value=${digits}>`).join('');
  const page = await t.load(`<input value=378282246310005><p>${boxes}</p>
    <input value=4242424242424241><input value=4006381333931><input value=490154203237518>`);
  assert.deepEqual(
    page.elements.map(({ value }) => value),
    [...Array(5).fill('filled'), '4242424242424241', '4006381333931', '490154203237518'],
  );
});

test('the password of an address is in no output', async () => {
  t.site.pages.set('/staff', ({ headers: { authorization } }, response) =>
    authorization
      ? response.end(`${authorization} ${atob(authorization.slice(6))}`)
      : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  const all = await shown(await t.web.navigate(`${t.site.origin.replace('//', '//bob:Tapir%4077x@')}/staff`));
  assert.match(all, /bob:\[redacted\]/);
  assert.doesNotMatch(all, new RegExp(`Tapir|${btoa('bob:Tapir@77x').slice(6, 16)}`));
});

test('a secret is found in another case and in a legacy character set', async () => {
  await t.load(`<form action=/say accept-charset=windows-1250><input name=text type=password oninput="out.textContent = value"></form>
    <h1 id=out style="text-transform:uppercase"></h1>`);
  assert.doesNotMatch(await shown(await t.web.fill(field, 'Hasło-Okapi99')), /okapi/i);
  assert.doesNotMatch(await shown(await t.web.press('Enter')), /okapi/i);
});

test('an ordinary word is hidden in its field and as the value of a key, and nowhere else', async () => {
  await t.load('<form action=/next><input name=pw type=password></form><input name=pin value=Delete>', {
    '/next': `<p>Ann is an admin</p><a href=/admin>admin</a><button>Delete</button><script>console.log({ pw: 'admin' })</script>`,
  });
  await t.web.fill({ selector: '[name=pw]' }, 'admin');
  assert.equal(await t.web.evaluate('document.forms[0].pw.value'), '"[redacted]"');
  const page = await t.web.press('Enter');
  assert.equal(page.url, `${t.site.origin}/next?pw=[redacted]`);
  assert.deepEqual(namesOf(page), ['admin', 'Delete']);
  assert.match(await t.web.text(), /Ann is an admin/);
  assert.match((await t.web.console()).entries.find(({ text }) => text.includes('pw:')).text, /\[redacted\]/);
});

test('a download that breaks off says so, and leaves no file', async () => {
  const half = (request, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=big.bin', 'content-length': 100_000 });
    response.write(Buffer.alloc(5000), () => response.socket.end());
  };
  await t.load('<a href=/half>Get</a>', { '/half': half });
  const events = [...((await t.web.click({ name: 'Get' })).events ?? [])];
  await eventually(async () => (events.push(...((await t.web.snapshot()).events ?? [])), /failed/.test(events)));
  assert.match(String(events), /"big.bin" failed: the server refused it or broke off/);
  await eventually(() => readdirSync(join(t.options.outputDir, 'downloads')).length === 0);
});

test('our files are private, and their paths stay whole', async () => {
  t.web.trackRedactionSecret('output');
  await t.load('<a href="/say?text=1" download=report.csv>Get</a>');
  const { events } = await t.web.click({ name: 'Get' });
  const download = JSON.parse(/saved as (".*")/.exec(events)[1]);
  for (const path of [download, await t.web.savePdf(), (await t.web.screenshot({ save: true })).path]) {
    const { mode } = statSync(path);
    if (process.platform !== 'win32') assert.equal(mode & 0o777, 0o600, path);
  }
});
