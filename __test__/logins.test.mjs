// One-time codes, and the vault from the command: its key in a file or in the system's key store.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { LocalCredentialVault } from '@intentic/browser/credentials';
import { onTerminal, runCli, start } from './support/command.mjs';
import { eventually, failure, scratch, setUp } from './support/harness.mjs';
import { shellAt } from './support/shell.mjs';

const SETUP_KEY = 'gezd gnbv gy3t qojq gezd gnbv gy3t qojq';
const PASSWORD = ' corr3ct "horse" ';
const dir = scratch();
const vault = new LocalCredentialVault({ dir, keyFile: join(dir, 'key') });
const t = setUp({ vault });

/** A server takes the codes of this period and the last. */
function isCurrent(code) {
  return [0, 1].some((ago) => {
    const counter = Buffer.alloc(8);
    counter.writeUInt32BE(Math.floor(Date.now() / 30_000) - ago, 4);
    const tag = createHmac('sha1', '12345678901234567890').update(counter).digest();
    return String(tag.readUInt32BE(tag[19] & 15) & 0x7fffffff).slice(-6) === code;
  });
}

describe('one-time codes', () => {
  const save = (more) => vault.save({ origin: t.site.origin, username: 'ada', password: PASSWORD, ...more });
  const version = () => readFileSync(join(dir, 'logins.vault'))[7];
  const typed = () => t.web.evaluate('[...document.querySelectorAll("input")].map((it) => it.value)').then(JSON.parse);

  test('a login without a key gives none, and keeps the vault at format 1', async () => {
    await save();
    await t.load('<label>Authentication code <input></label>');
    assert.match((await failure(t.web.fillCredential(), 'NOT_FOUND')).message, /no key/);
    await failure(save({ totp: '123456' }), 'INVALID_ARGUMENT');
    assert.equal(version(), 1);
    await save({ totp: SETUP_KEY });
    assert.equal((await save({ totp: '' })).totp, undefined);
    await save({ totp: SETUP_KEY });
    assert.deepEqual([(await save()).totp, version()], [true, 2]);
  });

  const box = (attributes) => `<input style=width:30px ${attributes}>`;
  const unlocking = 'oninput="setTimeout(() => nextElementSibling?.removeAttribute(`disabled`))"';
  for (const [name, html] of Object.entries({
    'a declared field': '<input autocomplete=one-time-code aria-label=Zahl>',
    'a field that only says code': '<label>Enter the code from your app <input></label>',
    'a masked field': '<input type=password name=otp>',
    'boxes': box('maxlength=1').repeat(6),
    'masked boxes': box('type=password').repeat(6),
    'boxes that unlock one by one': `<p>${box(unlocking)}${box(`disabled ${unlocking}`).repeat(5)}`,
  })) {
    test(`it fills ${name}, and does not show the code`, async () => {
      await t.load(
        `<script>oninput = () => saw([...document.querySelectorAll('input')].map((it) => it.value).join(''))</script>${html}`,
      );
      const page = await t.web.fillCredential();
      await eventually(() => t.site.seen.some(isCurrent));
      assert.doesNotMatch(JSON.stringify(page.elements.map(({ value }) => value)), /\d/);
    });
  }

  test('it fills a code beside the password, and no other kind of code', async () => {
    await t.load(
      '<form oninput="saw(event.target.name + `=` + event.target.value)"><input name=user><input type=password name=p><input name=totp></form>',
    );
    await t.web.fillCredential();
    await eventually(() => t.site.seen.length === 3);
    assert.ok(t.site.seen.includes(`p=${PASSWORD}`) && t.site.seen.some((it) => isCurrent(it.replace('totp=', ''))));
    await t.load('<label>Recovery code <input></label><label>Postal code <input></label>');
    await failure(t.web.fillCredential(), 'NOT_FOUND');
    assert.deepEqual(await typed(), ['', '']);
  });

  test('another origin gets no code', async () => {
    t.site.pages.set('/code', '<input name=otp>');
    await t.web.navigate(`${t.site.other}/code`);
    await failure(t.web.fillCredential(), 'CREDENTIAL_REFUSED');
    assert.deepEqual(await typed(), ['']);
  });
});

describe('the vault command', () => {
  const KEY = ['--vault-key-file', 'key'];
  const add = ({ env, home }, input, ...args) => runCli(['vault', 'add', ...args], { env, cwd: home, input });

  test('a session signs in with what was added, and no answer holds a secret', async (context) => {
    const shell = shellAt(t.site);
    context.after(() => shell.closeAll());
    const added = await add(shell, `${PASSWORD}\r\n${SETUP_KEY}\r\n`, t.site.origin, 'ada', ...KEY);
    assert.match(added.stdout, /^Saved http.* "ada", with one-time codes as \w+\.\n$/, added.stderr);
    if (process.platform !== 'win32') assert.equal(statSync(join(shell.home, 'key')).mode & 0o777, 0o600);

    await t.load('', {
      '/first': '<form action=/second><input name=user><input type=password name=p><button>Go</button></form>',
      '/second': '<form action=/done><input name=otp><button>Go</button></form>',
      '/done': 'Signed in',
    });
    const steps = 'then login then click Go then login then click Go'.split(' ');
    const answer = await shell.ok('open', `${t.site.origin}/first`, ...steps, ...shell.flags, ...KEY);
    const sent = (name) =>
      new URLSearchParams(t.site.requests.findLast((it) => it.includes(`${name}=`)).split('?')[1]).get(name);
    assert.ok(t.site.requests.some((it) => it.endsWith(String(new URLSearchParams({ p: PASSWORD })))));
    assert.ok(isCurrent(sent('otp')));
    assert.ok(!answer.includes('corr3ct') && !answer.includes(sent('otp')), answer);

    const [id] = (await shell.ok('vault', 'list', ...KEY)).trim().split(' ');
    await shell.ok('vault', 'remove', id, ...KEY);
    assert.equal((await shell.run('vault', 'remove', id, ...KEY)).status, 1);
    assert.match(await shell.ok('vault', 'list', ...KEY), /No login/);
  });

  test('a password is never an argument, and a missing key is not replaced', async () => {
    const shell = shellAt(t.site);
    const { status, stderr } = await add(shell, '', 'example.test', 'ada', 'hunter2', ...KEY);
    assert.deepEqual([status, stderr.includes('hunter2')], [2, false]);
    const key = Buffer.alloc(32, 7);
    writeFileSync(join(shell.home, 'key'), `${key.toString('base64')}\n`);
    await add(shell, 'secret', 'example.test', 'ada', ...KEY);
    const dir = join(shell.home, '.intentic/browser/vault');
    assert.equal((await new LocalCredentialVault({ dir, keyProvider: () => Buffer.from(key) }).list()).length, 1);
    assert.match((await shell.run('vault', 'list', '--vault-key-file', 'typo')).stderr, /there is no key in/);
    assert.ok(!existsSync(join(shell.home, 'typo')));
  });

  test('a terminal does not echo the password', { skip: process.platform === 'win32' }, async () => {
    const folder = scratch();
    const terminal = onTerminal([
      'vault',
      'add',
      'example.test',
      '--vault-dir',
      folder,
      '--vault-key-file',
      join(folder, 'key'),
    ]);
    for (const [question, keys] of [
      ['Password: ', 'xylophone\r'],
      ['none): ', '\r'],
    ]) {
      await eventually(() => terminal.stdout.endsWith(question));
      terminal.child.stdin.write(keys);
    }
    const { status, stdout } = await terminal.ended;
    assert.deepEqual([status, /Saved/.test(stdout), /xylo/.test(stdout)], [0, true, false]);
  });

  const skip =
    ['dbus-daemon', 'gnome-keyring-daemon'].some((name) => spawnSync(name, ['--version']).error) &&
    'needs GNOME Keyring';
  test("the key goes into the system's key store", { skip }, async (context) => {
    const folder = scratch();
    const [address, config] = [`unix:path=${folder}/bus`, join(folder, 'bus.conf')];
    // A bus of its own, which can start no service.
    writeFileSync(
      config,
      `<busconfig><listen>${address}</listen><policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`,
    );
    const shell = shellAt(t.site, {
      DBUS_SESSION_BUS_ADDRESS: address,
      XDG_RUNTIME_DIR: folder,
      XDG_DATA_HOME: folder,
    });
    assert.match((await shell.run('vault', 'list')).stderr, /key store cannot be used[^]*--vault-key-file/);

    const bus = start('dbus-daemon', [`--config-file=${config}`, '--print-address']);
    context.after(() => bus.child.kill());
    await eventually(() => bus.stdout);
    const store = start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
      env: shell.env,
    });
    context.after(() => store.child.kill());
    store.child.stdin.end('unlock');
    await eventually(async () => (await shell.run('vault', 'list')).status === 0);
    assert.equal((await add(shell, 'secret', 'example.test', 'ada')).status, 0);
    assert.match(await shell.ok('vault', 'list'), /example\.test "ada"/);
  });
});
