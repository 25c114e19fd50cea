import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { failure, namesOf, setUp } from './support/harness.mjs';

const t = setUp();
beforeEach(() => t.web.flow({ restart: true }));

const refsOf = (page, name) => page.elements.filter((each) => each.name === name).map(({ ref }) => ref);
const saved = async (web = t.web) => JSON.parse(JSON.stringify(await web.flow()));
const actionsOf = ({ steps }) => steps.map(({ action }) => action);
/** Puts another page at the address that the flow begins with. */
const replacePage = ({ steps }, html) => t.site.pages.set(new URL(steps[0].url).pathname, html);

const JOIN = `<input id=who aria-label=Name><input id=pw type=password aria-label=Password>
  <select id=plan aria-label=Plan><option>Free<option>Gold</select><input id=news type=checkbox aria-label=News>
  <button onclick="saw([who.value, pw.value, plan.value, news.checked].join())">Join</button>`;
const teas = (...names) =>
  `<ul>${names.map((name) => `<li>${name} <button onclick="saw('${name}')">Order</button>`).join('')}</ul>`;

test('a flow has no ref, failed step or secret, and is replayed with other values', async () => {
  const [name, password, plan, news, join] = (await t.load(JOIN)).elements.map(({ ref }) => ref);
  await t.web.fill(name, 'Ada');
  await failure(t.web.fill(join, 'Ada'), 'WRONG_ELEMENT');
  await t.web.fill(password, 'admin');
  await t.web.run([
    { action: 'select', target: plan, values: 'Gold' },
    { action: 'check', target: news },
  ]);
  await t.web.click(join);
  const flow = await saved();
  assert.deepEqual([flow.format, actionsOf(flow)], [1, ['navigate', 'fill', 'fill', 'select', 'check', 'click']]);
  assert.doesNotMatch(JSON.stringify(flow), /admin|"e\d+"/);
  await t.web.replay(flow, { values: { password: 'other-pass-7' } });
  await t.web.replay(flow, { values: { Name: 'Grace', Password: 1234, Plan: 'Free', News: 'no' } });
  assert.deepEqual(t.site.seen, ['Ada,admin,Gold,true', 'Ada,other-pass-7,Gold,true', 'Grace,1234,Free,false']);
});

test('a secret stays out when it is typed, pressed key by key, or tracked only later', async () => {
  await t.load(JOIN);
  await t.web.fill({ name: 'Name' }, 'key Zq81-token');
  await t.web.click({ name: 'Password' });
  await t.web.type('qw');
  for (const key of ['z', 'x']) await t.web.press(key);
  await t.web.click({ name: 'Join' });
  t.web.trackRedactionSecret('Zq81-token');
  const flow = await saved();
  assert.deepEqual(flow.steps.slice(1, -1), [
    { action: 'fill', target: { name: 'Name', exact: true }, field: 'Name', secret: true },
    { action: 'click', target: { name: 'Password', exact: true } },
    { action: 'type', field: 'Password', secret: true },
  ]);
  await t.web.replay(flow, { values: { Name: 'Bo', Password: 'pw' } });
  assert.equal(t.site.seen.at(-1), 'Bo,pw,Free,false');
});

test('the answer to an HTTP sign-in stays out, however ordinary it is', async () => {
  t.site.pages.set('/private', (request, response) =>
    request.headers.authorization
      ? response.end('In')
      : response.writeHead(401, { 'www-authenticate': 'Basic realm=x' }).end(),
  );
  await t.web.navigate(`${t.site.origin}/private`);
  await t.web.answerDialog(true, 'guest:guest');
  const flow = await saved();
  assert.deepEqual([flow.steps[1].secret, flow.steps[1].text], [true, undefined]);
});

test('a missing value, a damaged file and a newer format are refused before any step', async () => {
  await t.load(JOIN);
  await t.web.fill({ name: 'Password' }, 'hunter2-x9');
  const flow = await saved();
  const values = { Password: 'x' };
  t.site.requests.length = 0;
  for (const [given, options, code, cause] of [
    [flow, {}, 'INVALID_ARGUMENT', /value for "Password"/],
    [flow, { values: { ...values, Nmae: 'x' } }, 'INVALID_ARGUMENT', /no field "Nmae"/],
    [{ ...flow, format: 2 }, { values }, 'UNSUPPORTED', /format 2/],
    [{ ...flow, steps: [...flow.steps, { action: 'evaluate' }] }, { values }, 'INVALID_ARGUMENT', /Step 3/],
    [flow.steps, { values }, 'INVALID_ARGUMENT', /not a flow/],
  ])
    assert.match((await failure(t.web.replay(given, options), code)).message, cause);
  assert.doesNotMatch(t.site.requests.join(), /page/);
});

test('a row is found again wherever it now is, and a page without it is shown', async () => {
  await t.web.click(refsOf(await t.load(teas('Assam', 'Oolong', 'Sencha')), 'Order')[1]);
  const flow = await saved();
  replacePage(flow, teas('Oolong', 'Matcha', 'Assam'));
  await t.web.replay(flow);
  replacePage(flow, teas('Assam', 'Matcha'));
  const error = await failure(t.web.replay(flow), 'NOT_FOUND');
  assert.match(error.message, /^Step 2 of 2 \(click\) failed[^]*Matcha.*\[e\d+\] button "Order"/);
  assert.equal(refsOf(error.page, 'Order').length, 2);
  assert.deepEqual(t.site.seen, ['Oolong', 'Oolong']);
});

test('a name that only begins alike is not taken for the one that was clicked', async () => {
  for (const target of [(page) => refsOf(page, 'Delete')[0], () => ({ name: 'delete' })]) {
    await t.web.flow({ restart: true });
    await t.web.click(target(await t.load('<button>Delete</button>')));
    const flow = await saved();
    replacePage(flow, '<button onclick=saw(1)>Delete everything</button>');
    await failure(t.web.replay(flow), 'NOT_FOUND');
    assert.deepEqual(t.site.seen, []);
  }
});

test('a part of a name goes on matching as a part', async () => {
  await t.load('<button onclick=saw(1)>Rename F2</button>');
  await t.web.click({ name: 'Rename' });
  await t.web.replay(await saved());
  assert.deepEqual(t.site.seen, ['1', '1']);
});

test('a dialog is answered only if it asks the same', async () => {
  const asking = (words) => `<button onclick="saw(${words ? `confirm('${words}')` : 0})">Go</button>`;
  await t.load(asking('Archive it?'));
  await t.web.click({ name: 'Go' });
  await t.web.press('Enter');
  const flow = await saved();
  await t.web.replay(flow);
  replacePage(flow, asking('Erase it all?'));
  assert.equal((await failure(t.web.replay(flow), 'DIALOG_OPEN')).page.dialog.message, 'Erase it all?');
  await t.web.answerDialog(false);
  flow.steps[2] = { action: 'press', combo: 'Enter' };
  await failure(t.web.replay(flow), 'DIALOG_OPEN');
  await t.web.answerDialog(false);
  assert.deepEqual(t.site.seen, ['true', 'true', 'false', 'false']);
});

test('it begins at the page that it was on, and follows its own tabs', async () => {
  const { tab } = await t.load('<a href=/help target=_blank>Help</a><button onclick="add(`Done`)">Go</button>', {
    '/help': '<p>Help',
  });
  await t.web.flow({ restart: true });
  await t.web.click({ name: 'Help' });
  await t.web.selectTab(tab);
  await t.web.click({ name: 'Go' });
  const flow = await saved();
  assert.deepEqual(actionsOf(flow), ['navigate', 'click', 'selectTab', 'click']);
  const other = (await t.web.open('about:blank')).tab;
  const page = await t.web.replay(flow);
  assert.deepEqual([page.tab, namesOf(page)], [other, ['Help', 'Go', 'Done']]);
});

test('calls that are bound to a tab make a flow of their own', async () => {
  const bound = t.web.tab((await t.load(teas('Assam'))).tab);
  await bound.click({ name: 'Order' });
  assert.deepEqual([actionsOf(await saved()), actionsOf(await saved(bound))], [['navigate'], ['navigate', 'click']]);
});
