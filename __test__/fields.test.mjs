// Fields that do not simply keep what they are given: sliders, masks, boxes for a code, editors.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, setUp } from './support/harness.mjs';

const t = setUp();
const IT = { selector: '#it' };
const read = async (expression) => JSON.parse(await t.web.evaluate(expression));

describe('a slider is heard by an app that listens', () => {
  const apps = {
    'for keys, with a value of its own': `<div style=height:20px><input id=it type=range min=1 max=12 value=1 style=opacity:0
      oninput="value = got" onkeydown="value = got += { ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? 0; return false"></div>`,
    'for the release': '<input id=it type=range min=1 max=12 value=1 onmouseup="got = +value">',
    'for input, and forbids keys':
      '<input id=it type=range max=12 value=1 oninput="got = +value" onkeydown="return false">',
  };
  for (const [how, html] of Object.entries(apps)) {
    test(how, async () => {
      await t.load(`${html}<script>got = 1</script>`);
      for (const amount of [7, 12, 2])
        assert.deepEqual([(await t.web.fill(IT, String(amount))).events, await read('got')], [undefined, amount]);
    });
  }
});

describe('a field that keeps something else', () => {
  const form = (attributes) => `<form onsubmit="saw(it.value); return false"><input id=it ${attributes}></form>`;

  test('is not sent', async () => {
    await t.load(form('type=number onchange="value = Math.max(10, Math.min(50, value))"'));
    assert.match((await failure(t.web.fill(IT, '500', true), 'INVALID_VALUE')).message, /holds "50".*not pressed/);
    await failure(t.web.fill(IT, '1', true), 'INVALID_VALUE');
    assert.deepEqual(t.site.seen, []);
    await t.load(form('role=spinbutton aria-valuemax=10 onkeydown="if (event.keyCode === 13) value = 10"'));
    assert.match((await failure(t.web.fill(IT, '50', true), 'INVALID_VALUE')).message, /outside the range/);
    assert.deepEqual(t.site.seen, []);
  });

  test('is sent if that is only another format', async () => {
    await t.load(form('onchange="value = (+value).toFixed(2)"'));
    assert.match((await t.web.fill(IT, '5', true)).events.join(), /holds "5.00"/);
    assert.deepEqual(t.site.seen, ['5.00']);
  });

  test('tells of dropped line breaks', async () => {
    await t.load(form(''));
    assert.match((await t.web.fill(IT, 'one\ntwo')).events.join(), /holds "one two"/);
  });

  const redrawn = (kept) => `<p oninput="this.innerHTML = '<input id=it value=' + ${kept} + '>'"><input id=it></p>`;

  test('tells of it after a redraw', async () => {
    await t.load(redrawn('it.value.slice(0, 3)'));
    assert.match((await t.web.fill(IT, 'abcdefgh')).events.join(), /holds "abc"/);
  });

  test('typing follows a redrawn field, and says when it has gone', async () => {
    await t.load(redrawn('it.value'));
    await t.web.click(IT);
    assert.deepEqual([(await t.web.type('abcdefgh')).events, await read('it.value')], [undefined, 'abcdefgh']);
    await t.load('<input id=it oninput=this.remove()><script>onkeydown = ({ key }) => saw(key)</script>');
    await t.web.click(IT);
    assert.match((await t.web.type('abc')).events.join(), /stopped early/);
    assert.deepEqual(t.site.seen, ['a']);
  });

  for (const submit of [false, true]) {
    test(`a mask that hears only key presses gets them${submit ? ', and is then sent' : ''}`, async () => {
      await t.load(`${form('')}<script>let digits = ''; it.oninput = () => { it.value = digits };
        it.onkeypress = ({ key }) => { if (key !== 'Enter') it.value = digits += key; return key === 'Enter' }</script>`);
      assert.equal((await t.web.fill(IT, '5550142', submit)).events, undefined);
      assert.deepEqual([await read('it.value'), t.site.seen], ['5550142', submit ? ['5550142'] : []]);
    });
  }

  test('a field that reads and clears its text gets it once', async () => {
    await t.load(`<input id=it oninput="saw(value); setTimeout(add, 30, value); value = ''">`);
    await t.web.fill(IT, '590123');
    assert.deepEqual(t.site.seen, ['590123']);
  });
});

describe('boxes for a code', () => {
  const row = (attributes, onInput) =>
    `<p id=row><input id=it style=width:30px>${`<input style=width:30px ${attributes}>`.repeat(3)}</p>
    <script>row.oninput = ({ target: box }) => { const next = box.nextElementSibling; ${onInput} }</script>`;
  const values = () => read('[...row.children].map((box) => box.value)');

  test('that only move the focus on, or unlock late', async () => {
    for (const html of [
      row('', 'box.value = box.value.at(-1); next?.focus()'),
      row('disabled', 'if (next) next.disabled = false'),
      row('', 'setTimeout(() => next?.focus(), 5)'),
      row('disabled maxlength=1', 'setTimeout(() => next && (next.disabled = false), 40)').replace(
        'id=it',
        'id=it maxlength=1',
      ),
    ]) {
      await t.load(html);
      assert.equal((await t.web.fill(IT, '4815')).events, undefined);
      assert.deepEqual(await values(), ['4', '8', '1', '5']);
    }
  });

  test('are not any row of narrow fields', async () => {
    await t.load(row('', ''));
    assert.equal((await t.web.fill(IT, '1200')).elements[0].value, '1200');
    assert.deepEqual(await values(), ['1200', '', '', '']);
  });
});

describe('editors', () => {
  const CODE = 'if (a) {\n  b();\n}';
  /** Like real ones, it keeps its own selection and indents what is typed. */
  const editor = (field, hearTyping) => `<div id=editor style="position:relative;height:99px">${field}
    <pre id=view style=cursor:text onmousedown="it.focus(); return false">old</pre></div><script>let all;
    const insert = (text) => { if (!window.locked) view.textContent = (all ? '' : view.textContent) + text; all = false };
    const typed = (text) => insert(text.replaceAll('\\n', '\\n    '));
    it.onkeydown = (event) => { if ((event.ctrlKey || event.metaKey) && event.key === 'a') return !(all = true) };
    it.onpaste = (event) => { insert(event.clipboardData.getData('text')); return false }; ${hearTyping}</script>`;
  const kinds = {
    'a hidden textarea': editor(
      '<textarea id=it style="position:absolute;width:1px;height:1px;padding:0;border:0"></textarea>',
      'it.oninput = () => { typed(it.value); it.value = "" }',
    ),
    'an EditContext': editor(
      '<div id=it role=textbox tabindex=0 style="position:absolute;width:0;height:19px"></div>',
      '(it.editContext = new EditContext()).ontextupdate = ({ text }) => typed(text)',
    ),
  };
  for (const [kind, html] of Object.entries(kinds)) {
    test(`behind ${kind}: fill replaces exactly, and paste adds exactly`, async () => {
      const { ref } = (await t.load(html)).elements.find(({ role }) => role === 'textbox');
      assert.equal((await t.web.fill(ref, CODE)).events, undefined);
      await t.web.paste(`\r\n${CODE}`);
      assert.equal(await read('view.textContent'), `${CODE}\n${CODE}`);
      await t.web.evaluate('locked = true');
      assert.match((await t.web.fill({ selector: '#editor' }, 'other')).events.join(), /holds "if/);
    });
  }

  test('paste goes to the frame that has the focus, hides a password, and needs a field', async () => {
    await t.load('<iframe src=$OTHER/in></iframe>', { '/in': '<input id=it type=password oninput="add(value)">' });
    await failure(t.web.paste('lost'), 'WRONG_ELEMENT');
    await t.web.click(IT);
    assert.equal((await t.web.paste('Tr0ub4dor&3x')).elements.at(-1).name, '[redacted]');
  });

  const many = '<a>,  "b" &amp;\n'.repeat(8000) + 'end';
  for (const [html, content] of [
    ['<textarea id=it>old</textarea>', 'it.value'],
    ['<div id=it contenteditable>old</div>', 'it.innerText.replaceAll("\\xa0", " ")'],
    ['<div id=it contenteditable=plaintext-only style=white-space:pre-wrap>old</div>', 'it.innerText'],
  ]) {
    test(`thousands of lines are one edit in ${html}`, async () => {
      await t.load(`${html}<script>edits = 0; oninput = () => edits++</script>`);
      assert.equal((await t.web.fill(IT, many)).events, undefined);
      assert.deepEqual(await read(`[${content} === ${JSON.stringify(many)}, edits]`), [true, 1]);
    });
  }
});

test('keys say where they are on the keyboard', async () => {
  await t.load(
    '<script>keys = []; onkeydown = (e) => { keys.push([e.key, e.code, e.location, e.shiftKey].join()) }</script>',
  );
  for (const combo of ['NumpadSubtract', 'ShiftRight', 'MediaPlayPause']) await t.web.press(combo);
  assert.deepEqual(await read('keys'), [
    '-,NumpadSubtract,3,false',
    'Shift,ShiftRight,2,true',
    'MediaPlayPause,MediaPlayPause,0,false',
  ]);
});
