import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BrowserTimeoutError } from '@intentic/browser';
import { browserTools } from '@intentic/browser/tools';
import { eventually, failure, setUp } from './support/harness.mjs';

const t = setUp();

const toolsOf = () => Object.fromEntries(browserTools(t.web).map((tool) => [tool.name.replace('browser_', ''), tool]));

/** A new set of tools that has been shown `html`. */
async function shown(html, pages) {
  await t.load(html, pages);
  const tools = toolsOf();
  await tools.snapshot.run();
  return tools;
}

const valueOf = async (expression) => JSON.parse(await t.web.evaluate(expression));

describe('a batch holds its tab', () => {
  const typeInto = (id) => [
    { action: 'click', target: { selector: `#${id}` } },
    { action: 'type', text: id.repeat(4) },
  ];

  test('against another batch, and against a single action', async () => {
    await t.load('<input id=a><input id=b><input id=c>');
    await Promise.all([t.web.run(typeInto('a')), t.web.click({ selector: '#c' }), t.web.run(typeInto('b'))]);
    assert.deepEqual(await valueOf('[a.value, b.value, c.value]'), ['aaaa', 'bbbb', '']);
  });

  test('also the one that it opens', async () => {
    await t.load('<p>Start', { '/form': '<button onclick="saw(location.search)">Send</button>' });
    const send = (query) => [
      { action: 'open', url: `${t.site.origin}/form${query}` },
      { action: 'click', target: { name: 'Send' } },
      { action: 'closeTab' },
    ];
    await Promise.all([t.web.run(send('?a')), t.web.run(send('?b'))]);
    assert.deepEqual(t.site.seen, ['?a', '?b']);
  });

  test('but not against a wait, and lets go when it is aborted', async () => {
    await t.load('<input id=a oninput="out.textContent = value"><p id=out>');
    await Promise.all([t.web.waitFor({ text: 'aaaa' }), t.web.run(typeInto('a'))]);
    const stuck = new AbortController();
    const batch = t.web.run([{ action: 'waitFor', text: 'Never' }, ...typeInto('a')], { signal: stuck.signal });
    const { message } = await failure(t.web.press('x', { timeoutMs: 100 }), 'TIMEOUT');
    assert.match(message, /an earlier batch/);
    stuck.abort();
    await failure(batch, 'ABORTED');
    await t.web.press('y');
    assert.equal(await valueOf('a.value'), 'aaaay');
  });
});

describe('steps as a model writes them', () => {
  const FORM = `<input aria-label=Title id=month><select aria-label=Status id=state><option>Draft<option>Paid</select>
    <input type=checkbox aria-label=Urgent id=urgent>
    <button onclick="saw([month.value, state.value, urgent.checked].join()); out.textContent = 'Saved'">Save</button><p id=out role=status>`;

  test('need no action where the fields imply it', async () => {
    const { act } = await shown(FORM);
    const steps = [
      { name: 'Title', text: 'March' },
      { name: 'Status', values: ['Paid'] },
      { name: 'Urgent', on: true },
      { name: 'Save' },
    ];
    assert.equal(await act.run({ steps, quiet: true }), 'Message: "Saved"');
    assert.deepEqual(t.site.seen, ['March,Paid,true']);
  });

  test('may have every other field blank, in every tool', async () => {
    const tools = await shown(FORM);
    const blank = ({ type, enum: choices }) => choices?.[0] ?? { string: '', array: [], boolean: false }[type] ?? 0;
    const blanks = ({ properties }) =>
      Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, blank(schema)]));
    const use = (name, input) => tools[name].run({ ...blanks(tools[name].inputSchema), ...input });
    const step = (input) => ({ ...blanks(tools.act.inputSchema.properties.steps.items), ...input });
    await use('fill', { name: 'Title', text: 'May' });
    await use('key', { key: '!' });
    await use('click', { name: 'Urgent' });
    const steps = [
      { action: 'select', name: 'Status', values: ['Paid'] },
      { action: 'click', name: 'Save' },
      { action: 'waitFor', text: 'Saved' },
    ];
    await use('act', { steps: steps.map(step) });
    assert.deepEqual(t.site.seen, ['May!,Paid,true']);
    for (const name of ['open', 'snapshot', 'read']) assert.match(await use(name), /Save/);
    for (const name of ['tabs', 'console', 'pdf', 'screenshot']) await use(name);
  });

  test('look in between, and every look is answered', async () => {
    const tab = (name, price) => `<button onclick="out.innerHTML = '<a href=#>Price ${price}</a>'">${name}</button>`;
    const { act } = await shown(`${tab('Tea', 3)}${tab('Coffee', 4)}${tab('Milk', 5)}<p id=out></p>`);
    const steps = [{ name: 'Tea' }, { find: ['price'] }, { name: 'Coffee', find: 'price' }, { name: 'Milk' }];
    const answer = await act.run({ steps: [...steps, { action: 'read', selector: '#out' }] });
    assert.match(answer, /^Step 2:\n.*Price 3.*\nStep 3:\n.*Price 4.*\nStep 5:\nPrice 5/);
  });

  test('find cuts an answer to its rows and the notices, and the rest still counts as unseen', async () => {
    const { click, key } = await shown(
      `<button onclick="add('Apples'); add('Pears'); alert('Stocked')">Fill</button>${'<p><a href=#>Filler</a></p>'.repeat(5)}`,
    );
    const answer = await click.run({ name: 'Fill', find: 'pears' });
    assert.match(answer, /"Pears"[^]*Stocked/);
    assert.doesNotMatch(answer, /Filler|Page:/);
    assert.match(await key.run({ key: 'F9' }), /Apples/);
  });

  test('a find that finds nothing is followed by what did change', async () => {
    const { click } = await shown(`<button onclick="add('Apples')">Fill</button>`);
    assert.match(await click.run({ name: 'Fill', find: ['plums'] }), /^Nothing has "plums"\.\n[^]*Apples/);
  });

  test('name an element by its row, and read a table whole or with its links', async () => {
    const row = (_, n) =>
      `<tr><td><a href=/tea/${n}>Tea ${n}</a><td>${'leaf '.repeat(10)}<td><button onclick=saw(${n})>Order</button>`;
    const { click, act, rows, snapshot } = await shown(
      `<table><tr><th>Tea<th>Note<th>${Array.from({ length: 400 }, row).join('')}</table>`,
    );
    await click.run({ name: 'Order', in: 'Tea 377' });
    assert.deepEqual(t.site.seen, ['377']);
    const first = await act.run({ steps: [{ action: 'rows' }] });
    const rest = await rows.run({ offset: Number(/offset (\d+)\.$/.exec(first)[1]), href: true });
    assert.deepEqual(`${first}\n${rest}`.match(/(?<=^"Tea )\d+/gm).map(Number), [...Array(400).keys()]);
    assert.match(rest, /Tea 399 .* to ".*\/tea\/399"\nRows: 400\.$/);
    assert.doesNotMatch(first, /\/tea\//);
    assert.match(await snapshot.run({ find: ['Tea 212', 'Tea 313'], href: true }), /\/tea\/212"[^]*\/tea\/313"/);
  });

  test('are described in schemas that every provider accepts', () => {
    const KEYWORDS = ['type', 'properties', 'items', 'enum', 'required', 'description', 'additionalProperties'];
    function check(schema) {
      assert.deepEqual(
        Object.keys(schema).filter((key) => !KEYWORDS.includes(key)),
        [],
      );
      assert.match(schema.type, /^(string|number|integer|boolean|array|object)$/);
      if (schema.type === 'array') check(schema.items);
      if (!schema.properties) return;
      assert.ok(Object.keys(schema.properties).every((name) => /^[a-z]\w{0,63}$/i.test(name)));
      assert.ok((schema.required ?? []).every((name) => name in schema.properties));
      Object.values(schema.properties).forEach(check);
    }
    for (const { name, inputSchema } of browserTools(t.web, { evaluate: true })) {
      assert.match(name, /^[a-z_]{1,64}$/);
      check(inputSchema);
    }
  });

  test('a second single action is told of batches, once', async () => {
    const { key } = await shown('<p>Plain');
    const told = [];
    for (let count = 0; count < 3; count++) told.push(/browser_act/.test(await key.run({ key: 'F9' })));
    assert.deepEqual(told, [false, true, false]);
  });
});

describe('a failure', () => {
  const PAY = `<button onclick="add('Receipt'); out.textContent = 'Payment taken'">Pay</button><p id=out role=status></p>
    <button onclick="for (const end = Date.now() + 1500; Date.now() < end; );">Freeze</button>`;

  test('says which steps ran, and shows their looks, messages and changes', async () => {
    const { act } = await shown(PAY);
    const steps = [{ action: 'read' }, { name: 'Pay' }, { name: 'Nowhere' }, { name: 'Pay' }];
    const error = await failure(act.run({ steps }), 'NOT_FOUND');
    assert.match(error.message, /^Step 3 of 4 \(click\) failed, and only steps 1 to 2 ran: Nothing matches/);
    for (const part of [/Step 1:\nPay/, /Message: "Payment taken"/, /\[e\d+\] button "Receipt"/])
      assert.match(error.message, part);
    assert.doesNotMatch(error.message, /may have taken effect|snapshot/);
  });

  test('says that a step may have taken effect only if that very step sent input', async () => {
    const { act } = await shown(PAY);
    const waited = await failure(act.run({ steps: [{ action: 'waitFor', text: 'Never' }], timeoutMs: 200 }), 'TIMEOUT');
    assert.doesNotMatch(waited.message, /may have taken effect/);
    const frozen = await act.run({ steps: [{ name: 'Freeze' }], timeoutMs: 1000 }).catch((error) => error);
    assert.ok(frozen instanceof BrowserTimeoutError && frozen.effectMayHaveCommitted, frozen);
    assert.match(frozen.message, /may have taken effect/);
  });
});

describe('notices', () => {
  const DECLINE = `<button onclick="alert('Card declined'); out.textContent = 'Try another'">Pay</button><p id=out role=alert></p>`;

  test('stay on the page state until the next action', async () => {
    await t.load(DECLINE);
    const { events, messages } = await t.web.click({ name: 'Pay' });
    assert.deepEqual([events, messages], [['An alert said "Card declined", and was accepted.'], ['Try another']]);
    for (const page of [await t.web.settleAfterAction(), await t.web.snapshot()])
      assert.deepEqual([page.events, page.messages], [events, messages]);
    for (const page of [await t.web.press('F9'), await t.web.snapshot()])
      assert.deepEqual([page.events, page.messages], [undefined, undefined]);
  });

  test('of a failed batch reach the next look', async () => {
    await t.load(DECLINE);
    const steps = ['Pay', 'Nowhere'].map((name) => ({ action: 'click', target: { name } }));
    await failure(t.web.run(steps), 'NOT_FOUND');
    const { events, messages } = await t.web.snapshot();
    assert.deepEqual([events.length, messages], [1, ['Try another']]);
  });

  test('are told once by the tools', async () => {
    const { click, snapshot } = await shown(DECLINE);
    assert.match(await click.run({ name: 'Pay' }), /Message: "Try another"[^]*Card declined/);
    assert.doesNotMatch(await snapshot.run(), /Message:|Event:/);
  });

  test('name our own actions only in our own tools', async () => {
    const { click } = await shown('<button onclick=print()>Print</button>');
    assert.match(await click.run({ name: 'Print' }), /printed.*Use pdf/);
    assert.deepEqual((await t.web.click({ name: 'Print' })).events, ['The page asked to be printed, and was not.']);
  });
});

test('a tab has a short id, which no later tab gets', async () => {
  await t.load('<p>First');
  const newest = async () => (await t.web.tabs()).at(-1).id;
  await t.web.open('about:blank');
  const closed = await newest();
  assert.match(closed, /^t\d+$/);
  await t.web.closeTab(closed);
  await t.web.open('about:blank');
  await eventually(async () => (await newest()) !== closed);
  await failure(t.web.selectTab(closed), 'TAB_CLOSED');
});

test('what a dialog asked is not told once a later step has answered it', async () => {
  await t.load(`<button onclick=ask.showModal()>Revoke</button><p id=out></p>
    <dialog id=ask><p>Are you sure?</p><button onclick="ask.close(); out.textContent = 'Revoked'">Yes</button></dialog>`);
  const click = (name) => ({ action: 'click', target: { name } });
  assert.deepEqual((await t.web.run([{ action: 'hover', target: { name: 'Revoke' } }, click('Revoke')])).messages, [
    'Are you sure?',
  ]);
  await t.web.click({ name: 'Yes' });
  await t.web.reload();
  assert.deepEqual((await t.web.run([click('Revoke'), click('Yes')])).messages, ['Revoked']);
});

test('a dialog that closed in a cut answer is news when it opens again', async () => {
  const { click } = await shown(
    '<button onclick=ask.showModal()>Move</button><dialog id=ask><button onclick=ask.close()>Shut</button></dialog>',
  );
  for (const cut of [{ quiet: true }, { find: ['Move'] }]) {
    assert.match(await click.run({ name: 'Move' }), /In a dialog/);
    await click.run({ name: 'Shut', ...cut });
  }
  assert.match(await click.run({ name: 'Move' }), /In a dialog/);
});
