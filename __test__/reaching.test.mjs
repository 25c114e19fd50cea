// Controls that a person can reach, though a plain look at their box says otherwise.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, namesOf, setUp } from './support/harness.mjs';

const t = setUp();
const IT = { selector: '#it' };
const SPACE = '<div style="height:3000px"></div>';
const read = async (expression) => JSON.parse(await t.web.evaluate(expression));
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

describe('a click reaches', () => {
  const bar = (place) => `<div style="position:fixed;${place};background:gray"></div>`;
  const framed = (style) =>
    `<div style="${style}"><iframe style="margin:120px;width:300px;height:200px;transform:rotate(25deg)" src=/in></iframe></div>`;
  const layouts = {
    'between a tall header and a footer': `${bar('inset:0 0 45vh')}${bar('inset:80vh 0 0')}${SPACE}<button id=it ${HIT}>It</button>${SPACE}`,
    'beside a frozen column': `${bar('inset:0 20vw 0 0')}<p style=width:5000px><button id=it style=margin-left:2000px ${HIT}>It</button></p><script>scrollTo(1900, 0)</script>`,
    'in a frame between them': `${bar('inset:0 0 45vh')}${bar('inset:80vh 0 0')}${SPACE}<iframe src=/in height=50></iframe>${SPACE}`,
    'into a frame in perspective':
      '<iframe src=/in style="margin:60px;transform:perspective(400px) rotateY(40deg)"></iframe>',
    'a card beside its badge': `<a id=it href=# style="display:block;position:relative;height:90px" ${HIT}>It<i style="position:absolute;inset:30% 40%" onclick="saw('badge')"></i></a>`,
    'into a rotated frame': framed(''),
    'into one in a rotated and zoomed parent': framed('rotate:150deg;zoom:0.8;scale:-1 1;width:540px'),
    'bare text with no box, in a long parent': `<div>${SPACE}${SPACE}<span id=it style=display:contents ${HIT}>It</span>${SPACE}</div>`,
    'a button through its part that ignores the pointer': `<button ${HIT}><b id=it style=pointer-events:none>It</b></button>`,
    'a button that replaces a disabled one': `<p id=p><button id=it disabled>It</button></p><script>setTimeout(() => { p.innerHTML = '<button id=it onclick=saw(\`hit\`)>It</button>' }, 1001)</script>`,
  };
  for (const [where, html] of Object.entries(layouts)) {
    test(where, async () => {
      await t.load(html, { '/in': `<button id=it ${HIT}>It</button>` });
      if (html.includes('disabled')) await t.web.evaluate('new Promise((done) => setTimeout(done, 400))');
      await t.web.click(IT);
      assert.deepEqual(t.site.seen, ['hit']);
    });
  }

  test('not a card through its button that ignores the pointer', async () => {
    await t.load(`<div ${HIT}>Card <button id=it style=pointer-events:none>It</button></div>`);
    await failure(t.web.click(IT), 'DISABLED');
  });

  test('what a selector means once the waiting is over', async () => {
    // Some of these fall between the lookup and the aim.
    for (const ms of [200, ...Array(16).keys()]) {
      await t.load(`<button id=it disabled onclick="saw('old')">Old</button><button id=other ${HIT}>New</button>`);
      await t.web.evaluate(
        `void setTimeout(() => { Object.assign(it, { id: "", disabled: false }); other.id = "it" }, ${ms})`,
      );
      await t.web.click(IT);
      assert.deepEqual(t.site.seen, ['hit']);
    }
  });

  test('into a frame without moving the app around it', async () => {
    await t.load(
      `<div id=shell style="height:95vh;overflow:hidden"><iframe src=/in style=height:90vh></iframe>${SPACE}</div>`,
      {
        '/in': `${SPACE}<button id=it ${HIT}>It</button>`,
      },
    );
    await t.web.click(IT);
    assert.deepEqual([t.site.seen, await read('shell.scrollTop')], [['hit'], 0]);
  });

  test('without leaving an app pushed off the screen', async () => {
    await t.load(`<div id=shell style="height:95vh;overflow:hidden"><header>App</header>
      <main style="height:90vh;overflow:auto">${SPACE}<button id=it ${HIT}>It</button></main>${SPACE}<button id=off ${HIT}>Off</button></div>`);
    for (const target of [IT, { selector: '#off' }]) {
      await t.web.click(target);
      assert.equal(await read('shell.scrollTop'), 0);
    }
    await failure(t.web.scroll({ target: { selector: '#off' } }), 'NOT_VISIBLE');
    assert.deepEqual([t.site.seen, await read('shell.scrollTop')], [['hit', 'hit'], 0]);
  });
});

describe('scroll', () => {
  test("moves an app's pane, not the page's margins", async () => {
    await t.load(`<main id=it style="height:100vh;overflow:auto">${SPACE}</main>`);
    assert.equal((await t.web.scroll({ direction: 'down' })).events, undefined);
    assert.deepEqual(await read('[it.scrollTop > 200, scrollY]'), [true, 0]);
  });

  test('turns the wheel over a list that only a script moves, and finds its end', async () => {
    await t.load(`<div id=list style="height:200px;overflow:hidden"><p id=it>Row</p>${SPACE}</div>${SPACE}
      <script>list.addEventListener('wheel', (event) => { event.preventDefault(); list.scrollTop += event.deltaY })</script>`);
    const scroll = (direction) => t.web.scroll({ direction, target: { selector: '#list' } });
    assert.equal((await scroll('down')).events, undefined);
    assert.deepEqual(await read('[list.scrollTop, scrollY]'), [170, 0]);
    await scroll('top');
    assert.match((await scroll('up')).events.join(), /any further/);
  });

  test('refuses a hidden target, and finds an empty anchor', async () => {
    await t.load(`${SPACE}<p id=it hidden>Gone</p><a id=mark></a>`);
    await failure(t.web.scroll({ target: IT }), 'NOT_VISIBLE');
    await t.web.scroll({ target: { selector: '#mark' } });
    assert.ok((await read('scrollY')) > 2000);
  });
});

describe('drag', () => {
  const drag = (call) => t.web.drag({ selector: '#from' }, IT, call);

  test('holds the button for a list that waits for it', async () => {
    await t.load(`<p id=from>Card</p><p id=it style=margin-top:120px>Done</p><script>let timer, held;
      from.onpointerdown = () => { timer = setTimeout(() => held = true, 400) };
      onpointermove = () => clearTimeout(timer); onpointerup = ({ target }) => held && saw(target.id)</script>`);
    await drag();
    assert.deepEqual(t.site.seen, ['it']);
  });

  test('finds floated items, and their list of no height', async () => {
    const list = (id, item) =>
      `<ul id=${id} style="clear:both" onmouseup="saw(id)"><li id=${item} style="float:left;padding:20px;cursor:grab">${item}</ul>`;
    assert.deepEqual(namesOf(await t.load(list('first', 'from') + list('it', 'other'))), ['from', 'other']);
    await drag();
    assert.deepEqual(t.site.seen, ['it']);
  });

  for (const [moment, event] of [
    ['as it begins', 'dragstart'],
    ['over its goal', 'dragenter'],
  ]) {
    test(`aborted ${moment} drops nothing, and leaves the mouse working`, async () => {
      const stop = new AbortController();
      await t.load(
        `<button id=later ${HIT}>Later</button><p id=from draggable=true>Card</p><p id=it ondragover="return false" ondrop="saw('drop')">Done</p>
        <script>addEventListener('${event}', () => { const call = new XMLHttpRequest(); call.open('GET', '/stop', false); call.send() }, { once: true })</script>`,
        { '/stop': (_, response) => (stop.abort(), setTimeout(() => response.end(), 100)) },
      );
      await failure(drag({ signal: stop.signal }), 'ABORTED');
      await t.web.click({ selector: '#later' });
      assert.deepEqual(t.site.seen, ['hit']);
    });
  }
});

describe('a name that is not on the page yet', () => {
  const sources = {
    'a timer': `setTimeout(() => add('Late'), 500)`,
    'a long timer that is nearly due': `setTimeout(() => add('Late'), 1050)`,
    'a request': `fetch('/say?wait=500', { mode: 'no-cors', keepalive: true }).then(() => add('Late'))`,
  };
  for (const [source, script] of Object.entries(sources)) {
    test(`is waited for while ${source} can bring it`, async () => {
      await t.load(`<button>Early</button><script>onmessage = () => { ${script} }</script>`);
      await t.web.evaluate(`postMessage(0), new Promise((done) => setTimeout(done, 200))`);
      // For the next action, that work is the background's.
      await t.web.hover({ name: 'Early' });
      assert.deepEqual(namesOf(await t.web.click({ name: 'Late' })), ['Early', 'Late']);
    });
  }

  test('is refused at once where nothing under way can bring it', async () => {
    const { tab } = await t.load('<p>Other');
    await t.web.open(`${t.site.origin}/say`);
    await t.load(`<button>Early</button><script>onstorage = () => add('Late')</script>`);
    const later = t.web
      .tab(tab)
      .evaluate('new Promise((done) => setTimeout(() => done((localStorage.late = 1)), 800))');
    await failure(t.web.click({ name: 'Late' }), 'NOT_FOUND');
    await later;
    await t.web.waitFor({ text: 'Late' });
    await t.web.closeTab();
  });
});

test('a number names the option that adds only its unit', async () => {
  await t.load(
    `<button onclick=saw(14)>14px</button><button>140px</button><button>14th</button><button>14 people</button>`,
  );
  await failure(t.web.click({ name: '14' }), 'AMBIGUOUS');
  await t.web.evaluate('document.body.lastChild.remove()');
  await t.web.click({ name: '14' });
  assert.deepEqual(t.site.seen, ['14']);
});
