// One command a step: the background process, its socket, and the words that it is given.

import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { CLI, start, startCli } from './support/command.mjs';
import { isRunning } from './support/debugging-port.mjs';
import { eventually } from './support/harness.mjs';
import { shellAt } from './support/shell.mjs';
import { startSite } from './support/site.mjs';

const unixOnly = { skip: process.platform === 'win32' && 'needs signals and file modes' };
const FORM = `<title>Form</title><input aria-label="Your name" oninput=saw(value)><input type=file aria-label=File onchange=saw(files[0].name)>
  <select multiple aria-label=Sizes onchange="saw([...selectedOptions].map((o) => o.text))"><option>Very small<option>Large</select>
  <button onclick="add('Welcome')">Join</button><button onclick="saw('left')">Leave</button>`;
let site;
before(async () => {
  site = await startSite();
  site.pages.set('/form', FORM);
});
after(() => site.close());

describe('a session', () => {
  let shell;
  before(async () => {
    shell = shellAt(site);
    await shell.ok(
      'open',
      `${site.origin}/form`,
      ...shell.flags,
      '--upload-file',
      '.',
      '--block-host',
      'a.test,b.test',
    );
  });
  after(() => shell.closeAll());
  const afresh = async () => {
    await shell.ok('open', `${site.origin}/form`);
    site.seen.length = 0;
  };
  const seen = async (expected) => {
    await eventually(() => site.seen.length >= expected.length);
    assert.deepEqual(site.seen, expected);
  };

  test('keeps its page between commands, and answers with what changed', async () => {
    await afresh();
    await shell.ok('fill', 'Your name', 'Ada');
    const answer = await shell.ok('click', 'Join');
    assert.match(answer, /Welcome/);
    assert.doesNotMatch(answer, /Sizes/);
    await seen(['Ada']);
  });

  test('takes several commands with then, and types whatever only looks like syntax', async () => {
    await afresh();
    const texts = [['then'], ['-5'], ['--- a'], ['--', '--json'], ['a then click Leave'], ['it\'s "$x" ']];
    const fills = texts.flatMap((text) => ['fill', 'Your name', ...text, 'then']);
    const answer = await shell.ok(...fills, 'select', 'Sizes', 'Very small', 'Large', 'then', 'click', 'Join');
    assert.match(answer, /Welcome/);
    await eventually(() => site.seen.length === 7);
    assert.deepEqual(site.seen.toSorted(), [...texts.map((text) => text.at(-1)), 'Very small,Large'].toSorted());
  });

  test('--find and -q cut the answer', async () => {
    const found = await shell.ok('open', `${site.origin}/form`, '--find', 'sizes');
    assert.match(found, /Sizes/);
    assert.doesNotMatch(await shell.ok('click', 'Join', '-q'), /\[e\d+\]/);
  });

  test('--in and --nth pick among elements that are alike', async () => {
    const row = (name) => `<li>${name} <button onclick="saw('${name}')">Approve</button>`;
    site.pages.set('/refills', `<ul>${['Lisinopril', 'Omeprazole', 'Sertraline'].map(row).join('')}</ul>`);
    site.seen.length = 0;
    await shell.ok(
      'open',
      `${site.origin}/refills`,
      ...'then click Approve --in Omeprazole then click Approve --nth 3'.split(' '),
    );
    await seen(['Omeprazole', 'Sertraline']);
    assert.match(await shell.ok('find', 'lisin', 'sertra'), /^(?![^]*Omeprazole)[^]*Lisinopril[^]*Sertraline/);
  });

  test('rows is CSV and nothing else, and no cell is a formula', async () => {
    site.pages.set(
      '/stock',
      '<table><tr><th>Tea<th>=Change<tr><td><a href=/one>Earl "Grey", loose</a><td>-1.50<tr><td>=1+2<td>-2+3<tr><td>@home<td>a;=b</table>',
    );
    const lines = ["Tea,'=Change", '"Earl ""Grey"", loose",-1.50', "'=1+2,'-2+3", `'@home,"a;'=b"`, ''];
    assert.equal(await shell.ok('open', `${site.origin}/stock`, 'then', 'rows'), lines.join('\n'));
    assert.ok((await shell.ok('rows', '--links')).includes(`-1.50,${site.origin}/one\n`));
    assert.equal(JSON.parse(await shell.ok('rows', '--json')).result.rows[1].cells[0], '=1+2');
  });

  test('a saved flow is done again with other values, and stops where the page differs', async () => {
    const page = (last) =>
      `<input aria-label=Name id=who><button onclick="saw(who.value); alert('Hello ' + who.value)">${last}</button>`;
    site.pages.set('/join', page('Join'));
    site.seen.length = 0;
    await shell.ok(
      'record',
      'then',
      'open',
      `${site.origin}/join`,
      ...'then fill Name Ada then click Join then save join.json'.split(' '),
    );
    const file = join(shell.home, 'join.json');
    writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
    assert.equal((await shell.ok('replay', 'join.json', '--set', 'Name=Grace=1')).match(/Hello Grace=1/g).length, 1);
    await seen(['Ada', 'Grace=1']);

    site.pages.set('/join', page('Resign'));
    assert.match((await shell.run('replay', 'join.json')).stderr, /^Step 3 of 3[^]*Resign/);
    assert.match((await shell.run('replay', 'join.json', '--set', 'Age=3')).stderr, /no field "Age"/);
    writeFileSync(join(shell.home, 'notes.txt'), 'mine');
    for (const command of ['replay', 'save'])
      assert.match((await shell.run(command, 'notes.txt')).stderr, /not a flow/);
    assert.equal(readFileSync(join(shell.home, 'notes.txt'), 'utf8'), 'mine');
    assert.equal(site.seen.length, 2);
  });

  test('a failure exits with 1, says how far it got, and runs no more', async () => {
    await afresh();
    const chain = ['click', 'Join', 'then', 'tabs', 'then', 'click', 'Nowhere', 'then', 'click', 'Leave'];
    const { status, stdout, stderr } = await shell.run(...chain);
    assert.equal(status, 1);
    assert.match(stdout, /"Form" at /);
    assert.match(stderr, /^After the first 2 of 4 commands: .*Nowhere/);
    assert.deepEqual(site.seen, []);
  });

  test('a wrong line exits with 2 before anything is done, and is never searched for', async () => {
    await afresh();
    site.requests.length = 0;
    const cases = [
      [['click', 'Leave', 'then', 'clik', 'Join'], /no command "clik"/],
      [['click', 'Leave', 'then'], /No command follows/],
      [['fil', 'Password', 'hunter2'], /no command "fil"/],
      [['fill Password hunter2'], /words of their own/],
      [['fill', 'Your', 'name', 'Ada'], /Quote an argument/],
      [['click', 'Leave', '--inn', 'x'], /Unknown option '--inn'/],
      [['click', 'Leave', '--in', ''], /cannot be empty/],
      [['click', 'Leave', '--in'], /takes a value/],
      [['press', 'Enter', '--nth', '2'], /names no element/],
      [['closetab', ''], /Usage: closetab/],
      [['close', 'then', 'reload'], /come last/],
      [['reload', '--session', '../x'], /session's name/],
      [['reload', '--block-host', 'a.test'], /not started with the same --block-host/],
      [['reload', '--no-loopback'], /not started with the same --no-loopback/],
    ];
    for (const [args, message] of cases) {
      const { status, stdout, stderr } = await shell.run(...args);
      assert.deepEqual([status, stdout], [2, ''], args.join(' '));
      assert.match(stderr, message);
    }
    assert.deepEqual([site.requests.filter((path) => !path.includes('favicon')), site.seen], [[], []]);
    await shell.ok('reload', ...shell.flags, '--block-host', 'b.test', '--block-host', 'a.test');
  });

  test("paths start from the caller's folder", async () => {
    await afresh();
    const folder = join(shell.home, 'letters');
    mkdirSync(folder);
    writeFileSync(join(folder, 'my note.txt'), 'hello');
    const { status, stderr } = await startCli(['upload', 'File', 'my note.txt'], { env: shell.env, cwd: folder }).ended;
    assert.equal(status, 0, stderr);
    await seen(['my note.txt']);
  });

  test('--json gives the words, the page, and a failure with its code', async () => {
    const opened = JSON.parse(await shell.ok('open', `${site.origin}/form`, '--json'));
    assert.deepEqual([opened.ok, opened.result.title], [true, 'Form']);
    assert.ok(opened.result.elements.some(({ name }) => name === 'Join') && opened.text.includes('Join'));
    assert.equal(JSON.parse(await shell.ok('tabs', '--json')).result[0].title, 'Form');
    for (const [args, code, expected] of [
      [['click', 'Nowhere'], 'NOT_FOUND', 1],
      [['click'], 'INVALID_ARGUMENT', 2],
    ]) {
      const { status, stdout } = await shell.run(...args, '--json');
      assert.deepEqual([status, JSON.parse(stdout).ok, JSON.parse(stdout).error.code], [expected, false, code]);
    }
  });

  test('a command that is interrupted is aborted, and one can have its own deadline', unixOnly, async () => {
    const stuck = startCli(['open', `${site.origin}/hang`, '--timeout-ms', '600000'], { env: shell.env });
    await eventually(() => site.requests.some((request) => request.endsWith('/hang')));
    stuck.child.kill('SIGINT');
    await afresh();
    assert.match((await shell.run('wait', 'Never', '--timeout-ms', '200')).stderr, /after 200 ms/);
  });

  test('panel opens on it', async () => {
    const address = (await shell.ok('panel')).trim();
    assert.match(await (await fetch(address)).text(), /Take over/);
    assert.equal((await shell.ok('panel')).trim(), address);
  });

  test('only its owner can reach it, and its client loads neither the addon nor the tools', unixOnly, async () => {
    assert.equal(statSync(shell.sockets).mode & 0o777, 0o700);
    assert.equal(statSync(join(shell.sockets, 'default.socket')).mode & 0o777, 0o600);
    const spy = join(shell.home, 'spy.cjs');
    writeFileSync(spy, "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))");
    const { stderr } = await start(process.execPath, ['-r', spy, CLI, 'tabs'], { env: shell.env }).ended;
    assert.match(stderr, /cli\.js/);
    assert.doesNotMatch(stderr, /\.node$|dist.(tools|page|addon)/m);
  });
});

describe('the life of a session', () => {
  const begin = (context) => {
    const shell = shellAt(site);
    context.after(() => shell.closeAll());
    return [shell, (...more) => shell.run('open', `${site.origin}/form`, ...shell.flags, ...more)];
  };
  const left = ({ sockets }) => readdirSync(sockets).filter((name) => name !== '.lock');

  test('two first commands start one, a named one has cookies of its own, and close leaves nothing', async (context) => {
    const [shell, open] = begin(context);
    site.pages.set('/cookie', (request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/plain', 'set-cookie': 'user=ada' })
        .end(request.headers.cookie ?? 'none'),
    );
    assert.deepEqual(
      (await Promise.all([open(), open()])).map(({ status, stderr }) => status + stderr),
      ['0', '0'],
    );
    const cookie = (...more) => shell.ok('open', `${site.origin}/cookie`, 'then', 'read', ...more);
    await cookie();
    assert.match(await cookie(), /user=ada/);
    assert.match(await cookie('--session', 'other', ...shell.flags), /none/);
    const running = await shell.sessions();
    assert.deepEqual(
      running.map(({ name }) => name),
      ['default', 'other'],
    );
    assert.match(await shell.ok('sessions'), /other +http.*\/cookie/);

    await shell.closeAll();
    assert.deepEqual(left(shell), []);
    await eventually(() => !running.some(({ pid }) => isRunning(pid)));
    assert.match(await shell.ok('close'), /No session is running/);
  });

  test('a start that fails says why and leaves no session', async (context) => {
    const [shell, open] = begin(context);
    const { status, stderr } = await open('--executable-path', './absent');
    assert.equal(status, 1);
    assert.ok(stderr.includes('not an executable file'), stderr);
    assert.equal((await open('--downloads', 'maybe')).status, 2);
    assert.deepEqual(left(shell), []);
  });

  test('after a crash the next command starts anew, but not without its policy', unixOnly, async (context) => {
    const [shell, open] = begin(context);
    await open('--block-host', 'a.test');
    const [{ pid }] = await shell.sessions();
    site.requests.length = 0;
    const stuck = shell.run('open', `${site.origin}/hang`);
    await eventually(() => site.requests.some((request) => request.endsWith('/hang')));
    process.kill(pid, 'SIGKILL');
    assert.match((await stuck).stderr, /ended during the command/);
    assert.match((await open()).stderr, /ran with --block-host/);
    assert.equal((await open('--block-host', 'a.test')).status, 0);
    await shell.ok('close');
    assert.deepEqual(left(shell), []);
  });

  test('it ends when idle', async (context) => {
    const [shell, open] = begin(context);
    assert.equal((await open('--idle-minutes', '0.02')).status, 0);
    await eventually(() => left(shell).length === 0);
    assert.match(readFileSync(join(shell.home, '.intentic/browser/output/audit.log'), 'utf8'), /"action":"close"/);
  });

  test('another version replaces it', unixOnly, async (context) => {
    const [shell, open] = begin(context);
    const [root, older] = [dirname(dirname(CLI)), join(shell.home, 'older')];
    cpSync(join(root, 'dist'), join(older, 'dist'), { recursive: true });
    symlinkSync(join(root, 'intentic-browser.node'), join(older, 'intentic-browser.node'));
    writeFileSync(join(older, 'package.json'), '{ "version": "0.0.1" }');
    await start(process.execPath, [join(older, 'dist/cli.js'), 'tabs', ...shell.flags], { env: shell.env }).ended;
    const [{ pid }] = await shell.sessions();
    assert.match((await open()).stdout, /Join/);
    await eventually(() => !isRunning(pid));
    assert.equal((await shell.sessions()).length, 1);
  });
});

test('the skill is printed, and installed where agents look', async () => {
  const shell = shellAt(site);
  const skill = await shell.ok('skill');
  assert.match(skill, /^---\nname: intentic-browser\ndescription: [^\n:]+\n---\n/);
  await shell.ok('skill', 'install');
  for (const agent of ['.claude', '.agents'])
    assert.equal(readFileSync(join(shell.home, agent, 'skills/intentic-browser/SKILL.md'), 'utf8'), skill);
  assert.ok(!existsSync(shell.sockets));
});
