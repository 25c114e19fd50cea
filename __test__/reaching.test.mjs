// Controls that a person can reach, though a plain look at their box says otherwise.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { namesOf, setUp } from './support/harness.mjs';

const t = setUp();
const HIT = 'onclick="saw(`hit`)"';

describe('what the page draws in place of a control', () => {
  const field = (name) =>
    `<div style="position:absolute;width:3px;height:0;overflow:hidden"><textarea aria-label=${name}></textarea></div>`;

  test("an editor's hidden field is listed and clicked, and a trap for robots is not", async () => {
    const page = await t.load(`<div style="position:relative;height:99px" ${HIT.replace('onclick', 'onmouseup')}>
      ${field('Code')}<pre style=cursor:text>old</pre></div><div>${field('Trap')}<input aria-label=Name></div>`);
    const fields = page.elements.filter(({ role }) => role === 'textbox');
    assert.deepEqual(namesOf({ elements: fields }), ['Code', 'Name']);
    await t.web.click(fields[0].ref);
    assert.deepEqual(t.site.seen, ['hit']);
  });

  test("a canvas app's switch for its accessible tree, and no other speck", async () => {
    const speck = `<div role=button aria-label=Enable ${HIT} style="position:absolute;left:-1px;top:-1px;width:1px;height:1px"></div>`;
    assert.deepEqual(namesOf(await t.load(`${speck}<p>An article</p>`)), []);
    await t.load(`${speck}<canvas style="width:95vw;height:95vh"></canvas>`);
    await t.web.click({ name: 'Enable' });
    assert.deepEqual(t.site.seen, ['hit']);
  });
});

for (const [hide, show] of [
  ['display:none', 'display:block'],
  ['visibility:hidden;opacity:0', 'visibility:visible;opacity:1'],
]) {
  test(`an item three hover menus deep, behind ${hide}`, async () => {
    await t.load(`<style>li{position:relative;width:90px}li ul{position:absolute;left:100%;top:0;padding:0;${hide}}li:hover>ul{${show}}</style>
      <ul style=margin-top:200px><li>File<ul><li>New<li>Export<ul><li>Text<li>Image<ul><li><a href=#png ${HIT}>PNG</a></ul></ul></ul></ul>`);
    await t.web.click({ name: 'PNG', role: 'link' });
    assert.deepEqual(t.site.seen, ['hit']);
    await t.web.clickAt(700, 10);
  });
}
