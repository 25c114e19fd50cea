import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { browser } from '@intentic/browser';
import { failure, isolated, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const auditText = () => readFileSync(join(t.options.outputDir, 'audit.log'), 'utf8');

async function everyOutput(last) {
  const { web } = t;
  const thrown = await failure(
    web.evaluate('throw new Error(location + document.body.innerText)'),
    'EVALUATION_FAILED',
  );
  const evaluated = await web.evaluate(
    '[location.href, document.body.innerText, [...document.querySelectorAll("input")].map((it) => it.value)]',
  );
  return JSON.stringify([
    last,
    await web.snapshot(),
    await web.text(),
    await web.text({ markdown: true }),
    await web.currentUrl(),
    await web.tabs(),
    await web.console(),
    evaluated,
    thrown.message,
    auditText(),
  ]);
}

test('secret fields show only as filled or empty, even when revealed before we look', async () => {
  const page =
    await t.load(`<input id=p type=password aria-label=A value=opensesame><input autocomplete=cc-number aria-label=B value="4242 4242 4242 4242">
    <input autocomplete=one-time-code aria-label=C><input aria-label=D value=plain><script>p.type = 'text'</script>`);
  assert.deepEqual(
    page.elements.map(({ value }) => value),
    ['filled', 'filled', 'empty', 'plain'],
  );
  assert.doesNotMatch(await everyOutput(page), /opensesame|4242/);
});

test("a card's code is known by its place after the number, in any language", async () => {
  await t.load(`<form><input aria-label=Menge value=250><input aria-label=Kartennummer><input aria-label=Inhaber value=Ada>
    <input aria-label=Prüfziffer></form><form><input aria-label=Spende value=100></form>`);
  await t.web.fill({ name: 'Kartennummer' }, '4111 1111 1111 1111');
  const page = await t.web.fill({ name: 'Prüfziffer' }, '737');
  assert.deepEqual(
    page.elements.map(({ value }) => value),
    ['250', 'filled', 'Ada', 'filled', '100'],
  );
  assert.equal((await t.web.fill({ name: 'Kartennummer' }, '•••• 1111')).elements[3].value, 'filled');
  await t.web.fill({ name: 'Kartennummer' }, '3782 822463 10005');
  assert.equal((await t.web.fill({ name: 'Prüfziffer' }, '7371')).elements[3].value, 'filled');
});

test('a password that the page echoes is in no output, in any encoding', async () => {
  const echo = `<script>const key = new URLSearchParams(location.search).get('key'); document.title = key; add(key); alert(key); console.log(key, { key }); document.body.append(JSON.stringify(key), encodeURIComponent(key))</script>`;
  const page = await t.load('<form action=/echo><input name=key type=password aria-label=Key></form>', {
    '/echo': echo,
  });
  const all = await everyOutput(await t.web.fill(refOf(page, 'Key'), 'zebra "quartz" &ü/jinx', true));
  assert.doesNotMatch(all, /zebra|quartz|jinx/);
  assert.match(all, /\[redacted\]/);
});

test('nor in the title that the browser makes of an address, or from a Latin-1 form', async () => {
  for (const [charset, secret] of [
    ['utf-8', 'heron &ü/ibis'],
    ['iso-8859-1', 'grüße-egret'],
  ]) {
    const page = await t.load(
      `<form action=/say accept-charset=${charset}><input name=key type=password aria-label=Key></form>`,
    );
    assert.doesNotMatch(await everyOutput(await t.web.fill(refOf(page, 'Key'), secret, true)), /heron|ibis|egret/);
  }
});

test('so is one that was typed key by key', async () => {
  const page = await t.load('<input type=password aria-label=Key oninput="out.textContent = value"><h1 id=out></h1>');
  await t.web.click(refOf(page, 'Key'));
  await t.web.type('walrus');
  assert.doesNotMatch(await everyOutput(await t.web.press('7')), /walrus/);
});

test('so is one that was typed after a Tab, and an old one beside a new one', async () => {
  const page = await t.load(
    '<form action=/say><input aria-label=User><input name=key type=password><button></button></form>',
  );
  await t.web.click(refOf(page, 'User'));
  assert.doesNotMatch(await everyOutput(await t.web.type('ada\tpelican9\n')), /pelican/);
  assert.doesNotMatch(
    await everyOutput(await t.load('<input type=password value=ostrich4><input type=password value=ostrich45>')),
    /ostrich/,
  );
});

test('a secret is redacted before text is cut', async () => {
  const secret = `tok_${'Xy7'.repeat(100)}`;
  t.web.trackRedactionSecret(secret);
  const page = await t.load(
    `<button>${'a'.repeat(110)}${secret}</button><p>${'b'.repeat(19_870)}${secret} end</p><script>console.log('c'.repeat(1990) + '${secret}', { key: '${secret}' })</script>`,
  );
  assert.doesNotMatch(await everyOutput([page, await t.web.text({ offset: 20_000 })]), /tok_|Xy7/);
});

test('a one-letter password does not wreck the output', async () => {
  const page = await t.web.fill(
    refOf(await t.load('<title>Welcome here</title><input type=password aria-label="Enter the key">'), /textbox/),
    'e',
  );
  assert.deepEqual(
    [page.title, page.elements[0].name, page.elements[0].value],
    ['Welcome here', 'Enter the key', 'filled'],
  );
});

test('a revealed password is masked in screenshots', async () => {
  const shotOf = async (value) => (
    await t.load(`<input autocomplete=current-password style="font-family:monospace" value=${value}>`),
    (await t.web.screenshot('input')).png
  );
  assert.ok((await shotOf('firstpass')).equals(await shotOf('otherword')));
});

test('the audit log has one private line per action, without text, keys or query values', async () => {
  const before = auditText().length;
  t.site.pages.set('/form', '<input aria-label=Note>');
  const page = await t.web.navigate(`${t.site.origin}/form?session=marmalade`);
  await t.web.run(
    [
      { action: 'fill', target: refOf(page, 'Note'), text: 'marmalade' },
      { action: 'press', combo: 'F9' },
    ],
    { source: 'nightly' },
  );
  await t.web.snapshot();
  await failure(t.web.click('e999999'), 'STALE_REF');
  const text = auditText().slice(before);
  const entries = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    entries.map(({ source, action, target, outcome }) => [source, action, target, outcome]),
    [
      ['api', 'navigate', undefined, 'ok'],
      ['nightly', 'fill', refOf(page, 'Note'), 'ok'],
      ['nightly', 'press', undefined, 'ok'],
      ['api', 'click', 'e999999', 'STALE_REF'],
    ],
  );
  assert.ok(
    entries.every(({ time, durationMs, url }) => Date.parse(time) > 0 && durationMs >= 0 && url.includes('/form')),
  );
  assert.doesNotMatch(text, /marmalade|F9/);
  if (process.platform !== 'win32') assert.equal(statSync(join(t.options.outputDir, 'audit.log')).mode & 0o777, 0o600);
});

test('the audit log can be turned off', async () => {
  const { outputDir } = isolated(t.site);
  const web = browser({ ...t.options, outputDir, auditLog: false });
  await web.open();
  await web.close();
  assert.equal(existsSync(join(outputDir, 'audit.log')), false);
});
