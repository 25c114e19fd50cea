// The ways in which component libraries, editors and input masks build their controls.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const read = async (expression) => JSON.parse(await t.web.evaluate(expression));
const elementNamed = (page, name) => page.elements.find((element) => element.name === name);
const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';

describe('each control is listed once', () => {
  const cases = {
    'a component that wraps a button': [
      `<span id=host style=display:inline-block>Save</span><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button><slot></slot></button>'; host.onclick = () => {}</script>`,
      ['Save'],
    ],
    'a switch drawn inside its label': [
      '<label><span onmousedown=1 style="display:inline-block;width:30px;height:20px"><input type=checkbox style=opacity:0></span>Wifi</label>',
      ['Wifi'],
    ],
    'a label that passes its click on': [
      '<div id=age-label onclick=1>Age</div><div role=combobox aria-labelledby=age-label>Ten</div>',
      ['Age'],
    ],
    'a rating made of radio buttons': [
      '<span style=cursor:pointer><label><input type=radio hidden>One</label><label><input type=radio hidden>Two</label></span>',
      ['One', 'Two'],
    ],
    'the cross on a chip': [
      '<div role=button><span>Draft</span><svg class=delete-icon width=16 height=16></svg></div><script>document.querySelector("svg").onclick = () => {}</script>',
      ['Draft', 'delete'],
    ],
    'the parts of an empty date': [
      '<div role=group><div style=opacity:0><span onclick=1><span role=spinbutton aria-label=Month>MM</span>/</span></div></div>',
      ['Month'],
    ],
    'a caption that a double click edits': [
      '<ul><li><label>Milk</label></ul><script>document.addEventListener("dblclick", () => {})</script>',
      ['Milk'],
    ],
    'a symbol, by its tooltip': [
      '<button title="Select parent">⬚</button><button title=Bold>B</button>',
      ['Select parent', 'B'],
    ],
    'an editor, not by its line numbers': [
      '<div><div aria-hidden=true>1 2</div><div contenteditable>a</div></div>',
      ['editor'],
    ],
    'what a control owns, but not its popup': [
      '<a href=# aria-owns=a>Read</a><span id=a>more</span><button aria-owns=b aria-expanded=true>Menu</button><p id=b>Items</p>',
      ['Read more', 'Menu'],
    ],
  };
  for (const [name, [html, names]] of Object.entries(cases))
    test(name, async () => assert.deepEqual(namesOf(await t.load(html)), names));
});

test('a headless page is told that there is a mouse', async () => {
  await t.load('');
  assert.equal(await read('matchMedia("(hover: hover) and (pointer: fine)").matches'), true);
});

test('a zero-width placeholder is no value', async () => {
  assert.equal(
    (await t.load('<div role=combobox aria-label=Age style=height:20px>&#8203;</div>')).elements[0].value,
    undefined,
  );
});

test('a choice is told from its twin by its question alone', async () => {
  const group = (question) =>
    `<div><div>${question}:</div><label><input type=radio>Light</label><label><input type=radio>Dark</label></div>`;
  assert.deepEqual(
    (await t.load(group('Day') + group('Night'))).elements.map(({ context }) => context),
    ['Day', 'Day', 'Night', 'Night'],
  );
});

test('a reused row gets a new ref, though its neighbour has gained a ripple', async () => {
  const page =
    await t.load(`<div id=list>${[1, 2, 3].map((at) => `<div role=button>Customer ${at}</div>`).join('')}</div>
    <button onclick="[...document.querySelectorAll('[role]')].forEach((row, at) => row.innerHTML = 'Customer ' + (at + 7) + (at === 1 ? '<i></i>' : ''))">Next</button>`);
  await t.web.click(refOf(page, 'Next'));
  for (const at of [1, 2, 3]) await failure(t.web.click(refOf(page, `Customer ${at}`)), 'STALE_REF');
});

describe('messages', () => {
  test('give a changed number with its line', async () => {
    const page = await t.load(
      '<p><b id=count>1</b> <span>left</span></p><button onclick="count.textContent = 2">Add</button>',
    );
    assert.deepEqual((await t.web.click(refOf(page, 'Add'))).messages, ['2 left']);
  });

  test('do not repeat controls or their labels', async () => {
    const page = await t.load(
      `<button onclick="this.textContent = 'Cancel'; fields.innerHTML = '<div>Who are you? <label>Name <input></label></div><p onclick=1>Skip</p>'">Edit</button><div id=fields></div>`,
    );
    assert.deepEqual((await t.web.click(refOf(page, 'Edit'))).messages, ['Who are you?']);
  });

  test("give a field's error without its help", async () => {
    const page = await t.load('<a href=/form>Send</a>', {
      '/form': '<div class=errors><p class=errorlist>Too short.</p><input><p>Use a long one.</p></div>',
    });
    assert.deepEqual((await t.web.click(refOf(page, 'Send'))).messages, ['Too short.']);
  });

  test('do not spell out a code that the page draws', async () => {
    const page = await t.load(
      `<div id=slots></div><input aria-label=Code autocomplete=one-time-code oninput="slots.innerHTML = this.value.replace(/./g, '<div>$&</div>')">`,
    );
    assert.deepEqual((await t.web.fill(refOf(page, 'Code'), '975310')).messages ?? [], []);
  });
});

describe('clicking', () => {
  test('a transparent field, through the box drawn over it', async () => {
    const page = await t.load(
      '<div style="position:relative;width:200px;height:30px" onclick="add(`Opened`)"><input aria-label=Colours readonly style="position:absolute;inset:0;opacity:0;z-index:-1"></div>',
    );
    assert.ok(elementNamed(await t.web.click(refOf(page, 'Colours')), 'Opened'));
  });

  test('behind a menu that switched the pointer off names the menu', async () => {
    const page = await t.load(
      '<style>body{pointer-events:none}</style><button>Edit</button><div role=menu aria-label=Options style=pointer-events:auto><p role=menuitem>Cut</div>',
    );
    assert.match((await failure(t.web.click(refOf(page, 'Edit')), 'COVERED')).message, /menu "Options"/);
  });

  test('what a script reveals on hover, by way of its row', async () => {
    const page =
      await t.load(`<p style="margin:500px 0 0 1000px">Invoice <button hidden onclick="add('Archived')">Archive</button><p>Tooltip<p>Order <button>Open</button></p>
      <script>document.querySelectorAll('p').forEach((row) => row.addEventListener('mouseenter', () => row.lastElementChild.hidden = false))</script>`);
    assert.deepEqual(namesOf(page), ['Invoice', 'Open']);
    const hovered = await t.web.hover(refOf(page, 'Invoice'));
    assert.ok(elementNamed(await t.web.click(refOf(hovered, 'Archive')), 'Archived'));
  });

  test('in a lazy frame, once it has been scrolled to', async () => {
    await t.load('<div style=height:9000px></div><iframe loading=lazy src=/comments></iframe>', {
      '/comments': '<button onclick="add(`Sent`)">Reply</button>',
    });
    const page = await t.web.scroll({ direction: 'bottom' });
    assert.ok(elementNamed(await t.web.click(refOf(page, 'Reply')), 'Sent'));
  });

  test('an area of an image map, and not its neighbour', async () => {
    const area = (name, coords) => `<area href=#${name} alt=${name} coords=${coords}>`;
    const page = await t.load(
      `<img src=${PIXEL} width=100 height=100 usemap=#map><map name=map>${area('small', '12,12,20,20')}${area('large', '0,0,100,100')}</map>`,
    );
    assert.match((await t.web.click(refOf(page, 'small'))).url, /#small$/);
    assert.match((await t.web.click(refOf(page, 'large'))).url, /#large$/);
  });

  test('an option of an open list', async () => {
    await t.load('<select size=2 aria-label=Size><option>S<option>M<option>L<option id=last>XL</select>');
    assert.equal(elementNamed(await t.web.click({ selector: '#last' }), 'Size').value, 'XL');
  });
});

describe('filling', () => {
  const slider = (
    moves,
  ) => `<div role=slider tabindex=0 aria-label=Volume aria-valuemin=0 aria-valuemax=1000 aria-valuenow=500 style=height:20px
    onkeydown='this.ariaValueNow = Number(this.ariaValueNow) + (${JSON.stringify(moves)}[event.key] ?? 0)'></div>`;

  test('a drawn slider moves by its keys', async () => {
    const volume = refOf(await t.load(slider({ ArrowUp: 1, ArrowDown: -1, PageUp: 50, PageDown: -50 })), 'Volume');
    for (const value of ['903', '480'])
      assert.equal(elementNamed(await t.web.fill(volume, value), 'Volume').value, value);
    assert.match((await failure(t.web.fill(volume, '1001'), 'INVALID_VALUE')).message, /from 0 to 1000/);
  });

  test('a slider stops at its nearest step, and says so', async () => {
    const page = await t.web.fill(refOf(await t.load(slider({ ArrowUp: 10, ArrowDown: -10 })), 'Volume'), '527');
    assert.match(page.events.join(), /now holds "530"/);
  });

  for (const [how, heard, events] of [
    ['follows its hidden input', 'oninput', undefined],
    [
      'hears only the pointer is not taken to have moved',
      'onpointermove',
      /slider that is drawn for e\d+ did not move/,
    ],
  ]) {
    test(`a slider that ${how}`, async () => {
      const page =
        await t.load(`<div style="width:200px;height:20px" ${heard}="thumb.style.marginLeft = range.value + 'px'">
        <input id=range type=range aria-label=Volume value=0 style="position:absolute;opacity:0"><div id=thumb style="width:9px;height:9px"></div></div>`);
      const after = await t.web.fill(refOf(page, 'Volume'), '70');
      if (events) assert.match(after.events.join(), events);
      else assert.equal(after.events, undefined);
    });
  }

  test('a part of a date is typed, and keeps its ref', async () => {
    const part = (name, text) =>
      `<span><span role=spinbutton contenteditable aria-label=${name} aria-valuemin=1 aria-valuemax=31>${text}</span>/</span>`;
    const page =
      await t.load(`<div role=group>${part('Month', 'MM')}${part('Day', 'DD')}</div><script>onbeforeinput = (event) => {
      event.preventDefault();
      if (event.data.length === 1) event.target.textContent = event.target.ariaValueNow = (event.target.ariaValueNow ?? '') + event.data;
    }</script>`);
    const { ref, value } = elementNamed(await t.web.fill(refOf(page, 'Month'), '11'), 'Month');
    assert.deepEqual([ref, value], [refOf(page, 'Month'), '11']);
    await failure(t.web.fill(refOf(page, 'Day'), '03/04/2031'), 'INVALID_VALUE');
  });

  const lines = Array.from({ length: 200 }, (_, index) => `line ${index}`).join('\n');

  test('an editor that draws only its last lines takes long text whole', async () => {
    const page = await t.load(
      `<div contenteditable aria-label=Code onpaste="event.preventDefault(); window.kept = event.clipboardData.getData('text/plain'); this.innerText = kept.split('\\n').slice(-40).join('\\n')">old</div>`,
    );
    assert.deepEqual((await t.web.fill(refOf(page, 'Code'), lines)).events ?? [], []);
    assert.equal(await read('kept'), lines);
  });

  test('a plain editor takes long text too, and typing goes on at its end', async () => {
    await t.web.fill(refOf(await t.load('<div id=notes contenteditable aria-label=Notes>old</div>'), 'Notes'), lines);
    await t.web.type('!');
    assert.equal(await read('notes.innerText'), `${lines}!`);
  });

  test("a code's digits are not secrets one by one", async () => {
    const page = await t.load(
      `${[1, 2, 3, 4, 5, 6].map((at) => `<input maxlength=1 size=1 aria-label="Digit ${at}">`).join('')}<button>7</button><button>Echo 729415</button>`,
    );
    assert.deepEqual(namesOf(await t.web.fill(refOf(page, 'Digit 1'), '729415')).slice(-2), ['7', 'Echo [redacted]']);
  });
});

describe('waiting', () => {
  test('on a page whose polyfill has replaced DOM methods', async () => {
    const page =
      await t.load(`<p>${'Words. '.repeat(100)}</p><button onclick="setTimeout(add, 50, 'Done')">Go</button><script>
      var errors = [];
      onerror = (message) => errors.push(message);
      document.addEventListener('dblclick', () => {});
      Document.prototype.querySelectorAll = () => ({ length: 0 });
    </script>`);
    assert.ok(elementNamed(await t.web.click(refOf(page, 'Go')), 'Done'));
    assert.deepEqual(await read('errors'), []);
  });

  test('only once for the timer that takes a ripple away', async () => {
    await t.load(`<style>@keyframes ripple{to{opacity:0}}i{animation:ripple 950ms}</style><p id=count>0</p>
      <button onclick="count.textContent++; const i = this.appendChild(document.createElement('i')); setTimeout(() => i.remove(), 950)">Go</button>`);
    for (const ripples of [0, 1]) {
      await t.web.click({ name: 'Go' });
      assert.equal(await read('document.querySelectorAll("i").length'), ripples);
    }
  });

  test('for an entrance until it is in sight, and no longer', async () => {
    const entering = (from, place) =>
      t.load(`<style>@keyframes enter{from{${from}}}</style><button onclick="panel.hidden = false">Go</button>
      <div id=panel hidden style="animation:enter 1400ms linear;${place}">Text <button>Inside</button></div>`);
    assert.ok(elementNamed(await t.web.click(refOf(await entering('opacity:0', ''), 'Go')), 'Inside'));
    assert.equal(await read('panel.getAnimations().length'), 1);
    assert.ok(
      elementNamed(
        await t.web.click(refOf(await entering('transform:translateX(100%)', 'position:fixed;right:0'), 'Go')),
        'Inside',
      ),
    );
  });
});
