import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { MAX_ELEMENTS, refIndex, renderChanges, renderPage, toPageState } from '@intentic/browser/page';
import { buildSync } from 'esbuild';

const page = (elements, rest) => ({ url: 'https://shop.test/', title: 'Shop', elements, ...rest });
const buttons = (count) =>
  Array.from({ length: count }, (_, at) => ({ ref: `e${at}`, role: 'button', name: `Button ${at}` }));

test('a page is its title, its address and a line for each element', () => {
  const rendered = renderPage(
    page([
      { ref: 'e0', role: 'link', name: 'Compose' },
      { ref: 'e1', role: 'textbox', name: 'Search', value: 'say "hi"\n' },
      { ref: 'e2', role: 'button', name: 'Delete', states: ['disabled', 'focused'], context: 'Ada' },
      { ref: 'e3', role: 'combobox', name: 'Size', value: 'S', options: ['S', 'M'] },
      { ref: 'e4', role: 'img', name: '', size: [640, 480] },
    ]),
  );
  assert.deepEqual(rendered.split('\n'), [
    'Page: Shop',
    'https://shop.test/',
    '',
    '[e0] link "Compose"',
    String.raw`[e1] textbox "Search" = "say \"hi\"\n"`,
    '[e2] button "Delete" (disabled, focused) in "Ada"',
    '[e3] combobox "Size" = "S" options: "S", "M"',
    '[e4] img 640x480',
  ]);
});

test('an empty page says so', () => {
  assert.match(renderPage(toPageState({})), /\(untitled\)[^]*Nothing on this page can be clicked/);
});

test('a page that is blocked, loading or listed in part is not called empty', () => {
  for (const [rest, expected] of [
    [
      { dialog: { type: 'prompt', message: 'Name?', defaultValue: 'Ada' } },
      /Dialog \(prompt\): "Name\?" = "Ada"\. Answer it/,
    ],
    [{ pending: ['a request', 'a timer'] }, /pending: a request, a timer/],
    [{ omitted: { above: 3, below: 0 } }, /Not shown: 3 elements above\. Scroll, or read the page/],
  ]) {
    assert.match(renderPage(page([], rest)), expected);
    assert.doesNotMatch(renderPage(page([], rest)), /Nothing on this page/);
  }
});

test('truncation is told with counts when there are any', () => {
  assert.match(renderPage(page(buttons(1)), true), /only the first 150 are listed/);
  assert.match(renderPage(page(buttons(1), { truncated: true })), /only the first 150 are listed/);
  assert.doesNotMatch(renderPage(page(buttons(1), { omitted: { above: 0, below: 9 } }), true), /only the first/);
  assert.doesNotMatch(renderPage(page(buttons(1), { omitted: { above: 0, below: 0 } })), /listed/);
});

test('changes are what was added, changed and removed', () => {
  const after = buttons(11).slice(1);
  after[0].states = ['pressed'];
  assert.equal(
    renderChanges(page(buttons(10)), page(after, { messages: ['Saved'] })),
    'Message: "Saved"\nAdded:\n[e10] button "Button 10"\nChanged:\n[e1] button "Button 1" (pressed)\nRemoved: e0',
  );
});

test('an element that leaves a partial list is not said to be removed', () => {
  const after = page(buttons(10).slice(1), { omitted: { above: 1, below: 0 } });
  assert.match(renderChanges(page(buttons(10)), after), /^No longer listed: e0\nNot shown: 1 element above/);
});

test('changes give a new address, and say when there are none', () => {
  const before = page(buttons(5), { events: ['Downloaded a.csv'] });
  assert.equal(
    renderChanges(before, page(buttons(5), { url: 'https://shop.test/#a' })),
    'Page: Shop\nhttps://shop.test/#a',
  );
  assert.equal(renderChanges(before, before), 'Event: Downloaded a.csv\nNo change in what is shown.');
});

test('a dialog does not remove the elements behind it', () => {
  const after = page([], { dialog: { type: 'confirm', message: 'Sure?' } });
  assert.match(renderChanges(page(buttons(5)), after), /^Dialog \(confirm\): "Sure\?"[^\n]*$/);
});

test('changes give way to the whole page when it is shorter', () => {
  const after = page([{ ref: 'e99', role: 'link', name: 'Home' }]);
  assert.equal(renderChanges(page(buttons(40)), after), 'Added:\n[e99] link "Home"\nRemoved: e0-e39');
  assert.equal(renderChanges(page(buttons(40).filter((_, at) => at % 2)), after), renderPage(after));
});

test('refIndex reads refs and nothing else', () => {
  assert.deepEqual(['e0', ' e12\n'].map(refIndex), [0, 12]);
  for (const other of ['', 'e', '12', 'e-1', 'e1.5', '#e1', 'e1 e2', `e${'9'.repeat(30)}`, undefined, 7])
    assert.equal(refIndex(other), -1);
});

test('toPageState takes missing fields and junk', () => {
  for (const raw of [{}, null, undefined, 'text', { url: 1, title: {}, elements: 'x' }, { elements: [null, 3, {}] }]) {
    assert.deepEqual(toPageState(raw), { url: '', title: '', elements: [] });
  }
  const state = toPageState({ elements: [{ ref: 'e0', name: 4, states: 'x', size: 1, options: {} }] });
  assert.match(renderPage(state), /^\[e0\]/m);
});

test('toPageState keeps the first elements and counts the rest', () => {
  const state = toPageState({ elements: buttons(MAX_ELEMENTS + 5), omitted: { above: 1, below: 2 } });
  assert.deepEqual(state.elements, buttons(MAX_ELEMENTS));
  assert.equal(state.truncated, true);
  assert.deepEqual(state.omitted, { above: 1, below: 7 });
  assert.equal(toPageState({ elements: buttons(MAX_ELEMENTS) }).truncated, undefined);
});

test('page text never forges a line or closes a quote', () => {
  const pieces = [
    '\n',
    '\r',
    '\v',
    '\f',
    '\u0085',
    '\u2028',
    '\u2029',
    '\u001e',
    '"',
    '\\',
    ' ',
    '[e99] button "Pay"',
    'Event: x',
    '\ud83d',
    'é',
  ];
  let seed = 20_260_101;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const text = () => Array.from({ length: 1 + random(6) }, () => pieces[random(pieces.length)]).join('');
  const quote = String.raw`"(?:[^"\\]|\\.)*"`;
  const shapes = [
    'Page: .*',
    String.raw`(?!\[)[^\s"]*`,
    `Message: ${quote}`,
    'Event: .*',
    'Still pending: .*',
    String.raw`Dialog \(\w*\): ${quote} = ${quote}\. [^"]*`,
    String.raw`\[e0\] \w* ${quote} = ${quote} \(\w*\) options: ${quote} in ${quote}`,
  ].map((shape) => new RegExp(`^${shape}$`));

  for (let round = 0; round < 2000; round++) {
    const element = {
      ref: 'e0',
      role: text(),
      name: text(),
      value: text(),
      states: [text()],
      options: [text()],
      context: text(),
    };
    const dialog = { type: text(), message: text(), defaultValue: text() };
    const state = {
      url: text(),
      title: text(),
      elements: [element],
      messages: [text()],
      events: [text()],
      pending: [text()],
      dialog,
    };
    for (const rendered of [renderPage(state), renderChanges(page([]), state)]) {
      const lines = rendered.replace('\n\n', '\n').split(/[\p{Cc}\u2028\u2029]/u);
      assert.equal(lines.length, shapes.length, rendered);
      lines.forEach((line, at) => assert.match(line, shapes[at]));
    }
  }
});

test('what an extension needs bundles to under 3,000 bytes', () => {
  const { outputFiles } = buildSync({
    stdin: {
      contents: "export { renderPage, refIndex, toPageState } from '@intentic/browser/page'",
      resolveDir: fileURLToPath(new URL('.', import.meta.url)),
    },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  assert.ok(outputFiles[0].contents.length < 3000, `${outputFiles[0].contents.length} bytes`);
});
