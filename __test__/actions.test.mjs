import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const SPACE = '<div style="height:3000px"></div>';
const HIT = 'onclick="saw(`hit`)"';
const REACT =
  '<div id=root></div><script src=/node_modules/react/umd/react.production.min.js></script><script src=/node_modules/react-dom/umd/react-dom.production.min.js></script>';
const valueOf = (page, name) => page.elements.find((element) => element.name === name).value;

describe('a click lands once on its element', () => {
  const layouts = {
    'far down, with smooth scrolling': `<style>html{scroll-behavior:smooth}</style>${SPACE}<button ${HIT}>It</button>${SPACE}`,
    'under a sticky header': `<header style="position:fixed;inset:0 0 auto;height:55vh;background:#ccc;z-index:1"></header>${SPACE}<button ${HIT}>It</button>${SPACE}<script>scrollTo(0, 2990)</script>`,
    'wrapped over two lines': `<p style="width:12ch;font:16px/50px monospace">aaaaaaaaa <a href=#x aria-label=It ${HIT}>bb cc</a> ddddddddd</p>`,
    'taller than the viewport': `<button style="height:4000px" ${HIT}>It</button>`,
    'inside two scrolling panes': `<div style="height:200px;overflow:auto">${SPACE}<div style="width:200px;overflow:auto"><button style="margin-left:900px" ${HIT}>It</button></div></div>`,
    'zoomed and rotated': `<div style="zoom:1.7;rotate:20deg;margin:90px"><button ${HIT}>It</button></div>`,
    'sliding across the page': `<style>@keyframes slide{to{translate:700px}}</style><button style="animation:slide 1s infinite alternate linear" ${HIT}>It</button>`,
    'half covered': `<button style="width:200px" ${HIT}>It</button><div style="position:absolute;left:0;top:0;width:150px;height:60px" onclick="saw('cover')"></div>`,
    'with a button at its centre': `<div role=button aria-label=It style="width:300px;padding:20px;text-align:center" ${HIT}><button onclick="event.stopPropagation();saw('inner')">Inner</button></div>`,
    'without a box of its own': `<a href=#x style="display:contents" ${HIT}><b>It</b></a>`,
    'displayed only on hover': `<style>li button{display:none}li:hover button{display:inline}</style><ul><li>Row <button ${HIT}>It</button></ul>`,
    'transparent and untouchable until hover': `<style>p button{opacity:0;pointer-events:none}p:hover button{opacity:1;pointer-events:auto}</style><p style="margin-top:200px">Row <button ${HIT}>It</button></p>`,
    'as a checkbox under its own drawing': `<span style="position:relative;display:inline-block"><input type=checkbox aria-label=It onchange="saw('hit')"><i style="position:absolute;inset:0;background:red"></i></span>`,
    'as a hidden input whose label holds a link': `<label><input type=checkbox hidden aria-label=It onchange="saw('hit')">I take <a href=#x onclick="saw('link')">all of the many terms</a> too</label>`,
    'as an SVG shape': `<svg width=99 height=99><circle cx=50 cy=50 r=20 aria-label=It ${HIT} /></svg>`,
    'as a thin curve': `<svg width=99 height=99><path d="M5 5 C 5 95 5 95 95 95" fill=none stroke=black stroke-width=2 aria-label=It ${HIT} /></svg>`,
    'as a bent shape': `<svg width=110 height=110><path d="M0 0H110V6H6V110H0Z" aria-label=It ${HIT} /></svg>`,
    'when pressing it shifts the layout': `<input autofocus onblur="this.insertAdjacentHTML('afterend', '<p style=height:90px>Required</p>')"><br><button ${HIT}>It</button><script>document.querySelector('input').focus()</script>`,
    'after a cover has lifted': `<button ${HIT}>It</button><div id=veil style="position:fixed;inset:0"></div><script>setTimeout(() => veil.remove(), 1001)</script>`,
    'in a document that was written over': `<script>onload = () => { document.open(); document.write('<button onclick="fetch(\`/saw?what=hit\`)">It</button>'); document.close() }</script>`,
  };
  for (const [where, html] of Object.entries(layouts)) {
    test(where, async () => {
      const page = await t.load(html);
      if (html.includes('veil')) await sleep(400);
      await t.web.click(refOf(page, 'It'));
      assert.deepEqual(t.site.seen, ['hit']);
    });
  }
});

describe('a click does not happen', () => {
  test('under a dialog, which the error names', async () => {
    const page = await t.load(
      `<button ${HIT}>Buy</button><button onclick="d.showModal()">Open</button><dialog id=d aria-label=Cookies><button>Fine</button></dialog>`,
    );
    await t.web.click(refOf(page, 'Open'));
    const error = await failure(t.web.click(refOf(page, 'Buy')), 'COVERED');
    assert.match(error.message, /^e\d+ is covered by dialog "Cookies" \(e\d+\)\.$/);
    assert.equal(error.effectMayHaveCommitted, false);
    assert.deepEqual(t.site.seen, []);
  });

  test('when a cover appears between aiming and pressing', async () => {
    const cover = `<div onpointerdown=saw(1) onclick=saw(2) style=position:fixed;inset:0>Advert</div>`;
    const page = await t.load(
      `<button style="margin:200px" ${HIT} onpointerover="document.body.insertAdjacentHTML('beforeend', '${cover}')">Buy</button>`,
    );
    assert.match((await failure(t.web.click(refOf(page, 'Buy')), 'COVERED')).message, /Advert/);
    assert.deepEqual(t.site.seen, []);
  });

  test('on what is disabled, hidden or ambiguous', async () => {
    await t.load(
      `<fieldset disabled><button ${HIT}>A</button></fieldset><div role=button aria-disabled=true ${HIT}>B</div><button id=c hidden ${HIT}>C</button><p>Ada <button ${HIT}>D</button><p>Bob <button ${HIT}>D</button>`,
    );
    await failure(t.web.click({ name: 'A' }), 'DISABLED');
    await failure(t.web.click({ name: 'B', role: 'button' }), 'DISABLED');
    await failure(t.web.click({ selector: '#c' }), 'NOT_VISIBLE');
    assert.match(
      (await failure(t.web.click({ name: 'D' }), 'AMBIGUOUS')).message,
      /button "D" in "Ada" \(e\d+\), button "D" in "Bob"/,
    );
    await failure(t.web.click({ name: 'E' }), 'NOT_FOUND');
    assert.deepEqual(t.site.seen, []);
  });
});

test('clicks are real, with their button, count and modifiers', async () => {
  const note = 'saw([event.type, event.isTrusted, event.shiftKey, event.detail])';
  const page = await t.load(
    `<button onclick="event.shiftKey && ${note}" ondblclick="${note}" oncontextmenu="${note};return false">It</button>`,
  );
  await t.web.click({ ref: refOf(page, 'It') }, { count: 2 });
  await t.web.click({ selector: 'button' }, { button: 'right' });
  await t.web.click({ name: 'it' }, { modifiers: ['Shift'] });
  assert.deepEqual(t.site.seen, ['dblclick,true,false,2', 'contextmenu,true,false,0', 'click,true,true,1']);
});

test('hover opens a menu, and clickAt hits a point of a canvas', async () => {
  const page = await t.load(
    `<canvas width=300 height=200 style="position:fixed;left:10px;top:100px" onclick="saw([event.offsetX, event.offsetY])"></canvas><button style="margin-left:400px" onmouseenter="add('Item')">Menu</button>`,
  );
  assert.ok(namesOf(await t.web.hover(refOf(page, 'Menu'))).includes('Item'));
  await t.web.clickAt(40, 150);
  assert.deepEqual(t.site.seen, ['30,50']);
  await failure(t.web.clickAt(9000, 10), 'INVALID_VALUE');
});

test('a name that hovering changes is read again', async () => {
  const page = await t.load(
    '<style>button:not(:hover) b{display:none}</style><p style="margin-top:400px"><button>Hint <b>shown</b></button>',
  );
  assert.deepEqual(namesOf(await t.web.hover(refOf(page, 'Hint'))), ['Hint shown']);
});

describe('fill', () => {
  test('fires key, input and change events, change only once', async () => {
    const page = await t.load(
      `<input aria-label=Field value=old><button>Next</button><script>const log = []; for (const type of ['keydown', 'input', 'keyup', 'change']) addEventListener(type, () => log.push(type))</script>`,
    );
    assert.equal(
      valueOf(await t.web.fill(refOf(page, 'Field'), 'Zażółć 日本語 😀 שלום'), 'Field'),
      'Zażółć 日本語 😀 שלום',
    );
    await t.web.click(refOf(page, 'Next'));
    assert.equal(await t.web.evaluate('log.join()'), '"keydown,input,keyup,change"');
    assert.equal(valueOf(await t.web.fill(refOf(page, 'Field'), ''), 'Field'), undefined);
  });

  test('with submit, presses Enter after one change', async () => {
    const page = await t.load(
      `<form onsubmit="saw(changes + q.value); return false"><input name=q aria-label=Field onchange="changes++"><input name=children hidden><button hidden></button></form><script>var changes = 0</script>`,
    );
    await t.web.fill(refOf(page, 'Field'), 'tea', true);
    assert.deepEqual(t.site.seen, ['1tea']);
    assert.equal(await t.web.evaluate('changes'), '1');
  });

  test("reaches React's state", async () => {
    const page = await t.load(`${REACT}<script>const h = React.createElement;
      function App() { const [a, setA] = React.useState('x'), [b, setB] = React.useState('');
        return [h('input', { 'aria-label': 'Name', value: a, onChange: (e) => setA(e.target.value) }), h('input', { type: 'date', 'aria-label': 'Day', value: b, onChange: (e) => setB(e.target.value) }), h('h1', null, a + b)] }
      ReactDOM.createRoot(root).render(h(App))</script>`);
    await t.web.fill(refOf(page, 'Name'), 'Ada');
    assert.ok(namesOf(await t.web.fill(refOf(page, 'Day'), '2027-03-09')).includes('Ada2027-03-09'));
  });

  test("reaches Vue's state, lazy models too", async () => {
    const page =
      await t.load(`<div id=app><input aria-label=One v-model=a><input aria-label=Two v-model.lazy=b><h1>{{ a }}+{{ b }}</h1></div>
      <script src=/node_modules/vue/dist/vue.global.prod.js></script><script>Vue.createApp({ data: () => ({ a: '', b: '' }) }).mount('#app')</script>`);
    await t.web.fill(refOf(page, 'One'), 'x');
    assert.ok(namesOf(await t.web.fill(refOf(page, 'Two'), 'y')).includes('x+y'));
  });

  const accepted = [
    ['number', ' 3.5 ', '3.5'],
    ['time', '9:05 pm', '21:05'],
    ['date', '2027/3/9', '2027-03-09'],
    ['datetime-local', '2027-03-09 14:30', '2027-03-09T14:30'],
    ['month', '2027-03', '2027-03'],
    ['range', '70', '70'],
    ['color', '#F00', '#ff0000'],
    ['email', 'a@b.test', 'a@b.test'],
  ];
  for (const [type, typed, value] of accepted) {
    test(`sets a ${type} field from ${typed}`, async () => {
      const page = await t.web.fill(
        refOf(await t.load(`<input type=${type} aria-label=Field onchange="saw(value)">`), 'Field'),
        typed,
      );
      assert.deepEqual([t.site.seen, page.events], [[value], undefined]);
    });
  }

  for (const [type, typed, format] of [
    ['date', '03/09/2027', /YYYY-MM-DD/],
    ['number', 'ten', /number/],
    ['range', '900', /0 to 100/],
    ['color', 'reddish', /#rrggbb/],
  ]) {
    test(`refuses ${typed} for a ${type} field, and gives the format`, async () => {
      const page = await t.load(`<input type=${type} aria-label=Field oninput="saw(value)">`);
      assert.match((await failure(t.web.fill(refOf(page, 'Field'), typed), 'INVALID_VALUE')).message, format);
      assert.deepEqual(t.site.seen, []);
    });
  }

  test('refuses what is read-only, covered or no field', async () => {
    await t.load(
      '<input aria-label=A readonly><button>B</button><p style="position:relative"><input aria-label=C><span style="position:absolute;inset:0;background:#0008"></span>',
    );
    await failure(t.web.fill({ name: 'A' }, 'x'), 'READONLY');
    await failure(t.web.fill({ name: 'B' }, 'x'), 'WRONG_ELEMENT');
    await failure(t.web.fill({ name: 'C' }, 'x'), 'COVERED');
  });

  test('fills a field that is read-only until it has the focus', async () => {
    const page = await t.load('<input aria-label=User readonly onfocus="readOnly = false">');
    assert.equal((await t.web.fill(refOf(page, 'User'), 'Ada')).elements[0].value, 'Ada');
  });

  test('says so when the page keeps something else', async () => {
    const page = await t.web.fill(refOf(await t.load('<input aria-label=Field maxlength=3>'), 'Field'), 'abcdef');
    assert.match(page.events.join(), /holds "abc", not/);
  });

  test('types key by key into a mask that takes one at a time', async () => {
    const page =
      await t.load(`<input aria-label=Phone><script>const f = document.querySelector('input'); let digits = '';
      f.oninput = (e) => { digits = e.data ? digits + e.data.at(-1) : ''; f.value = digits.replace(/(\\d{3})(?=\\d)/g, '$1-') }</script>`);
    assert.equal(valueOf(await t.web.fill(refOf(page, 'Phone'), '5551234'), 'Phone'), '555-123-4');
  });

  test('spreads a code over its boxes', async () => {
    const page = await t.load(
      `<p oninput="event.target.nextElementSibling?.focus()"><input maxlength=1 aria-label=First>${'<input maxlength=1>'.repeat(5)}</p><button onclick="saw([...document.querySelectorAll('input')].map((box) => box.value).join(''))">Go</button>`,
    );
    assert.equal(valueOf(await t.web.fill(refOf(page, 'First'), '493 817'), 'First'), 'filled');
    await t.web.click(refOf(page, 'Go'));
    assert.deepEqual(t.site.seen, ['493817']);
  });

  test('replaces rich text, and enters long text at once', async () => {
    const page = await t.load(
      '<div id=rich contenteditable aria-label=Rich><p>old <b>text</b></p><p>more</p></div><textarea id=long aria-label=Long oninput="edits++"></textarea><script>var edits = 0</script>',
    );
    assert.equal((await t.web.fill(refOf(page, 'Rich'), 'one\ntwo')).events, undefined);
    await t.web.fill(refOf(page, 'Long'), 'word '.repeat(20_000));
    assert.equal(await t.web.evaluate('[rich.textContent, long.value.length, edits]'), '["onetwo",100000,1]');
  });
});

test('type and press send real keys, in both vocabularies', async () => {
  const page = await t.load(
    '<input aria-label=Field onkeydown="keys.push(event.key)"><script>const keys = []</script>',
  );
  await t.web.click(refOf(page, 'Field'));
  await t.web.type('Hé+');
  for (const combo of ['BackSpace', 'Left', 'shift+a', 'pgdn', 'ctrl++']) await t.web.press(combo);
  assert.equal(
    await t.web.evaluate('keys.join(" ") + "|" + document.activeElement.value'),
    '"H é + Backspace ArrowLeft Shift A PageDown Control +|HAé"',
  );
  await failure(t.web.press('ctrl+'), 'INVALID_ARGUMENT');
});

test('select takes labels or values, and lists the options when there is no such one', async () => {
  const report = 'onchange="saw([...selectedOptions].map((o) => o.value))"';
  const page = await t.load(
    `<select aria-label=One ${report}><option value=a>Åland<option value=b>Belize<option disabled>Chad</select><select multiple aria-label=Many ${report}><option>x<option>y<option>z</select>`,
  );
  assert.equal(valueOf(await t.web.select(refOf(page, 'One'), 'b'), 'One'), 'Belize');
  await t.web.select(refOf(page, 'One'), ['aland']);
  await t.web.select(refOf(page, 'Many'), ['x', 'z']);
  assert.match((await failure(t.web.select(refOf(page, 'One'), 'Peru'), 'INVALID_VALUE')).message, /"Åland", "Belize"/);
  assert.match((await failure(t.web.select(refOf(page, 'One'), 'Chad'), 'INVALID_VALUE')).message, /disabled/);
  assert.deepEqual(t.site.seen, ['b', 'a', 'x,z']);
});

test('select opens a list that the page draws itself', async () => {
  const page = await t.load(
    '<button role=combobox aria-label=Size aria-expanded=false onclick="list.hidden = false"></button><ul id=list role=listbox hidden onclick="saw(event.target.textContent)"><li role=option>Small<li role=option>Large</ul>',
  );
  await t.web.select(refOf(page, 'Size'), 'Large');
  assert.deepEqual(t.site.seen, ['Large']);
});

test('select keeps to its own list, and never presses a plain button', async () => {
  const list = (name, option) => `<ul role=listbox aria-label=${name} onclick="saw(1)"><li role=option>${option}</ul>`;
  const page = await t.load(`<button ${HIT}>Delete</button>${list('Fruit', 'Pear')}${list('Cars', 'Fiat')}`);
  await failure(t.web.select(refOf(page, 'Delete'), 'Pear'), 'WRONG_ELEMENT');
  assert.match((await failure(t.web.select(refOf(page, 'Fruit'), 'Fiat'), 'INVALID_VALUE')).message, /shows "Pear"/);
  assert.deepEqual(t.site.seen, []);
});

test('check on a row ticks its box', async () => {
  await t.load(`<div id=row onclick="saw(event.target.localName)">Task of the day <input type=checkbox></div>`);
  await t.web.check({ selector: '#row' });
  assert.deepEqual(t.site.seen, ['input']);
});

test('a control that moves itself when pressed is pressed once', async () => {
  const page = await t.load(
    `<button onmousedown="saw('press'); insertAdjacentHTML('beforebegin', '<p style=height:90px>Row</p>')">Add</button>`,
  );
  await t.web.click(refOf(page, 'Add'));
  assert.deepEqual(t.site.seen, ['press']);
});

test('submit is left out when the text alone has sent the form', async () => {
  const page = await t.load(
    '<form onsubmit="saw(1); return false"><input aria-label=Pin oninput="form.requestSubmit()"></form>',
  );
  assert.match((await t.web.fill(refOf(page, 'Pin'), '12', true)).events.join(), /Enter was not pressed/);
  assert.deepEqual(t.site.seen, ['1']);
});

test('typing stops, and says so, when the page leaves', async () => {
  await t.web.click(
    refOf(
      await t.load('<form action=/next><input aria-label=One></form>', { '/next': '<input autofocus aria-label=Two>' }),
      'One',
    ),
  );
  const page = await t.web.type('a\nbc');
  assert.deepEqual([valueOf(page, 'Two'), /stopped early/.test(page.events)], [undefined, true]);
});

test('evaluate does not disturb an action that is settling', async () => {
  const page = await t.load(`<button onclick="fetch('/say?wait=400').then(() => add('Done'))">Go</button>`);
  const [after] = await Promise.all([t.web.click(refOf(page, 'Go')), sleep(150).then(() => t.web.evaluate('1'))]);
  assert.ok(namesOf(after).includes('Done'));
});

test('check clicks only when it has to, and notices a box that refuses', async () => {
  const page = await t.load(
    '<label><input type=checkbox onchange="saw(checked)">Box</label><input type=checkbox aria-label=Stuck onclick="return false">',
  );
  for (const on of [true, undefined, false, false]) await t.web.check(refOf(page, 'Box'), on);
  assert.deepEqual(t.site.seen, ['true', 'false']);
  await failure(t.web.check(refOf(page, 'Stuck')), 'INVALID_VALUE');
});

test('drag works with HTML drag and drop', async () => {
  await t.load(
    `<p id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>${SPACE}<p id=b ondragover="return false" ondrop="saw(event.dataTransfer.getData('text')); return false">Done</p>`,
  );
  await t.web.drag({ selector: '#a' }, { selector: '#b' });
  assert.deepEqual(t.site.seen, ['card']);
});

test('drag works with pointer events', async () => {
  await t.load(
    `<p id=a onpointerdown="moves = 0">Card</p><p id=b style="margin-top:200px" onpointerup="saw(moves > 2)">Done</p><script>onpointermove = (e) => e.buttons && moves++</script>`,
  );
  await t.web.drag({ selector: '#a' }, { selector: '#b' });
  assert.deepEqual(t.site.seen, ['true']);
});

test('scroll moves the page or a pane, and waits for what that loads', async () => {
  const page =
    await t.load(`<div aria-label=Pane style="height:99px;overflow:auto" onscroll="add('Pane moved')">${SPACE}</div>${SPACE}<p id=end>End</p>
    <script>new IntersectionObserver(([it]) => it.isIntersecting && fetch('/say?wait=80').then(() => add('More'))).observe(end)</script>`);
  assert.ok(namesOf(await t.web.scroll({ direction: 'down', target: refOf(page, 'Pane') })).includes('Pane moved'));
  assert.match((await t.web.scroll({ direction: 'up' })).events.join(), /any further/);
  assert.ok(namesOf(await t.web.scroll({ direction: 'bottom' })).includes('More'));
});

describe('run', () => {
  const form = `<input aria-label=Name id=who><button onclick="setTimeout(() => add('Hello ' + who.value), 60)">Greet</button>`;

  test('settles between steps and returns one page', async () => {
    const page = await t.load(form);
    const last = await t.web.run([
      { action: 'fill', target: refOf(page, 'Name'), text: 'Ada' },
      { action: 'click', target: { name: 'Greet' } },
      { action: 'click', target: { name: 'Hello Ada' }, count: 2 },
    ]);
    assert.deepEqual(last.elements.at(-1).states, ['focused']);
  });

  test('stops at the first failure and names the step', async () => {
    await t.load(form);
    const greet = { action: 'click', target: { name: 'Greet' } };
    const error = await failure(
      t.web.run([greet, { action: 'fill', target: { name: 'Greet' }, text: 'x' }, greet]),
      'WRONG_ELEMENT',
    );
    assert.match(error.message, /^Step 2 of 3 \(fill\)/);
    assert.equal(error.effectMayHaveCommitted, true);
    assert.match(
      (await failure(t.web.run([greet, { action: 'evaluate', expression: '1' }]), 'INVALID_ARGUMENT')).message,
      /none was run/,
    );
    assert.equal((await t.web.snapshot({ find: 'Hello' })).elements.length, 1);
  });
});
