import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { browser } from '@intentic/browser';
import { CLI, flagsFor, onTerminal, refIn, runCli, start, startCli } from './support/command.mjs';
import { WITH_PORT } from './support/debugging-port.mjs';
import { eventually, isolated, scratch } from './support/harness.mjs';
import { startSite } from './support/site.mjs';
import { serveTask } from './support/task.mjs';

const unixOnly = { skip: process.platform === 'win32' && 'needs a pseudo-terminal, signals or a shell script' };
const withXvfb = { skip: !!spawnSync('Xvfb', ['-help']).error && 'needs Xvfb' };

describe('intentic-browser', () => {
  let site;
  before(async () => {
    site = await startSite();
    site.pages.set('/plain', '<title>Plain</title><a href=/shop>Shop</a>');
  });
  after(() => site.close());

  const flags = () => flagsFor(isolated(site));
  const lastAudited = ({ outputDir }) =>
    JSON.parse(readFileSync(join(outputDir, 'audit.log'), 'utf8').trim().split('\n').at(-1));

  test('--help and --version succeed', async () => {
    const [help, version] = await Promise.all([runCli(['--help']), runCli(['--version'])]);
    assert.deepEqual([help.status, version.status], [0, 0]);
    assert.match(help.stdout, /intentic-browser signin <url>[^]*--block-host HOST/);
    assert.equal(version.stdout.trim(), JSON.parse(readFileSync(new URL('../package.json', import.meta.url))).version);
    assert.ok(readFileSync(CLI, 'utf8').startsWith('#!/usr/bin/env node\n'));
  });

  test('a wrong command line exits with 2 and says what is wrong', async () => {
    const cases = [
      [[], /Usage:/],
      [['--headless'], /Give the address/],
      [['mcp', '--heedless'], /Unknown option '--heedless'\. See/],
      [['mcp', '--timeout-ms', 'soon'], /--timeout-ms takes a positive number/],
      [['mcp', '--downloads', 'maybe'], /downloads is wrong/],
      [['mcp', '--headless', '--headed'], /exclude each other/],
      [['mcp', '--header', 'secret'], /--header takes/],
      [['signin', site.origin, '--block-host', 'localhost'], /--block-host does not apply to signin/],
    ];
    for (const [args, message] of cases) {
      const { status, stdout, stderr } = await runCli(args);
      assert.deepEqual([status, stdout], [2, ''], args.join(' '));
      assert.match(stderr, message);
    }
  });

  test('without a terminal it prints the page and closes the browser', async () => {
    const options = isolated(site);
    const { status, stdout, stderr } = await runCli([`127.0.0.1:${site.port}/plain`, ...flagsFor(options)], {
      input: 'click e0\n',
    });
    assert.deepEqual([status, stderr, stdout], [0, '', `Page: Plain\n${site.origin}/plain\n\n[e0] link "Shop"\n`]);
    assert.deepEqual([lastAudited(options).action, lastAudited(options).source], ['close', 'cli']);
  });

  test('a page that may not be opened exits with 1', async () => {
    const { status, stdout, stderr } = await runCli([
      `${site.origin}/plain`,
      ...flags(),
      '--allow-host',
      'localhost,example.test',
    ]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /127\.0\.0\.1/);
  });

  test('the prompt finishes the task, survives mistakes and Ctrl+C, and prints no escapes', unixOnly, async () => {
    const task = serveTask(site);
    site.pages.set(
      '/loud',
      '<title>a\x1b]0;owned\x07</title><pre>before\x1b[2J\x9b31mafter</pre><button>b\x1b[1m</button><script>console.log("\\x1b[5m\\x9b")</script>',
    );
    const terminal = onTerminal([task.startUrl, ...flags()]);
    const enter = (line) => terminal.enter(`${line}\r`);

    await enter(`fill ${refIn(await terminal.enter(''), 'Search the shop')} tea`);
    const results = await enter('press Enter');
    await enter(`click ${refIn(results, 'Black tea')}`);
    const product = await enter(`click ${refIn(await enter('back'), 'Green tea')}`);
    await enter('fill "Your name" Ada');
    await enter(`check ${refIn(product, 'Gift wrap')}`);
    assert.match(await enter('CLICK Place order'), /Page: Thank you/);
    assert.match(await enter('read'), /Order 1 confirmed/);
    task.assertDone();

    assert.match(await enter('help'), /fill <ref> <text> /);
    assert.match(await enter('fly away'), /no command "fly"\. Type help/);
    assert.match(await enter('fill e1'), /Usage: fill <ref> <text>/);
    assert.match(await enter('evaluate 1'), /--allow-evaluate/);
    terminal.child.stdin.write(`open ${site.origin}/hang\r`);
    await eventually(() => site.requests.some((request) => request.endsWith('/hang')));
    assert.match(await terminal.enter('\x03'), /aborted/);

    await enter(`open ${site.origin}/loud`);
    assert.match(await enter('read'), /before.*after/);
    for (const line of ['markdown', 'console', 'tabs']) await enter(line);
    terminal.child.stdin.write('\x04');
    const { status, stdout } = await terminal.ended;
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /[^\P{Cc}\r\n]/u);
  });

  test('--prompt runs a script of commands, and stops at the first that fails', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'my note.txt'), 'hello');
    site.pages.set(
      '/form',
      `<input aria-label=Words value=old oninput=saw(value)><input type=file aria-label=File onchange=saw(files[0].name)>
      <select multiple aria-label=Sizes onchange="saw([...selectedOptions].map((o) => o.text))"><option>Very small<option>Large</select>
      <button ondblclick="saw(prompt('Name?'))">Ask</button><div style=height:3000px></div><a href=#>End</a>`,
    );
    const lines = [
      '\uFEFF# A comment',
      '',
      'fill Words it\'s  "two" words',
      'fill e0 ""',
      'upload File my note.txt',
      'select Sizes Very small',
      'select Sizes "Very small" Large',
      'doubleclick Ask',
      'accept Ada L',
      'scroll End',
      'scroll TOP',
      'find ask',
      'read 0 e3',
      'evaluate "a" + "b"',
      'click e999',
      'fill Words never',
    ];
    const args = [`${site.origin}/form`, '--prompt', '--allow-evaluate', '--upload-file', '.', ...flags()];
    const { status, stdout, stderr } = await runCli(args, { input: lines.join('\r\n'), cwd: folder });
    assert.match(stderr, /^[^\n]*e999[^\n]*\n$/);
    assert.deepEqual(site.seen, ['it\'s  "two" words', '', 'my note.txt', 'Very small', 'Very small,Large', 'Ada L']);
    assert.match(stdout, /\n"ab"\n$/);
    assert.equal(status, 1);
  });

  test('panel serves until a signal, then closes the browser', unixOnly, async () => {
    const options = isolated(site);
    const running = startCli(['panel', `${site.origin}/plain`, ...flagsFor(options)]);
    await eventually(() => running.stdout.endsWith('\n') || running.child.exitCode !== null);
    assert.equal((await fetch(running.stdout.trim())).status, 200);
    running.child.kill('SIGTERM');
    assert.equal((await running.ended).status, 143);
    assert.deepEqual([lastAudited(options).action, lastAudited(options).outcome], ['close', 'ok']);
  });

  test('a visible browser is left open, and the next run carries on in it', withXvfb, async (t) => {
    const display = start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp']);
    const options = isolated(site);
    const later = browser({ ...options, headless: false });
    t.after(() => later.close().finally(() => display.child.kill()));
    await Promise.race([display.ended, eventually(() => display.stdout.endsWith('\n'))]);
    const env = { ...process.env, DISPLAY: `:${display.stdout.trim()}`, WAYLAND_DISPLAY: undefined };
    const { status, stderr } = await runCli(
      [`${site.origin}/plain`, ...flagsFor(options).filter((flag) => flag !== '--headless')],
      { env },
    );
    assert.equal(status, 0, stderr);
    assert.equal((await later.snapshot()).title, 'Plain');
  });

  test('with --cdp-url it leaves the browser running, with the tabs that it had', async (t) => {
    const options = isolated(site, { args: WITH_PORT });
    const owner = browser(options);
    t.after(() => owner.close());
    await owner.navigate(`${site.origin}/plain`);
    const attach = [
      '--cdp-url',
      readFileSync(join(options.profileDir, 'DevToolsActivePort'), 'utf8').split('\n')[0],
      '--output-dir',
      scratch(),
    ];
    assert.match((await runCli([`${site.origin}/plain`, ...attach])).stdout, /^Page: Plain/);
    assert.match((await runCli(['doctor', ...attach])).stdout, /OK: attached to Chromium \d+/);
    await eventually(async () => (await owner.tabs()).length === 1);
    assert.equal((await owner.snapshot()).title, 'Plain');
  });

  test('doctor explains its pick and proves a launch without touching the profile', async () => {
    const options = isolated(site);
    const { status, stdout } = await runCli(['doctor', ...flagsFor(options)]);
    assert.match(stdout, /Picked +\S+[^]*Why +It [^]*OK: started Chromium \d+/);
    assert.ok(stdout.includes(options.profileDir) && !existsSync(options.profileDir));
    assert.equal(status, 0);
  });

  test('doctor fails when there is no browser', async () => {
    const { status, stdout, stderr } = await runCli(['doctor', '--executable-path', join(scratch(), 'absent')]);
    assert.match(stdout, /Picked +none/);
    assert.match(stderr, /not an executable file/);
    assert.equal(status, 1);
  });

  test('signin opens the profile with no debugging', unixOnly, async () => {
    const folder = scratch();
    const standIn = join(folder, 'browser');
    writeFileSync(standIn, '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.args"\n', { mode: 0o755 });
    const args = [
      'signin',
      `${site.origin}/plain`,
      '--executable-path',
      standIn,
      '--profile-dir',
      join(folder, 'profile'),
    ];
    const { status, stderr } = await runCli(args, { env: { ...process.env, DISPLAY: 'unused' } });
    assert.equal(status, 0, stderr);
    const given = readFileSync(`${standIn}.args`, 'utf8');
    assert.ok(
      given.includes(`--user-data-dir=${join(folder, 'profile')}\n`) && given.endsWith(`${site.origin}/plain\n`),
      given,
    );
    assert.doesNotMatch(given, /debugging|headless/);
  });

  test('the tour places its order', async () => {
    const { status, stdout, stderr } = await start(process.execPath, [
      fileURLToPath(new URL('../examples/tour/tour.mjs', import.meta.url)),
    ]).ended;
    assert.equal(status, 0, stderr);
    assert.match(stdout, /Message: "Order 1042 confirmed: 100 g of Sencha, gift wrapped\."/);
  });
});
