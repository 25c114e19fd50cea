import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { browser } from '@intentic/browser';
import { eventually, failure, refOf, setUp } from './support/harness.mjs';

const t = setUp({ settleMs: 60_000 });

async function abortedOnceSeen(start) {
  const stop = new AbortController();
  const call = failure(start({ signal: stop.signal }), 'ABORTED');
  await eventually(() => t.site.seen.length > 0);
  stop.abort();
  return call;
}

test('a signal that has already fired stops the call before any effect', async () => {
  const page = await t.load('<button onclick="saw(1)">Go</button>');
  assert.equal(
    (await failure(t.web.click(refOf(page, 'Go'), { signal: AbortSignal.abort() }), 'ABORTED')).effectMayHaveCommitted,
    false,
  );
  await t.web.settleAfterAction();
  assert.deepEqual(t.site.seen, []);
});

test('aborting after the click says that it may have committed, and never repeats it', async () => {
  const page = await t.load(`<button onclick="saw(1); fetch('/hang')">Go</button>`);
  assert.equal(
    (await abortedOnceSeen((options) => t.web.click(refOf(page, 'Go'), options))).effectMayHaveCommitted,
    true,
  );
  await t.web.press('Shift');
  assert.deepEqual(t.site.seen, ['1']);
});

test('aborting typing stops it, with every key released', async () => {
  const page = await t.load(
    '<input aria-label=Field onkeydown="held++; value || saw(1)" onkeyup="held--"><script>var held = 0</script>',
  );
  await t.web.click(refOf(page, 'Field'));
  await abortedOnceSeen((options) => t.web.type('x'.repeat(5000), options));
  await t.web.press('End');
  assert.equal(await t.web.evaluate('[held, document.activeElement.value.length < 5000]'), '[0,true]');
});

test('aborting a drag releases the button', async () => {
  await t.load(
    `<p id=a onpointerdown="saw('down')">A<p id=b>B</p><script>onpointerup = () => saw('up'); onpointermove = ({ buttons }) => { for (const until = Date.now() + 150; buttons && Date.now() < until;); }</script>`,
  );
  await abortedOnceSeen((options) => t.web.drag({ selector: '#a' }, { selector: '#b' }, options));
  await eventually(() => t.site.seen.includes('up'));
});

test('a call leaves no listener on its signal', async () => {
  const { signal } = new AbortController();
  await t.web.snapshot({ signal, limit: 1 });
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
});

test("the browser's own signal stops calls under way and later ones, but not close", async () => {
  const stop = new AbortController();
  const web = browser({ ...t.options, signal: stop.signal });
  await web.open();
  const waiting = failure(web.waitFor({ text: 'never' }), 'ABORTED');
  stop.abort();
  await Promise.all([waiting, failure(web.snapshot(), 'ABORTED')]);
  await web.close();
});

test('pause holds actions until resume, and lets reading go on', async () => {
  const page = await t.load('<button onclick="saw(1)">Go</button>');
  t.web.pause();
  const held = t.web.click(refOf(page, 'Go'));
  assert.match((await failure(t.web.reload({ timeoutMs: 200 }), 'TIMEOUT')).message, /hand it back/);
  assert.equal(await t.web.text(), 'Go');
  await sleep(100);
  assert.deepEqual(t.site.seen, []);
  t.web.resume();
  await held;
  assert.deepEqual(t.site.seen, ['1']);
});
