import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { renderPage, SNAPSHOT_SCRIPT, toPageState } from '@intentic/browser';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const links = (count, name = 'Link') =>
  Array.from({ length: count }, (_, index) => `<p><a href=#${index}>${name} ${index}</a></p>`).join('');
const listen = (selector) =>
  `<script>document.querySelectorAll('${selector}').forEach((each) => each.addEventListener('click', () => {}))</script>`;
const REACT =
  '<div id=root></div><script src=/node_modules/react/umd/react.production.min.js></script><script src=/node_modules/react-dom/umd/react-dom.production.min.js></script>';

describe('what is listed', () => {
  const cases = {
    'a pointer cursor, once': ['<div style=cursor:pointer><b>Open</b> <i>card</i></div>', ['Open card']],
    'a listener, a handler property and a handler attribute': [
      `<p id=a>A<p id=b>B<p onmousedown=1>C<p>D</p>${listen('#a')}<script>b.onclick = () => {}</script>`,
      ['A', 'B', 'C'],
    ],
    'not a listener that was removed': [
      '<p id=a>A</p><script>a.addEventListener("click", add); a.removeEventListener("click", add)</script>',
      [],
    ],
    'not a listener whose signal has fired': [
      '<p id=a>A</p><script>const stop = new AbortController(); a.addEventListener("click", add, { signal: stop.signal }); stop.abort()</script>',
      [],
    ],
    'what a listener on the document picks by attribute': [
      '<p phx-click=a>A<p data-action=b>B<p tabindex=0>C<p data-action="resize->x#y">D</p><pre tabindex=0>E</pre><script>document.addEventListener("click", () => {})</script>',
      ['A', 'B', 'C'],
    ],
    "what another origin's sheet reveals on hover": [
      `<link rel=stylesheet href="$OTHER/say?type=text/css&text=${encodeURIComponent('button{display:none}p:hover .x{display:inline}')}"><p>Row <button class=x>A</button><button>B</button><script async src="/say?type=text/javascript&wait=80"></script>`,
      ['A'],
    ],
    'not what a clip path hides': [
      '<button style="clip-path:inset(50%)">A</button><nav style="clip-path:circle(0)"><a href=#>B</a></nav><a href=# style="position:absolute;clip:rect(0,0,0,0)">C</a><button style="clip-path:inset(2px round 4px)">D</button>',
      ['D'],
    ],
    'a place to drop on': [
      '<p ondrop=1>A<p id=b>B</p><script>b.addEventListener("drop", () => {})</script>',
      ['A', 'B'],
    ],
    'the title of a menu that a script opens on hover': [
      '<p onmouseover=1>A <a href=# hidden>C</a><p id=b>B <a href=# hidden>D</a></p><script>b.onmouseenter = () => {}</script>',
      ['A', 'B'],
    ],
    'a checkbox that is clipped to a speck in its label': [
      '<label><span style="position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"><input type=checkbox style="display:block;margin:0"></span>A</label>',
      ['A'],
    ],
    'not a row that hovering only highlights': ['<table><tr onmouseover=1><td>A</table>', []],
    'not a delegating root': [`<main><p>Text</p><button>A</button></main>${listen('main,body')}`, ['A']],
    'the items of a delegating list': [`<ul><li>A<li>B<li><a href=#>C</a></ul>${listen('ul')}`, ['A', 'B', 'C']],
    'a card and the button in it': ['<div style=cursor:pointer>Card <button>Star</button></div>', ['Card', 'Star']],
    "React's handlers, not its root": [
      `${REACT}<script>const h = React.createElement; ReactDOM.createRoot(root).render([h('p', { onClick() {} }, 'A'), h('p', { onDoubleClick() {} }, 'B'), h('p', null, 'C')])</script>`,
      ['A', 'B'],
    ],
    'a hidden input by its label, once': [
      '<input type=radio id=r hidden><label for=r style=cursor:pointer>A</label><label><input type=checkbox style="opacity:0;position:absolute">B</label>',
      ['A', 'B'],
    ],
    'what hovering reveals': [
      '<style>.x{visibility:hidden}.y{opacity:0}p:hover .x{visibility:visible}p:hover>.y{opacity:1}</style><p>Row <button class=x>A</button><button class=y>B</button><button class=y hidden>C</button>',
      ['A', 'B'],
    ],
    'not what is hidden': [
      '<button hidden>A</button><button style=visibility:hidden>B</button><p style=opacity:0><button>C</button></p><div inert><button>D</button></div><details><summary>E</summary><button>F</button></details><input type=hidden>',
      ['E'],
    ],
    'not what is clipped away': [
      '<div style="height:0;overflow:hidden"><a href=#>A</a></div><a href=# style="position:absolute;left:-999px">B</a><nav style="position:fixed;left:100%;width:200px"><a href=#>C</a></nav><a href=# style="position:absolute;width:1px;height:1px;overflow:hidden">D</a>',
      [],
    ],
    'what escapes a clip': [
      '<div style="height:0;overflow:hidden"><a href=# style=position:fixed;top:50px>A</a><p style=position:absolute><a href=#>B</a></p></div>',
      ['A', 'B'],
    ],
    'only a native modal': [
      '<button>A</button><dialog id=d><button>B</button></dialog><script>d.showModal()</script>',
      ['B'],
    ],
    'only an undeclared modal, and a menu above it': [
      '<button>A</button><div style="position:fixed;inset:0;background:#0008"></div><div style="position:fixed;left:40%;top:40%;background:#fff"><button>B</button></div><div role=menu style="position:absolute;left:10%;top:60%"><p role=menuitem>C</div>',
      ['B', 'C'],
    ],
    'the page beside a banner': [
      '<button>A</button><div role=dialog style="position:fixed;inset:auto 0 0"><button>B</button></div>',
      ['A', 'B'],
    ],
    'the page beside a banner that only claims to be modal': [
      '<button>A</button><div role=dialog aria-modal=true style="position:fixed;inset:auto 0 0"><button>B</button></div>',
      ['A', 'B'],
    ],
    'the page over a fixed background': [
      '<div style="position:fixed;inset:0;z-index:-1"></div><button>A</button>',
      ['A'],
    ],
    'a form whose fields shadow its properties': [
      '<form onclick=1><input name=children aria-label=A><input name=firstElementChild aria-label=B><input name=querySelector aria-label=C><input name=classList aria-label=D><input name=parentElement aria-label=E><input name=closest aria-label=F></form>',
      ['A', 'B', 'C', 'D', 'E', 'F'],
    ],
    'a very deep tree': [
      `<script>let at = document.body; for (let i = 0; i < 900; i++) at = at.appendChild(document.createElement('div')); at.innerHTML = '<button>A</button>'</script>`,
      ['A'],
    ],
    'whatever the page has done to its built-ins': [
      '<button>A</button><script>Array.prototype.toJSON = Object.prototype.toJSON = () => 1; JSON.stringify = Element.prototype.getBoundingClientRect = Promise = Map = null</script>',
      ['A'],
    ],
  };
  for (const [what, [html, names]] of Object.entries(cases))
    test(what, async () => assert.deepEqual(namesOf(await t.load(html)), names));
});

test('renders values, states, options, sizes, panes and rows', async () => {
  const page =
    await t.load(`<title>Shop</title><input aria-label=Mail required aria-invalid=true value=a><button disabled>Pay</button><select aria-label=Size><option>S<option selected>M</select>
    <canvas width=300 height=200 aria-label=Chart></canvas><div style="height:60px;overflow:auto" aria-label=Log><p style=height:300px>Text</div>
    <table><tr><td>Ada<td>Lunch on Friday?<td><button>Delete</button><tr><td>Bob<td>Taxes<td><button>Delete</button></table>`);
  assert.deepEqual(
    renderPage(page)
      .replace(/\[e\d+\] /g, '')
      .split('\n')
      .slice(3),
    [
      'textbox "Mail" = "a" (required, invalid)',
      'button "Pay" (disabled)',
      'combobox "Size" = "M" options: "S", "M"',
      'canvas "Chart" 300x200',
      'scrollable "Log" = "0% scrolled"',
      '"Text"',
      '"Ada | Lunch on Friday?" button "Delete"',
      '"Bob | Taxes" button "Delete"',
    ],
  );
});

test('a custom element has the role and state of its internals', async () => {
  const page =
    await t.load(`<x-switch style="display:block;width:30px;height:20px"></x-switch><script>customElements.define('x-switch', class extends HTMLElement {
    own = Object.assign(this.attachInternals(), { role: 'switch', ariaLabel: 'Dark', ariaChecked: 'false' }); connectedCallback() { onclick = () => { this.own.ariaChecked = 'true' } } })</script>`);
  assert.match(renderPage(page), /switch "Dark" = "unchecked"/);
  assert.match(renderPage(await t.web.check(refOf(page, 'Dark'))), /switch "Dark" = "checked"/);
});

test('what the focus unclips is listed', async () => {
  assert.deepEqual(namesOf(await t.load('<style>a:not(:focus){clip-path:inset(50%)}</style><a href=#>Skip</a>')), []);
  assert.deepEqual(namesOf(await t.web.press('Tab')), ['Skip']);
});

test('a frame in design mode is a text box', async () => {
  const page = await t.load('<iframe id=editor></iframe><script>editor.contentDocument.designMode = "on"</script>');
  assert.equal((await t.web.fill(refOf(page, /textbox/), 'Hello')).elements[0].value, 'Hello');
});

describe('a long page', () => {
  test('shows what is nearest and counts the rest', async () => {
    const top = await t.load(links(1000));
    assert.ok(top.elements.length > 40 && renderPage(top).length < 3000);
    assert.deepEqual([top.elements[0].name, top.omitted], ['Link 0', { above: 0, below: 1000 - top.elements.length }]);
    const middle = await t.web.scroll({ target: { name: 'Link 500' } });
    assert.ok(namesOf(middle).includes('Link 500'));
    assert.equal(middle.elements[0].name, `Link ${middle.omitted.above}`);
    assert.equal(middle.omitted.above + middle.omitted.below, 1000 - middle.elements.length);
  });

  test('offset, find and within reach everything', async () => {
    await t.load(
      `${links(400)}<section><h2>Crème Brûlée</h2><p style=cursor:pointer>Far card<p>Ada <button>Edit</button><p>Bob <button>Edit</button></section>`,
    );
    const last = await t.web.snapshot({ offset: 300 });
    assert.deepEqual(
      [last.elements[0].name, last.elements.length, last.omitted],
      ['Link 300', 104, { above: 300, below: 0 }],
    );
    assert.deepEqual(namesOf(await t.web.snapshot({ find: 'creme BRULEE' })), [
      'Crème Brûlée',
      'Far card',
      'Edit',
      'Edit',
    ]);
    assert.deepEqual(
      (await t.web.snapshot({ find: 'bob edit' })).elements.map(({ context }) => context),
      ['Bob'],
    );
    assert.deepEqual(namesOf(await t.web.snapshot({ within: { selector: 'section' } })), [
      'Crème Brûlée',
      'Far card',
      'Edit',
      'Edit',
    ]);
  });

  test('an open list makes the window wherever it is', async () => {
    assert.ok(namesOf(await t.load(`${links(600)}<ul role=listbox><li role=option>Last</ul>`)).includes('Last'));
  });

  test('a pane lists what is nearest to its own scroll position', async () => {
    const page = await t.load(
      `<div id=pane style="height:300px;overflow:auto">${links(900)}</div><script>pane.scrollTop = 1e6</script>`,
    );
    assert.equal(page.elements.at(-1).name, 'Link 899');
  });
});

describe('a ref', () => {
  const rows = (cells) =>
    `<table>${cells.map((cell) => `<tr><td>${cell}<td><button onclick="saw(closest('tr').cells[0].textContent)">Delete</button>`).join('')}</table>`;
  const rewrite = (cells) =>
    t.web.evaluate(
      `${JSON.stringify(cells)}.forEach((html, at) => document.querySelector('table').rows[at].cells[0].innerHTML = html)`,
    );

  test('stays with its element, and is never given to another', async () => {
    const page = await t.load(
      `<button onclick="textContent = 'Pause'; document.body.prepend(document.createElement('input'))">Play</button><button>Stop</button>`,
    );
    const after = await t.web.click(refOf(page, 'Play'));
    assert.equal(refOf(after, 'Pause'), refOf(page, 'Play'));
    const reloaded = await t.web.reload();
    assert.ok(
      reloaded.elements.every(({ ref }) =>
        after.elements.every((old) => Number(old.ref.slice(1)) < Number(ref.slice(1))),
      ),
    );
    await failure(t.web.click(refOf(page, 'Stop')), 'STALE_REF');
  });

  const reused = {
    'other names': [
      ['Ada', 'Bob'],
      ['Bob', 'Cy'],
    ],
    'other numbers': [
      ['Invoice 7', 'Invoice 8'],
      ['Invoice 31', 'Invoice 32'],
    ],
    'the same index but another name': [
      ['<b>1</b> Ada', '<b>2</b> Bob'],
      ['<b>1</b> Cy', '<b>2</b> Dan'],
    ],
    'the same sender but another subject': [
      ['<b>Ada</b> Lunch', '<b>Bob</b> Taxes'],
      ['<b>Ada</b> Dinner', '<b>Cy</b> Rent'],
    ],
  };
  for (const [what, [before, after]] of Object.entries(reused)) {
    test(`goes stale when its row shows ${what}`, async () => {
      const { ref } = (await t.load(rows(before))).elements[0];
      await rewrite(after);
      await failure(t.web.click(ref), 'STALE_REF');
      assert.notEqual((await t.web.snapshot()).elements[0].ref, ref);
      await failure(t.web.click(ref), 'STALE_REF');
      assert.deepEqual(t.site.seen, []);
    });
  }

  const same = {
    'a time ticks': [
      ['<b>Ada</b> 3 min ago', '<b>Bob</b> 5 min ago'],
      ['<b>Ada</b> 4 min ago', '<b>Bob</b> 6 min ago'],
    ],
    'a price moves': [
      ['ACME 101.2', 'INIT 7.5'],
      ['ACME 99.0', 'INIT 7.6'],
    ],
    'a status changes': [
      ['<b>Ada</b> open', '<b>Bob</b> late'],
      ['<b>Ada</b> paid', '<b>Bob</b> late'],
    ],
  };
  for (const [what, [before, after]] of Object.entries(same)) {
    test(`stays good when ${what} in its row`, async () => {
      const { ref } = (await t.load(rows(before))).elements[0];
      await rewrite(after);
      assert.equal((await t.web.click(ref)).elements[0].ref, ref);
      assert.equal(t.site.seen.length, 1);
    });
  }

  for (const [before, after, stale] of [
    ['Keep draft', 'Delete draft', true],
    ['Pay Ada', 'Pay Bob', true],
    ['Add 2 teas', 'Remove 2 teas', true],
    ['Resend in 1 second', 'Resend now', false],
    ['Ada wrote a few seconds ago', 'Ada wrote a minute ago', false],
    ['Save', 'Save changes', false],
  ]) {
    test(`${stale ? 'is refused' : 'holds'} when "${before}" becomes "${after}"`, async () => {
      const page = await t.load(`<button onclick="saw(1)">${before}</button>`);
      await t.web.evaluate(`document.querySelector('button').textContent = '${after}'`);
      const clicked = t.web.click(refOf(page, before));
      await (stale ? failure(clicked, 'STALE_REF') : clicked);
      assert.deepEqual(t.site.seen, stale ? [] : ['1']);
    });
  }

  test('is refused when its button has silently become another', async () => {
    const page = await t.load('<button onclick="saw(1)">Next</button>');
    await t.web.evaluate('document.querySelector("button").textContent = "Delete account"');
    await failure(t.web.click(refOf(page, 'Next')), 'STALE_REF');
  });
});

describe('messages', () => {
  const cases = {
    'a toast': [
      `document.body.insertAdjacentHTML('beforeend', '<div>Saved <b>2</b> files <button>Undo</button></div>')`,
      '',
      ['Saved 2 files'],
    ],
    'an error that was hidden': ['note.hidden = false', '<p id=note hidden>Name is required</p>', ['Name is required']],
    'an error that was transparent': [
      'note.style.opacity = 1',
      '<div id=note style=opacity:0><b>Too short</b></div>',
      ['Too short'],
    ],
    'changed text': ["note.textContent = 'Total: 12'", '<p id=note>Total: 9</p>', ['Total: 12']],
    "the browser's own validation": [
      'document.forms[0].requestSubmit()',
      '<form><input required aria-label=City></form>',
      ['City: Please fill out this field.'],
    ],
    'an alert that has come and gone': [
      `document.body.insertAdjacentHTML('beforeend', '<p role=alert id=gone>Copied</p>'); setTimeout(() => gone.remove(), 50)`,
      '',
      ['Copied'],
    ],
    'the announcement on the next page': ["location = '/next'", '', ['Wrong password']],
    'not a clock': [
      "fetch('/say?wait=100')",
      '<p id=clock></p><script>setInterval(() => clock.textContent = performance.now(), 10)</script>',
      undefined,
    ],
    'not text that was only drawn again': ['box.innerHTML = box.innerHTML', '<div id=box><p>Same</p></div>', undefined],
  };
  for (const [what, [handler, html, messages]] of Object.entries(cases)) {
    test(what, async () => {
      const page = await t.load(`<button onclick="${handler}">Go</button>${html}`, {
        '/next': '<p>Welcome<p role=alert>Wrong password',
      });
      assert.deepEqual((await t.web.click(refOf(page, 'Go'))).messages, messages);
      assert.equal((await t.web.press('F9')).messages, undefined);
    });
  }

  test('are bounded', async () => {
    const page = await t.load(
      `<button onclick="document.body.insertAdjacentHTML('beforeend', Array.from({ length: 999 }, (_, i) => '<p role=alert>' + i + ' long'.repeat(99)).join(''))">Go</button>`,
    );
    const { messages } = await t.web.click(refOf(page, 'Go'));
    assert.deepEqual([messages.length, messages[0].length], [5, 300]);
  });
});

test('screenshots show the viewport, an element or the whole page', async () => {
  const page = await t.load(
    '<body style=margin:0><div style=height:2500px></div><button style="width:200px;height:100px;display:block">Far</button>',
  );
  const visible = await t.web.screenshot();
  assert.deepEqual(
    [visible.what, visible.png.subarray(1, 4).toString(), visible.width],
    ['the visible page', 'PNG', visible.cssWidth * visible.devicePixelRatio],
  );
  const element = await t.web.screenshot('button');
  assert.deepEqual([element.what, element.width, element.height], [`button "Far" (${refOf(page, 'Far')})`, 200, 100]);
  assert.equal((await t.web.screenshot({ fullPage: true, fullSize: true })).height, 2600);
  const [plain, annotated] = [await t.web.screenshot(), await t.web.screenshot({ annotate: true, save: true })];
  assert.ok(!annotated.png.equals(plain.png));
  assert.ok(existsSync(annotated.path) && annotated.path.includes('artifacts'));
  assert.equal(await t.web.evaluate('document.documentElement.children.length'), '2');
  await t.load('<div style=height:40000px></div>');
  await failure(t.web.screenshot({ fullPage: true, fullSize: true }), 'LIMIT_EXCEEDED');
});

test('pdf prints on the paper asked for', async () => {
  await t.load('<h1>Report</h1>');
  assert.match(
    (await t.web.pdf({ width: '4in', height: '10cm', margin: { top: 10 } })).toString('latin1'),
    /^%PDF[^]*MediaBox \[0 0 288 28[34]/,
  );
  await failure(t.web.pdf({ format: 'A99' }), 'INVALID_ARGUMENT');
});

test('SNAPSHOT_SCRIPT works by itself', async () => {
  await t.load('<title>Alone</title><a href=#>One</a><input type=password aria-label=Key value=hunter2>');
  const { title, elements } = toPageState(JSON.parse(await t.web.evaluate(SNAPSHOT_SCRIPT)));
  assert.deepEqual(
    [title, elements],
    [
      'Alone',
      [
        { ref: 'e0', role: 'link', name: 'One' },
        { ref: 'e1', role: 'textbox', name: 'Key', value: 'filled' },
      ],
    ],
  );
});
