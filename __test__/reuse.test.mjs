// A look reuses what earlier ones found. Whatever has changed since, it must read as a first look would.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { renderPage } from '@intentic/browser';
import { eventually, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const textOf = (page) => renderPage({ ...page, url: '', messages: [] }).replace(/\[e\d+\] /g, '');

const row = (_, at) =>
  `<tr id=row${at}><td><a href=#${at}>Order ${at}</a><td><td>${at * 7} <b>EUR</b><td><button>Refund ${at}</button>`;
const orders = (count, style = '') =>
  `<style>body {min-height:100vh} ${style}</style><input id=field aria-label=Filter placeholder=" "><table>${Array.from({ length: count }, row).join('')}</table>`;
const TYPED = 'body:has(#field:not(:placeholder-shown))';
const type = 'field.value = "x"';

async function lookOften() {
  for (let looks = 0; looks < 4; looks++) await t.web.snapshot();
}

describe('after several looks, the next one sees', () => {
  for (const [what, html, change] of [
    ['a new text', orders(4), 'row2.cells[2].firstChild.data = "99 "'],
    ['a new control', orders(4), 'row2.cells[1].innerHTML = "<button>Undo</button>"'],
    ['a new handler', orders(4), 'row2.cells[2].lastChild.onclick = () => {}'],
    ['a control that a style alone hides', orders(4, `${TYPED} #row1 button {visibility:hidden}`), type],
    ['a word that a style alone hides', orders(4, `${TYPED} #row1 b {opacity:0}`), type],
    ['a word that a style alone reveals', orders(4, `b {visibility:hidden} ${TYPED} b {visibility:visible}`), type],
    ['a control that a style alone reveals', orders(4, `button {display:none} ${TYPED} button {display:inline}`), type],
    ['a control that a style alone switches off', orders(4, `${TYPED} #row1 button {pointer-events:none}`), type],
    [
      'a control that a style alone moves away',
      orders(4, `button {position:absolute} ${TYPED} button {left:-999px}`),
      type,
    ],
    [
      'an animation that hides a word',
      orders(4),
      'row1.querySelector("b").animate({ visibility: ["hidden", "hidden"] }, 99999)',
    ],
    ['where the page has been scrolled to', orders(400), 'row200.scrollIntoView()'],
    [
      'where a pane has been scrolled to',
      `<div style="height:300px;overflow:auto">${orders(400)}</div>`,
      'row200.scrollIntoView()',
    ],
    [
      'a control that a change beside its row shrinks away',
      orders(2, 'tr:only-child button {transform:scale(0)} table {table-layout:fixed;width:600px}'),
      'row1.remove()',
    ],
    [
      'a checkbox once, though its label is in a box that clips',
      `${orders(1)}<div style="display:flex"><div><input type=checkbox id=milk></div><div style="overflow:hidden"><label for=milk>Milk</label></div></div>`,
      'milk.checked = true',
    ],
    [
      'an icon that has become all that its cell says',
      `${orders(1)}<div style="display:flex;height:30px"><svg aria-label=Failed width=16 height=16></svg><span id=left>3 left</span><span hidden></span></div>`,
      'left.firstChild.data = ""',
    ],
    [
      'a line break at the end of a block',
      `${orders(1)}<p>Intro<br></p><p style="width:90px"><a href=#>Link</a> ${'and more words '.repeat(4)}</p>`,
      type,
    ],
    ['a modal in front', `${orders(4)}<dialog id=ask>Sure? <button>Yes</button></dialog>`, 'ask.showModal()'],
    [
      'the page behind a modal that has closed',
      `${orders(4)}<div><dialog id=ask>Sure? <button>Yes</button></dialog></div><script>ask.showModal()</script>`,
      'ask.close()',
    ],
  ]) {
    test(what, async () => {
      const unchanged = textOf(await t.load(html));
      await lookOften();
      assert.equal(textOf(await t.web.snapshot()), unchanged);
      await t.web.evaluate(`void (${change})`);
      const changed = textOf(await t.web.snapshot());
      assert.notEqual(changed, unchanged);
      assert.equal(changed, textOf(await t.load(`${html}<script>${change}</script>`)));
    });
  }
});

test('an empty cell keeps its column, however often the table is read', async () => {
  await t.load('<table><tr><th>Name<th>Note<th>Sum<tr><td>Ada<td><td>7<tr><td>Bob<td>late<td>9</table>');
  await lookOften();
  assert.deepEqual((await t.web.rows()).rows[0].cells, ['Ada', '', '7']);
});

test('a message is still news, though the page was looked at while the action went on', async () => {
  let held;
  const page = await t.load(
    `<button onclick="note.textContent = 'Saved'; fetch('/held')">Save</button><p id=note>Draft</p><div style="height:500px"></div>`,
    { '/held': (_, response) => (held = response) },
  );
  const clicked = t.web.click(refOf(page, 'Save'));
  await eventually(() => held);
  await lookOften();
  held.end();
  assert.deepEqual((await clicked).messages, ['Saved']);
});
