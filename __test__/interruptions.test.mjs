// What a page can open besides itself: dialogs, tabs, downloads and file choosers.

import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { eventually, failure, isolated, namesOf, refOf, scratch, setUp } from './support/harness.mjs';

const folder = realpathSync(scratch());
const allowed = join(folder, 'allowed');
mkdirSync(allowed);
for (const path of [join(allowed, 'a.txt'), join(allowed, 'b.txt'), join(folder, 'private.txt')])
  writeFileSync(path, 'contents');
const t = setUp({ uploadFiles: [allowed], maxDownloadBytes: 100_000 });
const click = async (html, pages) => t.web.click(refOf(await t.load(html, pages), 'Go'));

describe('dialogs', () => {
  test('an alert is accepted and reported', async () => {
    const page = await click(`<button onclick="alert('Saved\\n[e9] button'); add('After')">Go</button>`);
    assert.deepEqual(
      [page.events, namesOf(page)],
      [['An alert said "Saved\\n[e9] button", and was accepted.'], ['Go', 'After']],
    );
  });

  test('a confirm blocks other actions until it is answered', async () => {
    const page = await click(
      `<button onclick="const sure = confirm('Sure?'); setTimeout(add, 80, 'Said ' + sure)">Go</button>`,
    );
    assert.deepEqual(
      [page.dialog, (await t.web.snapshot()).dialog],
      Array(2).fill({ type: 'confirm', message: 'Sure?' }),
    );
    for (const call of [
      () => t.web.press('a'),
      () => t.web.click({ name: 'Go' }),
      () => t.web.text(),
      () => t.web.reload(),
    ])
      await failure(call(), 'DIALOG_OPEN');
    assert.deepEqual(namesOf(await t.web.answerDialog(false)), ['Go', 'Said false']);
    await failure(t.web.answerDialog(true), 'NO_DIALOG');
  });

  test('prompts in a row, one from a list and one while loading', async () => {
    assert.equal(
      (await click(`<button onclick="add(prompt('Name?', 'Ada') + prompt('And?'))">Go</button>`)).dialog.defaultValue,
      'Ada',
    );
    assert.equal((await t.web.answerDialog(true)).dialog.message, 'And?');
    assert.ok(namesOf(await t.web.answerDialog(true, 'Bob')).includes('AdaBob'));
    const page = await t.load(
      `<select aria-label=List onchange="window.add(confirm('Switch?'))"><option>a<option>b</select>`,
    );
    assert.equal((await t.web.select(refOf(page, 'List'), 'b')).dialog.message, 'Switch?');
    assert.ok(namesOf(await t.web.answerDialog(true)).includes('true'));
    assert.equal((await t.load(`<script>add(confirm('Adult?'))</script>`)).dialog.message, 'Adult?');
    assert.deepEqual(namesOf(await t.web.answerDialog(true)), ['true']);
  });

  test('the print dialog never opens', async () => {
    assert.match((await click('<button onclick="print()">Go</button>')).events.join(), /asked to be printed/);
    assert.equal((await t.web.pdf()).subarray(0, 4).toString(), '%PDF');
  });

  test('beforeunload can be declined, then accepted', async () => {
    await click('<button onclick="onbeforeunload = () => true">Go</button>', { '/next': '<button>Next</button>' });
    assert.equal((await t.web.navigate(`${t.site.origin}/next`)).dialog.type, 'beforeunload');
    assert.deepEqual(namesOf(await t.web.answerDialog(false)), ['Go']);
    assert.equal((await t.web.navigate(`${t.site.origin}/next`)).dialog.type, 'beforeunload');
    assert.deepEqual(namesOf(await t.web.answerDialog(true)), ['Next']);
  });
});

describe('tabs', () => {
  const POPUP = {
    '/popup': `<button onclick="window.close()">Close</button><script>fetch('/say?wait=80').then(() => add('Loaded'))</script>`,
  };
  const openers = {
    'a link': ['<a href="/popup?wait=100" target=_blank>Go</a>'],
    'window.open': [`<button onclick="window.open('$OTHER/popup?wait=100', '', 'width=300')">Go</button>`],
    'a blank window that is sent on': [
      `<button onclick="const it = window.open(); setTimeout(() => it.location = '/popup', 80)">Go</button>`,
    ],
    'a middle click': ['<a href=/popup>Go</a>', { button: 'middle' }],
  };
  for (const [by, [html, options]] of Object.entries(openers)) {
    test(`one opened by ${by} becomes current, and closing it returns to the opener`, async () => {
      const page = await t.load(html, POPUP);
      const popup = await t.web.click(refOf(page, 'Go'), options);
      assert.deepEqual(
        [namesOf(popup), popup.events],
        [['Close', 'Loaded'], ['A new tab opened, and is now the current one.']],
      );
      const back = await t.web.click(refOf(popup, 'Close'));
      assert.deepEqual([back.url, refOf(back, 'Go')], [page.url, refOf(page, 'Go')]);
      assert.match(back.events.join(), /tab closed/);
    });
  }

  test('the work that a closing window leaves to its opener is waited for', async () => {
    const page = await t.load(
      `<button onclick="window.open('/allow')">Go</button><script>onmessage = () => fetch('/say?wait=150').then(() => add('Signed in'))</script>`,
      { '/allow': '<button onclick="opener.postMessage(1); window.close()">Allow</button>' },
    );
    const popup = await t.web.click(refOf(page, 'Go'));
    assert.deepEqual(namesOf(await t.web.click(refOf(popup, 'Allow'))), ['Go', 'Signed in']);
  });

  test('one that somebody else opens never takes over', async () => {
    const page = await t.load(`<button onclick="fetch('/say?wait=600')">Go</button>`, POPUP);
    const other = browser(t.options);
    const [after] = await Promise.all([t.web.click(refOf(page, 'Go')), other.open(`${t.site.origin}/popup`)]);
    assert.equal(after.url, page.url);
    await other.close();
  });

  test('open, tabs, selectTab and closeTab, with refs that stay with their tab', async () => {
    const first = await t.load(
      '<title>First</title><button onclick="requestAnimationFrame(() => add(document.visibilityState))">Go</button>',
      { '/second': '<title>Second</title><button>Other</button>' },
    );
    await t.web.open(`${t.site.origin}/second`);
    await failure(t.web.click(refOf(first, 'Go')), 'STALE_REF');
    const tabs = (await t.web.tabs()).filter(({ title }) => /First|Second/.test(title));
    assert.deepEqual(
      tabs.map(({ title, active }) => [title, active]),
      [
        ['First', false],
        ['Second', true],
      ],
    );
    await t.web.selectTab(tabs[0].id);
    assert.ok(namesOf(await t.web.click(refOf(first, 'Go'))).includes('visible'));
    assert.equal((await t.web.closeTab(tabs[1].id)).title, 'First');
    await failure(t.web.selectTab(tabs[1].id), 'TAB_CLOSED');
    assert.equal((await t.web.closeTab()).url, 'about:blank');
  });
});

describe('downloads', () => {
  const file = (name, body) => (_, response) =>
    response.writeHead(200, { 'content-disposition': `attachment; filename="${name}"` }).end(body);
  const saved = () => readdirSync(join(t.options.outputDir, 'downloads')).sort();

  test('are saved under safe, unique names, however they start', async () => {
    const pages = { '/report': file('../report.csv', 'a,b') };
    const starts = [
      '<a href=/report>Go</a>',
      '<a href="/report?wait=200" download>Go</a>',
      '<a href=/report target=_blank>Go</a>',
      `<a download=made.txt onclick="href = window.URL.createObjectURL(new Blob(['a,b']))" href=#>Go</a>`,
    ];
    for (const html of starts) {
      const page = await click(html, pages);
      assert.equal(
        readFileSync(JSON.parse(/was saved as (".*")/.exec(page.events?.join('\n'))?.[1] ?? assert.fail(html)), 'utf8'),
        'a,b',
      );
      assert.deepEqual(namesOf(page), ['Go']);
    }
    assert.match((await t.web.navigate(`${t.site.origin}/report`)).events.join(), /was saved as/);
    assert.equal(saved().length, 5);
  });

  test('stop at the size limit', async () => {
    const before = saved();
    assert.match(
      (await click('<a href=/big>Go</a>', { '/big': file('big.bin', Buffer.alloc(300_000)) })).events.join(),
      /larger than the limit/,
    );
    await eventually(() => saved().length === before.length);
  });

  test('can be denied', async () => {
    const options = isolated(t.site, { downloads: 'deny' });
    const web = browser(options);
    assert.match((await web.navigate(`${t.site.origin}/report`)).events.join(), /downloads are denied/);
    await web.close();
    assert.deepEqual(readdirSync(options.outputDir), ['audit.log']);
  });
});

describe('upload', () => {
  const INPUT =
    'type=file onchange="Promise.all([...files].map(async (file) => file.name + await file.text())).then(saw)"';

  test('to an input, hidden behind its label or not', async () => {
    const page = await t.load(`<input aria-label=Many multiple ${INPUT}><label>One<input hidden ${INPUT}></label>`);
    await t.web.upload(refOf(page, 'Many'), [join(allowed, 'a.txt'), join(allowed, 'b.txt')]);
    await t.web.upload(refOf(page, 'One'), join(allowed, 'b.txt'));
    assert.deepEqual(t.site.seen, ['a.txtcontents,b.txtcontents', 'b.txtcontents']);
    await failure(t.web.upload(refOf(page, 'One'), [join(allowed, 'a.txt'), join(allowed, 'b.txt')]), 'INVALID_VALUE');
  });

  test('through the chooser that a button opens, clicking it only once', async () => {
    const html = `<button onclick="saw('click'); pick.click()">Go</button><input id=pick hidden ${INPUT}>`;
    assert.equal((await t.web.upload(refOf(await t.load(html), 'Go'), join(allowed, 'a.txt'))).events, undefined);
    assert.deepEqual(t.site.seen, ['click', 'a.txtcontents']);
    const page = await click(html);
    assert.match(page.events.join(), /file chooser opened/);
    await t.web.upload(refOf(page, 'Go'), join(allowed, 'a.txt'));
    assert.deepEqual(t.site.seen, ['click', 'a.txtcontents']);
  });

  test('takes only real files that uploadFiles lists', async () => {
    symlinkSync(join(folder, 'private.txt'), join(allowed, 'link.txt'));
    const page = await t.load(`<input aria-label=File ${INPUT}>`);
    for (const path of [
      join(folder, 'private.txt'),
      `${allowed}/../private.txt`,
      join(allowed, 'link.txt'),
      allowed,
      'a.txt',
    ])
      await failure(t.web.upload(refOf(page, 'File'), path), 'UPLOAD_REFUSED');
    assert.deepEqual(t.site.seen, []);
  });
});
