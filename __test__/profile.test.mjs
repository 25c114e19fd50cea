// Who can reach a browser that we start, and what its profile keeps.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { browser } from '@intentic/browser';
import { flagsFor, runCli } from './support/command.mjs';
import { socketOf } from './support/debugging-port.mjs';
import { startDisplay, startKeyring, useVariables, without } from './support/desktop.mjs';
import { failure, isolated, scratch } from './support/harness.mjs';
import { startSite } from './support/site.mjs';

let site;
before(async () => {
  site = await startSite();
  site.pages.set(
    '/login',
    '<script>document.title = document.cookie || "out"; document.cookie = "who=ada; max-age=999"</script>',
  );
});
after(() => site.close());

/** Starts the browser, has `work` use it, and quits it. */
async function during(options, work) {
  const web = browser(options);
  try {
    return await work(web);
  } finally {
    await web.close();
  }
}
const visit = (options, path = '/login') => during(options, async (web) => (await web.open(site.origin + path)).title);

const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name))
    .filter((file) => ['utf8', 'utf16le'].some((form) => readFileSync(file).includes(Buffer.from(text, form))));

test(
  'a headless browser has no port, and is shared through a socket of its owner, however deep the profile',
  { skip: process.platform === 'win32' && 'Windows keeps its port' },
  async () => {
    const options = isolated(site, { profileDir: join(scratch(), 'deep'.repeat(40)) });
    const socket = await during(options, async (web) => {
      await web.open(`${site.origin}/login`);
      assert.equal(existsSync(join(options.profileDir, 'DevToolsActivePort')), false);
      assert.equal(statSync(socketOf(options.profileDir)).mode & 0o777, 0o600);
      assert.match((await runCli([`${site.origin}/login`, ...flagsFor(options)])).stdout, /who=ada/);
      assert.equal((await web.snapshot()).title, 'out');
      return socketOf(options.profileDir);
    });
    assert.equal(existsSync(socket), false);
  },
);

test('codes that were typed or posted are in no file of the profile, nor are those of an earlier run', async () => {
  site.pages.set(
    '/pay',
    '<form action=/login method=post><input name=code aria-label=Code><input name=x autocomplete=cc-csc aria-label=CVC><button>Pay</button></form>',
  );
  const options = isolated(site);
  mkdirSync(join(options.profileDir, 'Default/Sessions'), { recursive: true });
  writeFileSync(join(options.profileDir, 'Default/Sessions/Session_1'), 'MARK-earlier');
  await during(options, async (web) => {
    await web.open(`${site.origin}/pay`);
    await web.fill({ name: 'CVC' }, 'MARK-card');
    await web.fill({ name: 'Code' }, 'MARK-code', true);
    assert.equal((await web.currentUrl()).url, `${site.origin}/login`);
    // Chromium saves its tabs 2.5 seconds after a change.
    await sleep(3000);
  });
  assert.deepEqual(filesHolding(options.profileDir, 'MARK-'), []);
});

test('a person who chose to continue where they left off keeps their saved tabs', async () => {
  const options = isolated(site);
  mkdirSync(join(options.profileDir, 'Default'), { recursive: true });
  writeFileSync(join(options.profileDir, 'Default/Sessions'), '');
  writeFileSync(join(options.profileDir, 'Default/Preferences'), '{"session":{"restore_on_startup":1}}');
  await visit(options);
  assert.notDeepEqual(readdirSync(join(options.profileDir, 'Default/Sessions')), []);
});

test('a sign-in that lasts for the session survives a close, and no tab comes back with it', async () => {
  site.pages.set('/brief', '<script>document.title = document.cookie || "out"; document.cookie = "who=lin"</script>');
  const options = isolated(site);
  await visit(options, '/brief');
  await during(options, async (web) => {
    assert.equal((await web.open(`${site.origin}/brief`)).title, 'who=lin');
    assert.equal((await web.tabs()).length, 1);
  });
});

test(
  'a profile keeps the key store that it was made with',
  { skip: without('Xvfb', 'gnome-keyring-daemon') },
  async (context) => {
    const keyring = await startKeyring(context);
    useVariables(context, { ...keyring.variables, DISPLAY: await startDisplay(context) });
    // Chromium marks a cookie v10 under its built-in key, and v11 under the keyring's.
    const mark = ({ profileDir }) => /who(v1[01])/.exec(readFileSync(join(profileDir, 'Default/Cookies'), 'latin1'))[1];
    const forget = ({ profileDir }, pattern) =>
      readdirSync(profileDir).forEach((name) => pattern.test(name) && rmSync(join(profileDir, name)));
    const [persons, robots] = [isolated(site), isolated(site)];

    await visit({ ...persons, headless: false });
    // As another program would have left it.
    forget(persons, /^intentic/);
    assert.deepEqual([await visit(persons), mark(persons)], ['who=ada', 'v11']);

    await visit(robots);
    // As release 1.0 left it.
    forget(robots, /key-store/);
    assert.deepEqual([await visit({ ...robots, headless: false }), mark(robots)], ['who=ada', 'v10']);

    process.env.DBUS_SESSION_BUS_ADDRESS = '';
    assert.match((await failure(visit(persons), 'LAUNCH_FAILED')).message, /keyring cannot be reached/);
    Object.assign(process.env, keyring.variables);
    assert.equal(await visit(persons), 'who=ada');

    keyring.lock();
    assert.match((await failure(visit(persons), 'LAUNCH_FAILED')).message, /keyring is locked/);
    assert.equal(await visit(robots), 'who=ada');
  },
);

test(
  'a window blocks popups that nobody asked for, and has no warning bar under a policy',
  { skip: without('Xvfb') },
  async (context) => {
    useVariables(context, { DISPLAY: await startDisplay(context), DBUS_SESSION_BUS_ADDRESS: '' });
    site.pages.set(
      '/popups',
      '<script>document.title = open("/login") ? "opened" : "blocked"</script><button onclick="window.open(`/login`)">Go</button>',
    );
    const chromeHeight = async (web) => Number(await web.evaluate('outerHeight - innerHeight'));
    const guarded = isolated(site, { headless: false, policy: { blockHosts: ['blocked.test'] } });
    const heights = await during(guarded, async (web) => {
      assert.equal((await web.open(`${site.origin}/popups`)).title, 'blocked');
      const first = await chromeHeight(web);
      assert.equal((await web.click({ name: 'Go' })).url, `${site.origin}/login`);
      // The bar would be in the first tab alone.
      return [first, await chromeHeight(web)];
    });
    assert.equal(heights[0], heights[1]);
  },
);
