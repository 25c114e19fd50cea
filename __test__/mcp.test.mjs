import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, flagsFor, refIn, startCli } from './support/command.mjs';
import { eventually, isolated } from './support/harness.mjs';
import { startSite } from './support/site.mjs';
import { serveTask } from './support/task.mjs';

describe('intentic-browser mcp', () => {
  let site, options, client;

  async function connect(flags, clientOptions) {
    const connected = new Client({ name: 'test', version: '1.0.0' }, clientOptions);
    await connected.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...flags], env: process.env }),
    );
    return connected;
  }

  const call = (name, input, request) => client.callTool({ name: `browser_${name}`, arguments: input }, request);
  const audited = ({ outputDir }) =>
    readFileSync(join(outputDir, 'audit.log'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  async function say(name, input) {
    const { content, isError } = await call(name, input);
    assert.ok(!isError, content[0].text);
    return content[0].text;
  }

  before(async () => {
    site = await startSite();
    options = isolated(site);
    client = await connect([...flagsFor(options), '--block-host', 'localhost']);
  });
  after(async () => {
    await client.close();
    site.close();
  });

  test('finishes the task', async () => {
    const task = serveTask(site);
    const results = await say('fill', {
      ref: refIn(await say('open', { url: task.startUrl }), 'Search the shop'),
      text: 'tea',
      submit: true,
    });
    const product = await say('click', { ref: refIn(results, 'Green tea') });
    await say('act', {
      steps: [
        { action: 'fill', ref: refIn(product, 'Your name'), text: 'Ada' },
        { action: 'check', ref: refIn(product, 'Gift wrap') },
      ],
    });
    await say('click', { ref: refIn(product, 'Place order') });
    assert.match(await say('read'), /Order 1 confirmed/);
    task.assertDone();
    assert.deepEqual([...new Set(audited(options).map(({ source }) => source))], ['mcp']);
  });

  test('lists the tools with their schemas and annotations, and without JavaScript', async () => {
    const tools = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
    assert.deepEqual(tools.browser_fill.inputSchema.required, ['text']);
    assert.deepEqual(tools.browser_read.annotations, {
      readOnlyHint: true,
      destructiveHint: false,
      openWorldHint: true,
    });
    assert.deepEqual(tools.browser_click.annotations, {
      readOnlyHint: false,
      destructiveHint: true,
      openWorldHint: true,
    });
    assert.equal(tools.browser_evaluate, undefined);
  });

  test('a screenshot is image content', async () => {
    const { content } = await call('screenshot', {});
    assert.deepEqual(
      content.map(({ type, mimeType }) => [type, mimeType]),
      [
        ['text', undefined],
        ['image', 'image/png'],
      ],
    );
    assert.equal(Buffer.from(content[1].data, 'base64').toString('latin1', 1, 4), 'PNG');
  });

  test('bad input and a blocked host are results that say what to do', async () => {
    assert.deepEqual((await call('key', { combo: 'a' })).content, [
      { type: 'text', text: 'browser_key: there is no parameter "combo". It takes: key, find, quiet.' },
    ]);
    assert.equal((await call('open', { url: `${site.other}/blocked` })).isError, true);
    assert.equal(audited(options).at(-1).outcome, 'POLICY_BLOCKED');
    assert.ok(!site.requests.some((request) => request.includes('/blocked')));
  });

  test('cancelling a request stops its action', async () => {
    const cancel = new AbortController();
    const hanging = call('open', { url: `${site.origin}/hang` }, { signal: cancel.signal });
    await eventually(() => site.requests.some((request) => request.endsWith('/hang')));
    cancel.abort();
    await assert.rejects(hanging);
    await eventually(() => audited(options).at(-1).outcome === 'ABORTED');
    assert.match(await say('open', { url: `${site.origin}/shop` }), /^Page: Shop/);
  });

  test('serves a client that negotiates the newest protocol, and --allow-evaluate adds the tool', async (t) => {
    const modern = await connect([...flagsFor(isolated(site)), '--allow-evaluate'], {
      versionNegotiation: { mode: 'auto' },
    });
    t.after(() => modern.close());
    assert.ok(modern.getNegotiatedProtocolVersion() >= '2026');
    assert.equal(
      (await modern.callTool({ name: 'browser_evaluate', arguments: { expression: '6 * 7' } })).content[0].text,
      '42',
    );
  });

  test('--panel serves the panel, stdout holds only messages, and the end of stdin closes the browser', async () => {
    const own = isolated(site);
    const server = startCli(['mcp', '--panel', ...flagsFor(own)]);
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    send({
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
    });
    send({ method: 'notifications/initialized' });
    send({ id: 2, method: 'tools/call', params: { name: 'browser_open', arguments: {} } });
    await eventually(() => server.stdout.includes('about:blank') || server.child.exitCode !== null);
    assert.equal((await fetch(/^Panel: (.*)/.exec(server.stderr)[1])).status, 200);
    server.child.stdin.end();
    const { status, stdout } = await server.ended;
    assert.equal(status, 0);
    assert.deepEqual(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
      [1, 2],
    );
    assert.deepEqual([audited(own).at(-1).action, audited(own).at(-1).source], ['close', 'mcp']);
  });
});
