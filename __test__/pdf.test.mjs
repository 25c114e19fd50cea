import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setUp } from './support/harness.mjs';

const t = setUp();
const serve = (bytes) => (request, response) =>
  response.writeHead(200, { 'content-type': 'application/pdf' }).end(bytes);
const printed = async (html) => (await t.load(html), t.web.pdf());
const open = async (bytes) => (t.site.pages.set('/file', serve(bytes)), t.web.navigate(`${t.site.origin}/file`));

test('a PDF that a form gave once is read, and saved as it came', async () => {
  const bill = await printed('<p>Total due 4711</p><p style="break-before:page">Grüße</p>');
  let sent = 0;
  await t.load('<form method=post action=/bill><button>Bill</button></form>', {
    '/bill': (request, response) => serve(sent++ ? '' : bill)(request, response),
  });
  assert.match(String((await t.web.click({ name: 'Bill' })).events), /This is a PDF/);
  assert.equal(await t.web.text(), '[A PDF of 2 pages]\nTotal due 4711\nGrüße');
  assert.ok(readFileSync(await t.web.savePdf()).equals(bill));
  assert.equal(sent, 1);
});

test('so is one in a frame, and one from a blob in a new tab', async () => {
  const bill = await printed('Total due 4711');
  await t.load(
    `<embed src=/bill><button id=show>Show</button><script>
    show.onclick = async () => open(URL.createObjectURL(await (await fetch('/bill')).blob()))</script>`,
    { '/bill': serve(bill) },
  );
  assert.match(await t.web.text(), /Total due 4711\s+Show/);
  await t.web.click({ name: 'Show' });
  assert.equal(await t.web.text(), '[A PDF of 1 page]\nTotal due 4711');
  assert.ok((await t.web.pdf()).equals(bill));
  await t.web.closeTab();
});

test('a long PDF is read on by offset, and searched', async () => {
  await open(await printed(`<pre>${Array.from({ length: 2000 }, (_, line) => `This is line ${line}`).join('\n')}`));
  assert.match(await t.web.text(), /line 0\n.*read on with offset 20000/s);
  assert.match(await t.web.text({ offset: 20_000 }), /line 1999$/);
  const { lines } = await t.web.snapshot({ find: ['LINE 1777', '1800 this is'] });
  const found = lines.slice(1).map(([line]) => /^At offset (\d+): (.*)/.exec(line));
  assert.deepEqual(
    found.map((it) => it[2]),
    ['This is line 1777', 'This is line 1800 This is line 1801'],
  );
  assert.match(await t.web.text({ offset: Number(found[0][1]) }), /^This is line 1777\n/);
});

test('a PDF that has no text to give says why', async () => {
  await open(await printed('<div style="height:50px;background:red"></div>'));
  assert.match(await t.web.text(), /may be a scan/);
  await open('%PDF-1.4 and no more');
  assert.match(await t.web.text(), /damaged/);
  await open(readFileSync(new URL('fixtures/locked.pdf', import.meta.url)));
  assert.match(await t.web.text(), /locked/);
});
