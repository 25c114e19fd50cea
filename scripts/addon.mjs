// Compiles the Rust crate into a library that Node can load.

import { CAPTURED, run } from './commands.mjs';

/** Gives the path of the library. With `zig`, links through cargo-zigbuild, which can pin the glibc version. */
export function compileAddon({ debug = false, target, zig = false } = {}) {
  const args = [zig ? 'zigbuild' : 'build', '--locked', '--message-format=json-render-diagnostics'];
  if (!debug) args.push('--release');
  if (target) args.push('--target', target);
  const messages = run('cargo', args, CAPTURED)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return messages.findLast((message) => message.target?.name === 'intentic_browser').filenames[0];
}
