// Runs one command at a time, as a shell would, in a home folder of its own.

import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from './command.mjs';
import { QUIET, scratch } from './harness.mjs';

export function shellAt(site, variables = {}) {
  // Longer than a socket's path may be.
  const home = join(scratch(), 'home'.repeat(process.platform === 'win32' ? 1 : 25));
  mkdirSync(home);
  const env = {
    ...process.env,
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: '',
    INTENTIC_BROWSER_SESSION: '',
    ...variables,
  };
  const shell = {
    home,
    env,
    sockets: join(home, '.intentic/browser/sessions'),
    flags: ['--headless', '--search-url', `${site.origin}/search?q=%s`, ...QUIET.map((flag) => `--arg=${flag}`)],
    run: (...args) => runCli(args, { env, cwd: home }),
    /** What a command that has to succeed prints. */
    async ok(...args) {
      const { status, stdout, stderr } = await shell.run(...args);
      assert.equal(status, 0, stderr);
      return stdout;
    },
    sessions: async () => JSON.parse(await shell.ok('sessions', '--json')).result,
    async closeAll() {
      for (const { name } of await shell.sessions()) await shell.ok('close', '--session', name);
    },
  };
  return shell;
}
