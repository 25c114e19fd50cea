import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { renderChanges } from '@intentic/browser/page';
import { browserTools } from '@intentic/browser/tools';
import { failure, namesOf, setUp } from './support/harness.mjs';

const t = setUp({ policy: { blockHosts: ['blocked.localhost'] }, maxDownloadBytes: 100_000 });

const currentId = async () => (await t.web.tabs()).find(({ active }) => active).id;
let served = 0;

/** A `Browser` bound to a new tab that shows `html`. */
async function opened(html, options) {
  const path = `/tab${++served}`;
  t.site.pages.set(path, html);
  const { tab: id } = await t.web.open(t.site.origin + path, options);
  return Object.assign(t.web.tab(id), { id });
}

describe('tabs side by side', () => {
  test('each call acts in its own tab, and hears only its own notices', async () => {
    const names = ['Ann', 'Bob', 'Cy'];
    const tabs = await Promise.all(
      names.map((name) => opened(`<input id=f><button onclick="alert('${name}'); add(f.value)">Go</button>`)),
    );
    const current = await currentId();
    const steps = (text) => [
      { action: 'click', target: { selector: '#f' } },
      { action: 'type', text },
      { action: 'click', target: { name: 'Go' } },
    ];
    const pages = await Promise.all(tabs.map((tab, index) => tab.run(steps(names[index]))));
    assert.deepEqual(
      pages.map((page) => [page.tab, namesOf(page).at(-1), page.events]),
      names.map((name, index) => [tabs[index].id, name, [`An alert said "${name}", and was accepted.`]]),
    );
    assert.equal(await currentId(), current);
    assert.deepEqual((await t.web.snapshot({ tab: tabs[0].id })).events, pages[0].events);
    assert.equal((await tabs[0].screenshot()).png.toString('latin1', 1, 4), 'PNG');
  });

  test('a batch that is stuck in one tab holds up no other', async () => {
    const [slow, quick] = [await opened('<p>Slow'), await opened('<button onclick="add(`Done`)">Go</button>')];
    const stuck = new AbortController();
    const batch = slow.run([{ action: 'waitFor', text: 'Never' }, { action: 'back' }], { signal: stuck.signal });
    assert.deepEqual(namesOf(await quick.click({ name: 'Go' })), ['Go', 'Done']);
    assert.equal(namesOf(await t.web.click({ name: 'Go' })).length, 3);
    await failure(slow.press('a', { timeoutMs: 100 }), 'TIMEOUT');
    stuck.abort();
    await failure(batch, 'ABORTED');
  });

  test('a tab that a bound call opens stays in the background, and its id is told', async () => {
    t.site.pages.set('/popup', '<title>Popup</title>');
    const tab = await opened('<a href=/popup target=_blank>Blank</a> <a href=/popup>Plain</a>');
    for (const [name, button] of [['Blank'], ['Plain', 'middle']]) {
      const page = await tab.click({ name }, { button });
      assert.deepEqual([page.tab, await currentId()], [tab.id, tab.id]);
      const popup = t.web.tab(/Its id is (t\d+)/.exec(page.events)[1]);
      assert.equal((await popup.waitFor({ url: '/popup' })).title, 'Popup');
    }
  });

  test('once its tab is closed, a bound call fails rather than act in another', async () => {
    await opened('<button onclick=saw(1)>Go</button>');
    const tab = await opened('<button>Go</button>');
    t.site.seen.length = 0;
    await failure(tab.run([{ action: 'closeTab' }, { action: 'click', target: { name: 'Go' } }]), 'TAB_CLOSED');
    await failure(tab.navigate(t.site.origin), 'TAB_CLOSED');
    assert.deepEqual(t.site.seen, []);
  });

  test('the tools keep what they have shown of each tab', async () => {
    const html = `<button onclick="add('New')">More</button>${'<p><a href=#>Filler</a></p>'.repeat(5)}`;
    const [one, two] = [await opened(html), await opened(html)];
    const act = browserTools(t.web).find(({ name }) => name === 'browser_act');
    for (const { id } of [one, two]) assert.match(await act.run({ steps: [{ action: 'find' }], tab: id }), /Filler/);
    const answer = await act.run({ steps: [{ name: 'More' }], tab: one.id });
    assert.match(answer, new RegExp(`^Tab: ${one.id}\\n[^]*"New"`));
    assert.doesNotMatch(answer, /Filler/);
  });
});

describe('a link that is opened with the middle button or a modifier', () => {
  const LATE = `<script>fetch('/say?wait=150').then(() => add('Loaded'))</script>`;
  const modifier = process.platform === 'darwin' ? 'meta' : 'ctrl';

  test('is set up before its first script runs, even after a redirect', async () => {
    for (const options of [{ button: 'middle' }, { modifiers: [modifier] }]) {
      await t.load('<a href="/go?to=/late#part">Go</a>', { '/late': LATE });
      assert.deepEqual(namesOf(await t.web.click({ name: 'Go' }, options)), ['Loaded']);
      await t.web.closeTab();
    }
  });

  test('holds back nothing when the click opens no tab', async () => {
    await t.load(`<button onclick="location = '/late'">Go</button>`, { '/late': LATE });
    assert.deepEqual(namesOf(await t.web.click({ name: 'Go' }, { modifiers: ['shift'] })), ['Loaded']);
  });
});

describe('a cookie jar', () => {
  const SHOW = '<script>add(`${document.cookie}/${localStorage.user}`)</script>';
  const signIn = (user) => `<script>document.cookie = 'user=${user}'; localStorage.user = '${user}'</script>`;
  const userIn = async (options) => namesOf(await (await opened(SHOW, options)).snapshot())[0];

  test('is shared by its own tabs only', async () => {
    await opened(signIn('ann'));
    await opened(signIn('bob'), { isolated: 'bob' });
    assert.deepEqual(
      [await userIn({ isolated: 'bob' }), await userIn({ isolated: 'cy' }), await userIn()],
      ['user=bob/bob', '/undefined', 'user=ann/ann'],
    );
  });

  test('is under the policy and the rules for downloads', async () => {
    const attachment = { 'content-disposition': 'attachment; filename=note.txt' };
    t.site.pages.set('/small', (_, response) => response.writeHead(200, attachment).end('hello'));
    t.site.pages.set('/large', (_, response) => response.writeHead(200, attachment).write('x'.repeat(500_000)));
    const blocked = `ws://blocked.localhost:${t.site.port}/`;
    const tab = await opened(
      `<a href=/small>Small</a> <a href=/large>Large</a><button onclick="new WebSocket('${blocked}').onerror = () => add('Cut')">Call</button>`,
      { isolated: 'bob' },
    );
    const [, path] = /saved as "(.*)"/.exec((await tab.click({ name: 'Small' })).events);
    assert.ok(path.startsWith(t.options.outputDir));
    assert.equal(readFileSync(path, 'utf8'), 'hello');
    assert.match((await tab.click({ name: 'Large' })).events.join(), /larger than the limit/);
    await tab.run([
      { action: 'click', target: { name: 'Call' } },
      { action: 'waitFor', text: 'Cut' },
    ]);
    assert.doesNotMatch(t.site.requests.join(), /blocked/);
  });
});

describe('a dialog', () => {
  const ASK = '<button onclick="add(`Said ${confirm(`Sure?`)}`)">Ask</button>';
  const answers = {
    'Enter': [() => t.web.press('Return'), true],
    'Escape': [() => t.web.press('esc'), false],
    'the ref of OK': [(page) => t.web.click(page.elements[0].ref), true],
    'the name of Cancel': [() => t.web.click({ name: 'Cancel' }), false],
  };
  for (const [by, [answer, said]] of Object.entries(answers)) {
    test(`is answered by ${by}`, async () => {
      const before = await t.load(ASK);
      const page = await t.web.click({ name: 'Ask' });
      assert.deepEqual(namesOf(page), ['OK', 'Cancel']);
      assert.match(renderChanges(before, page), /\[e\d+\] button "OK"/);
      assert.doesNotMatch(renderChanges(before, page), /Removed/);
      assert.deepEqual(namesOf(await answer(page)), ['Ask', `Said ${said}`]);
    });
  }

  test("is not answered by an earlier dialog's button, or by Enter with a modifier", async () => {
    await t.load(ASK);
    const [ok] = (await t.web.click({ name: 'Ask' })).elements;
    await t.web.press('Escape');
    await t.web.click({ name: 'Ask' });
    await failure(t.web.click(ok.ref), 'DIALOG_OPEN');
    assert.doesNotMatch((await failure(t.web.press('ctrl+Enter'), 'DIALOG_OPEN')).hint, /answerDialog/);
    await t.web.press('Escape');
    await failure(t.web.click(ok.ref), 'STALE_REF');
  });
});

test('a tab that is worked in from the background goes on being drawn', async () => {
  const { tab } = await t.load(`<button onclick="count(0)">Count</button><p id=out></p><script>
    const count = (n) => n < 30 ? requestAnimationFrame(() => { out.textContent += 'x'; count(n + 1) }) : add('Counted')</script>`);
  await t.web.open(`${t.site.origin}/say`);
  assert.deepEqual(namesOf(await t.web.tab(tab).click({ name: 'Count' })), ['Count', 'Counted']);
  await t.web.closeTab();
});
