// A click while the page changes under the pointer.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, setUp } from './support/harness.mjs';

const t = setUp();
const IT = { selector: '#it' };
const COVER = 'id=cover style="position:absolute;left:0;top:0;width:400px;height:300px;visibility:hidden"';
const RAISE = '<script>raise = () => { cover.style.visibility = "visible" }</script>';

async function load(html, pages) {
  await t.load('');
  await t.web.clickAt(700, 400);
  return t.load(html + RAISE, pages);
}

describe('what hovering reveals does not take the click', () => {
  const card = (part, size = 'left:110px;top:85px;width:80px;height:30px') =>
    `<style>#it>*{display:none;position:absolute;${size}}#it:hover>*{display:block}</style>
    <a id=it href=#open style="display:block;position:relative;width:300px;height:200px"
      onclick="saw(event.target === this ? 'open' : 'delete')">Photo ${part}</a>`;

  for (const part of ['<button>Delete</button>', '<span>Delete</span>']) {
    test(part, async () => {
      await load(card(part));
      await t.web.click(IT);
      assert.deepEqual(t.site.seen, ['open']);
    });
  }

  test('a control that fills the card is named, and a mere tint is clicked through', async () => {
    await load(card('<button>Delete</button>', 'inset:0;width:100%'));
    assert.match((await failure(t.web.click(IT), 'COVERED')).message, /button "Delete"/);
    assert.deepEqual(t.site.seen, []);
    await load(card('<span></span>', 'inset:0'));
    assert.match((await t.web.click(IT)).url, /#open$/);
  });

  for (const site of ['$ORIGIN', '$OTHER']) {
    test(`a frame from ${site}`, async () => {
      await load(
        `<button id=it style=margin:50px onmouseenter=raise()>Save</button><iframe src=${site}/buy ${COVER}></iframe>`,
        {
          '/buy': '<button style="width:100vw;height:100vh" onmousedown="saw(`buy`)">Buy</button>',
        },
      );
      await t.web.click(IT).catch((error) => assert.equal(error.code, 'COVERED'));
      assert.deepEqual(t.site.seen, []);
    });
  }

  test("a layer of the frame's parent", async () => {
    await load(`<iframe src=/save></iframe><div onclick="saw('parent')" ${COVER}>Offer</div>`, {
      '/save': '<button id=it onmouseenter=top.raise()>Save</button>',
    });
    assert.match((await failure(t.web.click(IT), 'COVERED')).message, /Offer/);
    assert.deepEqual(t.site.seen, []);
  });

  test('a click on a frame itself still goes into it', async () => {
    await load('<iframe id=it src=/all></iframe>', { '/all': '<div style=height:100vh onclick="saw(`in`)"></div>' });
    await t.web.click(IT);
    assert.deepEqual(t.site.seen, ['in']);
  });
});

describe('the second click of a double click', () => {
  test('does not land on what the first revealed', async () => {
    await load(
      `<button id=it onclick="saw('ask'); raise()">Remove</button><button ${COVER} onclick="saw('yes')">Yes</button>`,
    );
    assert.match((await t.web.click(IT, { count: 2 })).events.join(), /did not get all its clicks/);
    assert.deepEqual(t.site.seen, ['ask']);
  });

  test('nor on the row that moves up', async () => {
    const row = (name, id) => `<p onclick="saw('${name}'); this.remove()"><button id=${id}>Delete</button> ${name}</p>`;
    await load(row('Ann', 'it') + row('Bob', 'other'));
    await t.web.click(IT, { count: 2 });
    assert.deepEqual(t.site.seen, ['Ann']);
  });

  test('lands on the same row drawn again', async () => {
    await load(
      `<div onclick="event.detail < 2 ? innerHTML += '' : saw('opened')"><p id=it>Report</p><p>Notes</p></div>`,
    );
    assert.equal((await t.web.click(IT, { count: 2 })).events, undefined);
    assert.deepEqual(t.site.seen, ['opened']);
  });
});

describe('a cover that the press raises', () => {
  const cover = `<div ${COVER} onmouseup="saw('released')">Offer</div>`;

  test('is an error where the button wanted a click, and hears nothing', async () => {
    await load(`<button id=it onmousedown=raise() onclick="saw('saved')">Save</button>${cover}`);
    const error = await failure(t.web.click(IT), 'COVERED');
    assert.match(error.message, /pressed but not clicked.*Offer/);
    assert.deepEqual([error.effectMayHaveCommitted, t.site.seen], [true, []]);
  });

  test('is expected of a menu button, and told of anything else', async () => {
    await load(`<button id=it aria-haspopup=menu onmousedown=raise()>More</button>${cover}`);
    assert.equal((await t.web.click(IT)).events, undefined);
    await load(`<div id=it style=width:200px onmousedown=raise()>Chart</div>${cover}`);
    assert.match((await t.web.click(IT)).events.join(), /was pressed, and something covered it/);
    assert.deepEqual(t.site.seen, ['released']);
  });
});

describe('toggles', () => {
  test('one that stays as it was is told, and one that follows late is not', async () => {
    await load(`<label id=it><input type=radio onclick="return false">Full</label>
      <div role=switch aria-checked=false onclick="setTimeout(() => this.ariaChecked = true, 50)">Late</div>`);
    for (const target of [IT, { name: 'Full' }])
      assert.match((await t.web.click(target)).events.join(), /^e\d+ was clicked, and is still unchecked\.$/);
    assert.equal((await t.web.click({ name: 'Late' })).events, undefined);
  });

  test('check works on anything with aria-checked, through a third state too', async () => {
    await load(
      `<div id=it role=treeitem aria-checked=mixed onclick="saw(this.ariaChecked = this.ariaChecked !== 'true')">All</div>`,
    );
    for (let times = 0; times < 2; times++) await t.web.check(IT, false);
    assert.deepEqual(t.site.seen, ['true', 'false']);
  });
});

test('a context menu that comes up under the pointer is no cover', async () => {
  await t.load(`<button oncontextmenu="menu.hidden = false; return false">Mail</button>
    <div id=menu hidden style="position:fixed;left:0;top:0;padding:40px;background:#eee"><a href=#>Move</a></div>`);
  const page = await t.web.click({ name: 'Mail' }, { button: 'right' });
  assert.deepEqual([page.events, page.elements.at(-1).name], [undefined, 'Move']);
});
