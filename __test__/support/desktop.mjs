// A display, a session bus and a keyring of a test's own.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, scratch } from './harness.mjs';

/** The reason to skip a test that needs `programs`, or false. */
export const without = (...programs) =>
  (process.platform !== 'linux' || programs.some((name) => spawnSync('which', [name]).status !== 0)) &&
  `needs ${programs.join(' and ')}, on Linux`;

/** Sets `variables` in this process, for the browsers that it starts, until the test ends. */
export function useVariables(context, variables) {
  const assign = (name, value) => (value === undefined ? delete process.env[name] : (process.env[name] = value));
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    context.after(() => assign(name, before));
    assign(name, value);
  }
}

async function firstLineOf(context, program, args) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  context.after(() => child.kill());
  return String((await once(child.stdout, 'data'))[0]).trim();
}

/** Resolves to the value for `DISPLAY`. */
export const startDisplay = async (context) =>
  `:${await firstLineOf(context, 'Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x900x24'])}`;

/** An unlocked GNOME keyring, on a bus that starts no service by itself. */
export async function startKeyring(context) {
  const home = scratch();
  const rules = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  writeFileSync(
    join(home, 'bus.xml'),
    `<busconfig><type>session</type><listen>unix:dir=${home}</listen><policy context="default">${rules}</policy></busconfig>`,
  );
  const bus = await firstLineOf(context, 'dbus-daemon', [`--config-file=${home}/bus.xml`, '--print-address']);
  const variables = { DBUS_SESSION_BUS_ADDRESS: bus, XDG_CURRENT_DESKTOP: 'GNOME' };
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...variables };
  const daemon = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  context.after(() => daemon.kill());
  daemon.stdin.end('keyring password');
  const service = ['--session', '--print-reply', '--dest=org.freedesktop.secrets', '/org/freedesktop/secrets'];
  const ask = (method, argument) => [...service, `org.freedesktop.Secret.Service.${method}`, argument];
  await eventually(() => /login/.test(spawnSync('dbus-send', ask('ReadAlias', 'string:default'), { env }).stdout));
  const login = 'array:objpath:/org/freedesktop/secrets/collection/login';
  return { variables, lock: () => execFileSync('dbus-send', ask('Lock', login), { env }) };
}
