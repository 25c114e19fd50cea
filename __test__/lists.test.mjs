// `select` on native lists, and on the many ways in which pages draw their own.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, setUp } from './support/harness.mjs';

const t = setUp();
const IT = { selector: '#it' };
const read = async (expression) => JSON.parse(await t.web.evaluate(expression));

describe('a native list', () => {
  const list = (options) => t.load(`<select id=it onchange=saw(value)><option>-${options}</select>`);

  test('takes a label without its invisible characters, or a unique start', async () => {
    await list('<option value=a>&lrm;Ber&shy;lin&nbsp;Mitte<option value=b>Paris, France<option>Room 40<option>Parma');
    for (const label of ['Berlin Mitte', 'paris']) await t.web.select(IT, label);
    await failure(t.web.select(IT, 'Par'), 'AMBIGUOUS');
    await failure(t.web.select(IT, 'Room 4'), 'INVALID_VALUE');
    assert.deepEqual(t.site.seen, ['a', 'b']);
  });

  test('tells twins apart by group or value, unless they are one choice', async () => {
    await list(`<option value=us>USA<optgroup label=Maine><option value=me>Portland<option value=us>USA
      <optgroup label=Oregon><option value=or>Portland`);
    assert.match(
      (await failure(t.web.select(IT, 'Portland'), 'AMBIGUOUS')).message,
      /in "Maine" \(value "me"\).*"Oregon"/,
    );
    for (const label of ['Portland (Oregon)', 'Maine > Portland', 'USA']) await t.web.select(IT, label);
    assert.deepEqual(t.site.seen, ['or', 'me', 'us']);
  });

  test('waits for an option that comes late', async () => {
    await list('');
    await t.web.evaluate('void setTimeout(() => it.add(new Option("Kiwi")), 200)');
    await t.web.select(IT, 'Kiwi');
    assert.deepEqual(t.site.seen, ['Kiwi']);
  });
});

describe('a drawn list', () => {
  const OPENS = 'aria-expanded=false onmousedown="show(popup.hidden)"';
  const drawn = (opener, options, script = '') =>
    t.load(`${opener}<div id=popup hidden onclick="saw(event.target.textContent); show(false)">${options}</div>
      <script>const show = (on) => { it.ariaExpanded = on; popup.hidden = !on };
      onkeydown = ({ key }) => { if (key === 'Escape') show(false) }; ${script}</script>`);
  const BUTTON = `<button id=it role=combobox ${OPENS}>Fruit</button>`;

  const kinds = {
    'whose real options have no role': [
      `<input id=it role=combobox readonly aria-controls=spoken ${OPENS}>`,
      '<div id=spoken role=listbox style="height:0;overflow:hidden"><p role=option>Kiwi</div><p style=cursor:pointer>Fig<p style=cursor:pointer>Kiwi',
    ],
    'under its own value': [
      `<div style="position:relative;width:99px" onmousedown=show(true)><b style="position:absolute;inset:0">Fig</b><div id=it role=combobox style="width:5px;height:20px"></div></div>`,
      '<p role=option>Fig<p role=option>Kiwi',
    ],
    'of links, tied to nothing': [
      `<a href=#no>Kiwi</a><button id=it ${OPENS}>Fruit</button>`,
      '<li><a href=#a>Fig</a><li><a href=#b>Kiwi</a>',
    ],
  };
  for (const [kind, [opener, options]] of Object.entries(kinds)) {
    test(kind, async () => {
      await drawn(opener, options);
      await t.web.select(IT, 'Kiwi');
      assert.deepEqual(t.site.seen, ['Kiwi']);
    });
  }

  test('is closed again when the option is missing or has a twin', async () => {
    const group = (name) => `<div role=group aria-label=${name}><p role=option>Lime</div>`;
    await drawn(BUTTON, group('Fruit') + group('Colour'));
    assert.match((await failure(t.web.select(IT, 'Plum'), 'INVALID_VALUE')).message, /shows "Lime"/);
    assert.match((await failure(t.web.select(IT, 'Lime'), 'AMBIGUOUS')).message, /in "Fruit".*in "Colour"/);
    assert.deepEqual([await read('popup.hidden'), t.site.seen], [true, []]);
  });

  test('that only a click beside it closes is closed too', async () => {
    await drawn(
      BUTTON,
      '<p role=option>Fig',
      'onkeydown = null; it.onmousedown = () => show(true); onclick = ({ target }) => target === it || show(false)',
    );
    await failure(t.web.select(IT, 'Plum'), 'INVALID_VALUE');
    assert.equal(await read('popup.hidden'), true);
  });

  test('is searched, and gets its text back if that finds nothing', async () => {
    await drawn(
      `<input id=it role=combobox value=Old aria-controls=popup ${OPENS}>`,
      '',
      `it.oninput = () => setTimeout(() => { popup.innerHTML = it.value === 'Acme' ? '<p role=option>Acme Ltd' : '' }, 100)`,
    );
    await failure(t.web.select(IT, 'Nobody'), 'INVALID_VALUE');
    assert.equal(await read('it.value'), 'Old');
    await t.web.select(IT, 'Acme');
    assert.deepEqual(t.site.seen, ['Acme Ltd']);
  });

  test('that takes several keeps those it has, and is closed afterwards', async () => {
    await drawn(
      BUTTON,
      '<div role=listbox aria-multiselectable=true><p role=option aria-selected=true>Fig<p role=option>Kiwi</div>',
      'popup.onclick = ({ target }) => { target.ariaSelected = true; saw(target.textContent) }',
    );
    await t.web.select(IT, ['Fig', 'Kiwi']);
    assert.deepEqual([await read('popup.hidden'), t.site.seen], [true, ['Kiwi']]);
  });

  const movers = {
    'the browser': ['auto', 'it.onscroll = () => draw(it.scrollTop, 0)'],
    'the wheel alone': [
      'hidden',
      'let top = 0; it.onwheel = ({ deltaY }) => { top = Math.max(0, Math.min(1600, top + deltaY)); draw(top, top); return false }',
    ],
  };
  for (const [mover, [overflow, script]] of Object.entries(movers)) {
    test(`that draws only the rows in view, moved by ${mover}`, async () => {
      await t.load(`<div id=it role=listbox style="height:200px;overflow:${overflow}" onclick="saw(event.target.textContent)">
        <div id=rows style="position:relative;height:${overflow === 'auto' ? 1800 : 200}px"></div></div><script>{
        const draw = (from, shift) => { rows.innerHTML = Array.from({ length: 8 }, (_, at) => Math.floor(from / 30) + at).filter((row) => row < 60)
          .map((row) => '<div role=option style="position:absolute;height:30px;top:' + (row * 30 - shift) + 'px">Item ' + row + ' left</div>').join('') };
        draw(0, 0); ${script} }</script>`);
      for (const label of ['Item 59 left', 'Item 4']) await t.web.select(IT, label);
      assert.deepEqual(t.site.seen, ['Item 59 left', 'Item 4 left']);
    });
  }
});

test('a choice that the page puts back is told', async () => {
  await t.load(
    `<select id=it onchange="if (value === 'Gold') value = 'Free'"><option>Free<option>Plus<option>Gold</select>`,
  );
  assert.equal((await t.web.select(IT, ['Plus'])).events, undefined);
  assert.match(String((await t.web.select(IT, ['Gold'])).events), /now holds "Free", not what it was given/);
});
