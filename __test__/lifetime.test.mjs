import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { browser, browserCandidates, pickBrowser, profileDir } from '@intentic/browser';
import { endpointOf, isRunning, processIds, WITH_PORT } from './support/debugging-port.mjs';
import { eventually, failure, isolated, scratch, setUp } from './support/harness.mjs';

const t = setUp();

/** Runs `body` in a process of its own, with the package as `lib` and `options` in scope. */
function program(body, options, env = {}) {
  const code = `const lib = require('@intentic/browser'), options = ${JSON.stringify(options)}; (async () => { ${body} })()`;
  return spawn(process.execPath, ['-e', code], {
    cwd: new URL('..', import.meta.url),
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
}
const firstLine = async (child) => String((await once(child.stdout, 'data'))[0]).trim();

test('close quits the browser cleanly, so a login survives, and the object can start again', async () => {
  t.site.pages.set(
    '/login',
    '<script>add(document.cookie || "signed out"); document.cookie = "who=ada; max-age=999"</script>',
  );
  const options = isolated(t.site);
  const web = browser(options);
  assert.equal((await web.open(`${t.site.origin}/login`)).elements[0].name, 'signed out');
  const [pid] = await processIds(options.profileDir, 'browser');
  await web.close();
  assert.equal(isRunning(pid), false);
  assert.equal((await web.open(`${t.site.origin}/login`)).elements[0].name, 'who=ada');
  await web[Symbol.asyncDispose]();
  if (process.platform !== 'win32') assert.equal(statSync(options.profileDir).mode & 0o777, 0o700);
});

test('disconnect leaves the browser, and the next call is back on its tab', async () => {
  const page = await t.load(
    '<title>Kept</title><p id=card>Card</p><script>card.addEventListener("click", () => fetch("/say?wait=80").then(() => add("Done")))</script>',
  );
  await t.web.disconnect();
  const again = await t.web.snapshot();
  assert.equal(again.title, 'Kept');
  await failure(t.web.click(page.elements[0].ref), 'STALE_REF');
  assert.equal((await t.web.click(again.elements[0].ref)).elements[1].name, 'Done');
});

for (const ending of ['running out of work', 'SIGKILL']) {
  test(`a headless browser quits when its owner ends by ${ending}`, async () => {
    const options = isolated(t.site);
    const owner = program('await lib.browser(options).open(); console.log("up"); process.stdin.resume()', options);
    await firstLine(owner);
    const [pid] = await processIds(options.profileDir, 'browser');
    if (ending === 'SIGKILL') owner.kill('SIGKILL');
    else owner.stdin.end();
    await once(owner, 'exit');
    await eventually(() => !isRunning(pid));
  });
}

test('two processes that start at once share one browser', async () => {
  const options = isolated(t.site);
  const body =
    'const web = lib.browser(options); await web.open(); console.log((await web.tabs()).find((tab) => tab.active).targetId); process.stdin.on("end", web.close).resume()';
  const owners = [program(body, options), program(body, options)];
  const ids = await Promise.all(owners.map(firstLine));
  const web = browser(options);
  assert.deepEqual((await web.tabs()).map(({ targetId }) => targetId).sort(), ids.sort());
  await web.disconnect();
  await Promise.all(owners.map((owner) => (owner.stdin.end(), once(owner, 'exit'))));
});

test(
  'ensureBrowser starts one browser in the default profile, which ownEndpoint then finds',
  { skip: process.platform !== 'linux' && 'needs a home and a display of its own' },
  async () => {
    const home = scratch();
    const quiet = join(home, 'chromium');
    const { writeFileSync } = await import('node:fs');
    const real =
      process.env.INTENTIC_BROWSER_PATH ??
      pickBrowser(
        undefined,
        browserCandidates('linux').filter((path) => statSync(path, { throwIfNoEntry: false })),
      );
    writeFileSync(quiet, `#!/bin/sh\nexec '${real}' ${t.options.args.join(' ')} "$@"\n`, { mode: 0o755 });
    const body =
      'console.log(JSON.stringify([await lib.ownEndpoint(), await lib.ensureBrowser(), await lib.ensureBrowser(), await lib.ownEndpoint()])); const web = lib.browser(); await web.open(); await web.close()';
    const owner = program(body, {}, { HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '', INTENTIC_BROWSER_PATH: quiet });
    const [before, first, second, port] = JSON.parse(await firstLine(owner));
    assert.deepEqual([before, first, second], [null, { started: true, port }, { started: false, port }]);
    await once(owner, 'exit');
  },
);

test('ownEndpoint and ensureBrowser find a browser on any profile of ours', async () => {
  const home = scratch();
  const options = isolated(t.site, { profileDir: join(home, '.intentic/browser/vivaldi'), args: WITH_PORT });
  const web = browser(options);
  await web.open();
  const body = 'console.log(JSON.stringify([await lib.ownEndpoint(), await lib.ensureBrowser()]))';
  const found = JSON.parse(await firstLine(program(body, {}, { HOME: home, USERPROFILE: home })));
  const { port } = endpointOf(options.profileDir);
  await web.close();
  assert.deepEqual(found, [port, { started: false, port }]);
});

test('a browser that is not there fails at once, with its cause', async () => {
  assert.match(
    (await failure(browser(isolated(t.site, { executablePath: join(scratch(), 'absent') })).open(), 'NO_BROWSER'))
      .message,
    /absent/,
  );
});

test('choosing a browser and its profile', () => {
  assert.equal(
    pickBrowser('/usr/bin/microsoft-edge', ['/usr/bin/microsoft-edge', '/usr/bin/brave-browser']),
    '/usr/bin/brave-browser',
  );
  for (const chosen of ['/usr/bin/opera', '/opt/thorium/thorium-browser', 'C:\\Programs\\Opera GX\\launcher.exe'])
    assert.equal(pickBrowser(chosen, ['/usr/bin/brave-browser']), chosen);
  assert.equal(pickBrowser(undefined, []), undefined);
  assert.ok(browserCandidates('darwin').some((path) => path.includes('Google Chrome.app')));
  assert.equal(profileDir('C:\\Apps\\Brave.exe'), join(homedir(), '.intentic', 'browser', 'brave'));
});
