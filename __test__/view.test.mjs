import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { rememberPage, renderChanges, renderPage } from '@intentic/browser';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const bare = (text) => text.replace(/\[e\d+\] /g, '');
const linesOf = (page) => bare(renderPage(page)).split('\n').slice(3);

/** An app that draws everything again after each click. */
const INBOX = `<style>.mail{display:flex;gap:9px;cursor:pointer}.tools{visibility:hidden}.mail:hover .tools{visibility:visible}</style>
  <h1>Inbox</h1><div id=app></div><script>
  var mails = [['Ada', 'Lunch', 'Mon'], ['Bob', 'Taxes', 'Tue'], ['Cy', 'Rent', 'Wed']].map(([from, topic, day]) => ({ from, topic, day }));
  var draw = () => app.innerHTML = mails.map((mail, at) => '<div class=mail><input type=checkbox aria-label=Select data-at=' + at + (mail.on ? ' checked' : '') +
    '><div>' + mail.from + '</div><div>' + mail.topic + '</div><div>' + mail.day + '</div><div class=tools><button data-gone=' + at + '>Archive</button></div></div>').join('');
  app.onclick = ({ target: { dataset } }) => {
    if (dataset.at) mails[dataset.at].on = !mails[dataset.at].on;
    if (dataset.gone) saw(mails.splice(dataset.gone, 1)[0].from);
    draw();
  };
  draw();</script>`;
const boxesOf = (page) => page.elements.filter(({ role }) => role === 'checkbox');

describe('the view', () => {
  test('has the text among the controls, and a label only as a name', async () => {
    const page = await t.load(
      '<h1>Tea</h1><p>Was <s>$9</s>, now $7. <a href=/terms>Terms</a> apply.<p><label>Count <input value=2></label>',
    );
    assert.deepEqual(linesOf(page), [
      'heading "Tea"',
      '"Was ~~$9~~, now $7." link "Terms" "apply."',
      'textbox "Count" = "2"',
    ]);
  });

  test('gives a row one line, and names once what every row reveals', async () => {
    assert.deepEqual(linesOf(await t.load(INBOX)).slice(1), [
      'row "Ada | Lunch | Mon" checkbox "Select" = "unchecked"',
      'row "Bob | Taxes | Tue" checkbox "Select" = "unchecked"',
      'row "Cy | Rent | Wed" checkbox "Select" = "unchecked"',
      'Each row also has, on hover: "Archive".',
    ]);
  });

  test('keeps the column of an empty cell', async () => {
    const page = await t.load('<table><tr><th>Name<th>Note<th>Sum<tr><td>Ada<td><td>5</table>');
    assert.deepEqual(linesOf(page), ['"Name | Note | Sum"', '"Ada | | 5"']);
  });

  test('shows state that only a class or a style gives', async () => {
    const page = await t.load(
      `<style>b{cursor:pointer}</style><div><b class="tab active">All</b> <b class=tab>Mine</b></div>
      <p><button style="pointer-events:none;opacity:.5">Pay</button><p><input aria-label=Due placeholder=DD/MM/YYYY>`,
    );
    assert.deepEqual(linesOf(page), [
      'clickable "All" (selected) clickable "Mine"',
      'button "Pay" (disabled)',
      'textbox "Due" like "DD/MM/YYYY"',
    ]);
  });

  test('shows the whole screen, stays short, and names the headings further down', async () => {
    const part = (at) => `<h2>Part ${at}</h2><p>${`Sentence of part ${at}. `.repeat(40)}`;
    const text = renderPage(await t.load(Array.from({ length: 200 }, (_, at) => part(at)).join('')));
    assert.ok(text.includes('Sentence of part 2.') && text.length < 7000, `${text.length} characters`);
    assert.match(text, /Not shown: \d+ elements below, with "Part \d+", /);
  });

  const unseen = {
    'in the colour of its background': '<p style="color:#fff;background:#fff">Secret order',
    'off the page': '<p style="position:absolute;left:-9999px">Secret order',
    'of no size': '<p style="font-size:0">Secret order',
    'that is transparent': '<p style="opacity:0">Secret order',
    'on the back of a card':
      '<div style="backface-visibility:hidden;transform:rotateY(180deg)"><button>Secret order</button></div>',
  };
  for (const [where, html] of Object.entries(unseen)) {
    test(`leaves out text ${where}, as text() does`, async () => {
      assert.deepEqual(linesOf(await t.load(`<p>Welcome</p>${html}`)), ['"Welcome"']);
      assert.equal(await t.web.text(), 'Welcome');
    });
  }

  test('leaves out the page behind a fullscreen element', async () => {
    await t.load(
      '<a href=/away>Away</a><div><button onclick="this.parentNode.requestFullscreen()">Enlarge</button></div>',
    );
    await t.web.click({ name: 'Enlarge' });
    assert.deepEqual(namesOf(await t.web.snapshot()), ['Enlarge']);
  });

  test('lists a box that is squeezed away inside its label', async () => {
    await t.load(
      '<label style=cursor:pointer><span style="position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"><input type=checkbox></span><div style=cursor:pointer>Gift</div></label>',
    );
    assert.deepEqual(linesOf(await t.web.snapshot()), ['checkbox "Gift" = "unchecked"']);
    assert.equal((await t.web.check({ name: 'Gift' })).elements[0].value, 'checked');
  });

  test('tells a message whole, with the link in it', async () => {
    await t.load('<a href=/saved>Save</a>', {
      '/saved': '<p class=success>The group “<a href=/1>Packers</a>” was added.',
    });
    assert.deepEqual((await t.web.click({ name: 'Save' })).messages, ['The group “Packers” was added.']);
  });

  test('names a swatch by its colour', async () => {
    const page = await t.load('<div style="width:20px;height:20px;cursor:pointer;background:teal"></div>');
    assert.deepEqual(namesOf(page), ['#008080']);
  });

  test('lists a link with no address that looks like one', async () => {
    const page = await t.load('<a style="color:blue;text-decoration:underline">More</a> <a name=top>Top</a>');
    assert.deepEqual(namesOf(page), ['More']);
  });

  test('lists an icon whose image has yet to arrive', async () => {
    await t.load(
      `<button onclick="setInterval(() => cart.innerHTML ||= '<a href=/cart title=Cart><img src=/icon?wait=9000></a>', 1200)">Go</button><div id=cart></div>`,
    );
    await t.web.click({ name: 'Go' });
    await t.web.evaluate(`new Promise((done) => setInterval(() => cart.firstChild && done(), 20))`);
    assert.deepEqual(namesOf(await t.web.snapshot()), ['Go', 'Cart']);
  });
});

describe('after a redraw', () => {
  test('refs still work, and the change is the row alone', async () => {
    const page = await t.load(INBOX);
    const [first, second] = boxesOf(page);
    const ticked = await t.web.check(first.ref);
    const changed = bare(renderChanges(page, ticked)).split('\n');
    assert.equal(changed.length, 2, changed.join('\n'));
    assert.match(changed[1], /^row "Ada \| Lunch \| Mon" checkbox "Select" = "checked"/);
    assert.deepEqual(
      boxesOf(await t.web.check(second.ref)).map(({ value }) => value),
      ['checked', 'checked', 'unchecked'],
    );
  });

  test('a ref follows its row, and dies with it', async () => {
    const [ada, bob] = boxesOf(await t.load(INBOX));
    await t.web.click({ name: 'Archive', in: 'Ada' });
    await failure(t.web.check(ada.ref), 'STALE_REF');
    assert.match(bare(renderPage(await t.web.check(bob.ref))), /"Bob \| Taxes \| Tue" checkbox "Select" = "checked"/);
  });

  test('a ref outlives a new count, and two drawings in a row', async () => {
    const link = (count) => `<a href=#in onclick=saw(${count})>Inbox <span class=count>${count}</span></a>`;
    const page = await t.load(
      `<nav>${link(6)}</nav><button onclick="for (const html of ['${link(6)}', '${link(5)}']) document.querySelector('nav').innerHTML = html">Read</button>`,
    );
    await t.web.click(refOf(page, 'Read'));
    await t.web.click(refOf(page, 'Inbox 6'));
    assert.deepEqual(t.site.seen, ['5']);
  });

  test('a ref is not passed to one of several that read the same', async () => {
    const page = await t.load(
      `<ul>${'<li>Tea <button>Remove</button>'.repeat(2)}</ul><button onclick="document.querySelector('ul').innerHTML += ''">Draw</button>`,
    );
    await t.web.click(refOf(page, 'Draw'));
    await failure(t.web.click(page.elements[0].ref), 'STALE_REF');
  });

  test("a ref is not passed to the same button of another record's page", async () => {
    const page = await t.load(
      `<main><h1>Ada</h1><button>Delete</button></main><button onclick="document.querySelector('main').innerHTML = '<h1>Bob</h1><button>Delete</button>'">Next</button>`,
    );
    await t.web.click(refOf(page, 'Next'));
    await failure(t.web.click(refOf(page, 'Delete')), 'STALE_REF');
  });

  test('closing a dialog does not tell the page behind it again', async () => {
    const page = await t.load(
      `${INBOX}<button onclick=box.showModal()>Ask</button><dialog id=box><button onclick=box.close()>No</button></dialog>`,
    );
    const seen = rememberPage(page, await t.web.click({ name: 'Ask' }));
    assert.equal(renderChanges(seen, await t.web.click({ name: 'No' })), 'The dialog closed.');
  });
});

describe('a target by name', () => {
  const row = (name) => `<tr><td>${name}<td><button onclick="saw('${name}')">Approve</button>`;
  const TABLE = `<table>${['Aspirin', 'Omeprazole', 'Zinc'].map(row).join('')}</table>`;

  test('is picked by its row, or by its place among equals', async () => {
    await t.load(TABLE);
    for (const among of [{ in: 'omeprazole' }, { nth: 1 }, { nth: -1 }])
      await t.web.click({ name: 'Approve', ...among });
    assert.deepEqual(t.site.seen, ['Omeprazole', 'Aspirin', 'Zinc']);
  });

  test('is refused when several or none fit', async () => {
    await t.load(TABLE);
    assert.match((await failure(t.web.click({ name: 'Approve' }), 'AMBIGUOUS')).message, /Aspirin.*Zinc/s);
    await failure(t.web.click({ name: 'Approve', in: 'Insulin' }), 'NOT_FOUND');
    await failure(t.web.click({ name: 'Approve', nth: 4 }), 'NOT_FOUND');
    assert.deepEqual(t.site.seen, []);
  });

  test('can be the caption before a field or a dropdown with no ARIA', async () => {
    await t.load(`<p>Max lines <input aria-label=input-4 onchange=saw(value)></p>
      <div style=display:flex>Format <div class=dropdown style=cursor:pointer><div onclick="menu.hidden = false">Short</div>
      <div id=menu hidden onclick="saw(event.target.textContent); hidden = true"><div>Short</div><div>Long</div></div></div></div>`);
    await t.web.fill({ name: 'Max lines' }, '5', true);
    await t.web.select({ name: 'Format' }, 'Long');
    assert.deepEqual(t.site.seen, ['5', 'Long']);
  });

  test('is the whole name before a part of one', async () => {
    await t.load(
      ['Save', 'Save as', 'Rename F2'].map((name) => `<button onclick="saw('${name}')">${name}</button>`).join(''),
    );
    for (const name of ['Save', 'Rename']) await t.web.click({ name });
    assert.deepEqual(t.site.seen, ['Save', 'Rename F2']);
  });
});

describe('data', () => {
  const row = (at) => `<tr><td><a href=/item/${at}>Item ${at}</a><td>$${at}.50`;
  const PRICES = `<table><thead><tr><th>Name<th>Price<tbody>${Array.from({ length: 500 }, (_, at) => row(at)).join('')}</table>`;

  test('find gives whole rows for several phrases, under their headings', async () => {
    await t.load(PRICES);
    assert.deepEqual(linesOf(await t.web.snapshot({ find: ['$420.50', 'item 499'] })), [
      '"Name | Price"',
      'link "Item 420" "$420.50"',
      'link "Item 499" "$499.50"',
    ]);
  });

  test('find prefers the start of a word to its middle', async () => {
    await t.load('<p>Edited at 5<p>Credit notes');
    assert.deepEqual(linesOf(await t.web.snapshot({ find: 'edit' })), ['"Edited at 5"']);
    assert.deepEqual(linesOf(await t.web.snapshot({ find: 'redit' })), ['"Credit notes"']);
  });

  test('find takes a state as it is shown', async () => {
    await t.load('<p><button>Open</button><p><button disabled>Pay</button>');
    assert.deepEqual(namesOf(await t.web.snapshot({ find: '(disabled)' })), ['Pay']);
  });

  test('rows gives all of a table, with its links', async () => {
    await t.load(PRICES);
    const { columns, rows } = await t.web.rows();
    assert.deepEqual([columns, rows.length], [['Name', 'Price'], 500]);
    assert.deepEqual(rows[499], { cells: ['Item 499', '$499.50'], links: [`${t.site.origin}/item/499`] });
  });
});

test("a row of filters under a table's headings is neither its columns nor a row", async () => {
  await t.load(`<table><thead><tr><th>Name<th>City<tr><th><input aria-label=a><th><input aria-label=b>
    <tr><td><input aria-label=c><td>
    <tbody><tr><td>Ada<td>London<tr><td>Grace<td>New York</table>`);
  const { columns, rows } = await t.web.rows();
  assert.deepEqual([columns, rows.length], [['Name', 'City'], 2]);
});

test('a button that a style unlocks, with no change to the document, is no longer listed as disabled', async () => {
  const states = ({ elements }) => elements.find(({ name }) => name === 'Send').states;
  const page = await t.load(`<style>form:invalid button { pointer-events: none }</style>
    <form><input aria-label=Name required><p><button>Send</button></form>`);
  assert.deepEqual(states(page), ['disabled']);
  assert.equal(states(await t.web.fill({ name: 'Name' }, 'Ada')), undefined);
});

test('words on show are found before those that hovering reveals in every row', async () => {
  const rows = ['Ada', 'Bob', 'Cy'].map((name) => `<li>${name} <button>Remind me</button>`).join('');
  await t.load(
    `<style>li:not(:hover) button { visibility: hidden }</style><p>Reminders: 2</p><ul style=margin-top:99px>${rows}</ul>`,
  );
  assert.deepEqual((await t.web.snapshot({ find: 'remind' })).lines, [['Reminders: 2']]);
  assert.equal((await t.web.snapshot({ find: 'remind me' })).lines.length, 3);
});

test("a name that is only a row's text is refused with that row's controls", async () => {
  await t.load(
    '<a href=#>Credit</a><ul><li>Aspirin <button>Actions</button><li>Edit distance <button>Stop</button></ul>',
  );
  await assert.rejects(t.web.click({ name: 'Edit' }), {
    code: 'NOT_FOUND',
    message: /Similar: button "Stop" \(e\d+\)\.$/,
  });
});
