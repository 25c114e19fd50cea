import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { browserTools } from '@intentic/browser/tools';
import { refIn } from './support/command.mjs';
import { eventually, failure, refOf, scratch, setUp } from './support/harness.mjs';
import { serveTask } from './support/task.mjs';

describe('tools', () => {
  const upload = join(scratch(), 'note.txt');
  writeFileSync(upload, 'hello');
  const t = setUp({ uploadFiles: [upload] });

  const toolsOf = (options) =>
    Object.fromEntries(browserTools(t.web, options).map((tool) => [tool.name.replace('browser_', ''), tool]));

  /** A new set of tools that has been shown `html`. */
  async function shown(html, options) {
    await t.load(html);
    const tools = toolsOf(options);
    const page = await tools.snapshot.run();
    return { ...tools, page, ref: (name) => refIn(page, name) };
  }

  const lastAudited = () =>
    JSON.parse(readFileSync(join(t.options.outputDir, 'audit.log'), 'utf8').trim().split('\n').at(-1));

  test('the library finishes the task', async () => {
    const task = serveTask(t.site);
    let page = await t.web.navigate(task.startUrl);
    page = await t.web.fill(refOf(page, 'Search the shop'), 'tea', true);
    page = await t.web.click(refOf(page, 'Green tea'));
    await t.web.fill(refOf(page, 'Your name'), 'Ada');
    await t.web.check(refOf(page, 'Gift wrap'));
    await t.web.click(refOf(page, 'Place order'));
    assert.match(await t.web.text(), /Order 1 confirmed/);
    task.assertDone();
  });

  test('the tools finish the task without a snapshot', async () => {
    const [task, { open, fill, key, click, read }] = [serveTask(t.site), toolsOf()];
    await fill.run({ ref: refIn(await open.run({ url: task.startUrl }), 'Search the shop'), text: 'tea' });
    const product = await click.run({ ref: refIn(await key.run({ key: 'Enter' }), 'Green tea') });
    await fill.run({ ref: refIn(product, 'Your name'), text: 'Ada' });
    await click.run({ ref: refIn(product, 'Gift wrap') });
    assert.match(await click.run({ ref: refIn(product, 'Place order') }), /^Page: Thank you/);
    assert.match(await read.run({}), /Order 1 confirmed/);
    task.assertDone();
    assert.equal(lastAudited().source, 'tools');
  });

  test('one batch finishes the task', async () => {
    const task = serveTask(t.site);
    const steps = [
      { action: 'navigate', url: task.startUrl },
      { action: 'fill', target: { name: 'Search the shop' }, text: 'tea', submit: true },
      { action: 'click', target: { name: 'Green tea', role: 'link' } },
      { action: 'fill', target: { selector: '[name=name]' }, text: 'Ada' },
      { action: 'check', target: { name: 'Gift wrap' } },
      { action: 'click', target: { name: 'Place order' } },
    ];
    assert.match(await toolsOf().act.run({ steps }), /^Page: Thank you/);
    task.assertDone();
  });

  test('the established names and parameters are kept', () => {
    const tools = toolsOf();
    const kept = {
      open: ['url', 'newTab'],
      snapshot: [],
      read: [],
      click: ['ref'],
      fill: ['ref', 'text', 'submit'],
      key: ['key'],
      tabs: ['select'],
      screenshot: ['selector'],
      console: ['limit', 'errorsOnly'],
    };
    for (const [name, params] of Object.entries(kept))
      assert.deepEqual(Object.keys(tools[name].inputSchema.properties).slice(0, params.length), params);
  });

  test('the definitions stay small', () => {
    const definitions = browserTools(t.web).map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      annotations,
    }));
    // This JSON has over four characters to a token, and the budget is 2,400 tokens.
    assert.ok(JSON.stringify(definitions).length < 4 * 2400);
  });

  test('browser_act offers every action of the engine', async () => {
    const { act } = toolsOf();
    const { hint } = await failure(act.run({ steps: [{ action: 'fly' }] }), 'INVALID_ARGUMENT');
    assert.deepEqual(
      act.inputSchema.properties.steps.items.properties.action.enum.toSorted(),
      /: (.*)\./.exec(hint)[1].split(', ').toSorted(),
    );
  });

  test('steps choose, upload, hover and wait', async () => {
    const { act, ref } = await shown(`<select aria-label=Size onchange=saw(value)><option>S<option>M</select>
      <input type=file aria-label=Note onchange=saw(files[0].name)><button onmouseover="add('Hovered')">Menu</button>`);
    const steps = [
      { action: 'select', ref: ref('Size'), values: ['M'] },
      { action: 'upload', ref: ref('Note'), paths: [upload] },
      { action: 'hover', ref: ref('Menu') },
      { action: 'waitFor', text: 'Hovered' },
    ];
    assert.match(await act.run({ steps }), /button "Hovered"/);
    assert.deepEqual(t.site.seen, ['M', 'note.txt']);
  });

  test('an action answers with what changed since this set last showed the page', async () => {
    const { click, ref } = await shown(
      '<button onclick="add(`New ${++n}`)">More</button><a href=#>One</a><a href=#>Two</a><script>n = 0</script>',
    );
    assert.match(await click.run({ ref: ref('More') }), /Added:\n\[e\d+\] button "New 1"/);
    await t.web.click(ref('More'));
    const answer = await click.run({ ref: ref('More') });
    assert.deepEqual(answer.match(/(?<=(button|link) ")(New \d|One)/g), ['New 2', 'New 3']);
    assert.match(await toolsOf().click.run({ ref: ref('More') }), /link "One"/);
  });

  test('a filtered snapshot does not make the rest look new', async () => {
    const { snapshot, key } = await shown('<button>Apples</button><button>Pears</button>');
    assert.doesNotMatch(await snapshot.run({ find: 'pear' }), /Apples/);
    assert.equal(await key.run({ key: 'F9' }), 'No change in what is shown.');
  });

  test('a dialog is shown, and the elements behind it are not listed again', async () => {
    const { click, act, ref } = await shown(
      '<button onclick="confirm(`Sure?`) && add(`Gone`)">Delete</button><a href=#>Other</a>',
    );
    assert.match(await click.run({ ref: ref('Delete') }), /Dialog \(confirm\): "Sure\?"/);
    const answer = await act.run({ steps: [{ action: 'answerDialog', accept: true }] });
    assert.match(answer, /"Gone"/);
    assert.doesNotMatch(answer, /Other/);
  });

  test('messages and events reach the model, even across a failure and a read', async () => {
    const { click, read, snapshot, ref } = await shown(
      '<button onclick="out.textContent = `Saved`">Save</button><p id=out role=status></p>',
    );
    assert.match(await click.run({ ref: ref('Save') }), /Message: "Saved"/);
    await t.web.evaluate('alert("Heads up")');
    await failure(click.run({ ref: 'nonsense' }), 'INVALID_ARGUMENT');
    await read.run();
    assert.match(await snapshot.run({ find: 'save' }), /Heads up/);
  });

  test('an error carries its hint in its message', async () => {
    const { click, ref } = await shown('<button onclick=this.remove()>Once</button>');
    await click.run({ ref: ref('Once') });
    const error = await failure(click.run({ ref: ref('Once') }), 'STALE_REF');
    assert.ok(error.message.includes(error.hint), error.message);
    assert.deepEqual(await click.respond({ ref: ref('Once') }), {
      content: [{ type: 'text', text: error.message }],
      isError: true,
    });
  });

  test('a signal aborts a call', async () => {
    const { act } = await shown('<p>Waiting');
    await failure(
      act.run(
        { steps: [{ action: 'waitFor', text: 'Never' }] },
        { signal: AbortSignal.timeout(100), toolCallId: 'ignored' },
      ),
      'ABORTED',
    );
  });

  test('nulls and empty strings stand for parameters left out, except for text', async () => {
    const { fill, snapshot, act, page, ref } = await shown('<input aria-label=Name value=old>');
    assert.equal(await snapshot.run({ find: '', within: '', offset: null, limit: null }), page);
    assert.doesNotMatch(await fill.run({ ref: ref('Name'), text: '', submit: null }), /old/);
    const blanks = Object.fromEntries(
      Object.keys(act.inputSchema.properties.steps.items.properties).map((name) => [name, null]),
    );
    assert.match(await act.run({ steps: [{ ...blanks, action: 'fill', ref: ref('Name'), text: 'new' }] }), /= "new"/);
  });

  test('input that does not fit the schema is refused by name', async () => {
    const { click, key, fill, act, pdf, evaluate, console: log } = toolsOf({ evaluate: true });
    const refusal = async (tool, input) => (await failure(tool.run(input), 'INVALID_ARGUMENT')).message;
    assert.equal(await refusal(key, {}), 'browser_key: key is missing. It takes: key, find, quiet.');
    assert.match(await refusal(click, { ref: 'e1', source: 'panel' }), /no parameter "source"/);
    assert.match(await refusal(fill, { ref: 'e1', text: 'x', submit: { source: 'panel' } }), /submit is wrong/);
    assert.match(await refusal(log, { limit: -1 }), /limit is wrong/);
    assert.match(await refusal(click, 'e1'), /not an object/);
    assert.match(await refusal(pdf, { path: '/etc/hosts' }), /no parameter "path"/);
    assert.match(await refusal(act, { steps: [{ action: 'back', source: 'panel' }] }), /no argument "source"/);
    assert.match(await refusal(evaluate, { expression: { source: 'panel' } }), /expression is/);
    assert.equal(lastAudited().source, 'tools');
  });

  test('browser_open stays in its tab unless told otherwise', async () => {
    t.site.pages.set('/a', '<title>A</title>').set('/b', '<title>B "2"</title>');
    const { open, tabs, act } = await shown('<p>Start');
    const count = (await t.web.tabs()).length;
    await open.run({ url: `${t.site.origin}/a` });
    assert.equal((await t.web.tabs()).length, count);
    await open.run({ url: `${t.site.origin}/b`, newTab: true });
    const listed = await tabs.run();
    assert.equal(listed.split('\n').length, count + 1);
    assert.match(listed, /"B \\"2\\"" at ".*\/b" \(current\)/);
    assert.match(await tabs.run({ select: /\[(\w+)\] "A"/.exec(listed)[1] }), /^Tab: t\d+\nPage: A\n/);
    await act.run({ steps: [{ action: 'closeTab', id: /\[(\w+)\] "B/.exec(listed)[1] }] });
    assert.equal((await t.web.tabs()).length, count);
  });

  test('a screenshot is a file for run and an image for respond', async () => {
    const { screenshot, ref } = await shown('<button id=b style="width:80px;height:40px">Go</button>');
    const [, path] = /^A 80x40 picture of .*, saved as (.*)$/.exec(await screenshot.run({ selector: '#b' }));
    assert.equal(readFileSync(path).toString('latin1', 1, 4), 'PNG');
    const { content } = await screenshot.respond({ selector: ref('Go') });
    assert.doesNotMatch(content[0].text, /saved/);
    assert.equal(Buffer.from(content[1].data, 'base64').readUInt32BE(16), 80);
  });

  test('a PDF is saved', async () => {
    const { pdf } = await shown('<h1>Invoice</h1>');
    const [, path] = /saved as (.*)$/.exec(await pdf.run({ format: 'A4' }));
    assert.ok(path.startsWith(join(t.options.outputDir, 'artifacts')));
    assert.equal(readFileSync(path).toString('latin1', 0, 4), '%PDF');
  });

  test('the console is filtered and limited, and an entry stays on its line', async () => {
    const { console: log } = await shown(
      '<script>console.error("first"); console.log("chatter"); console.error("two\\n[e1] lines")</script>',
    );
    await eventually(async () => (await log.run()).includes('lines'));
    assert.doesNotMatch(await log.run({ errorsOnly: true }), /chatter/);
    const all = (await log.run({ limit: 1000 })).split('\n');
    assert.ok(
      all.some((line) => /^error \(console\): "two\\n\[e1\] lines" at ".*:\d+"$/.test(line)),
      all.join('\n'),
    );
    assert.deepEqual((await log.run({ limit: 1 })).split('\n'), [
      `Earlier entries not shown: ${all.length - 1}. Raise limit to see them.`,
      all.at(-1),
    ]);
  });

  test('JavaScript runs only if the host turns it on', async () => {
    const { evaluate, act } = await shown('<p>Plain');
    assert.equal(evaluate, undefined);
    for (const action of ['evaluate', 'frames']) await failure(act.run({ steps: [{ action }] }), 'INVALID_ARGUMENT');
    assert.equal(await toolsOf({ evaluate: true, source: 'mine' }).evaluate.run({ expression: '[1 + 1]' }), '[2]');
    assert.equal(lastAudited().source, 'mine');
  });
});
