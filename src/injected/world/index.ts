// The isolated world, where page scripts cannot reach: starts its listeners, and takes Rust's calls.

import { guardClicks } from '../act/landing';
import { Refusal } from '../act/refusal';
import type { Calls } from '../generated/calls';
import { watchSheets } from '../see/arriving';
import { rememberPasswordFields } from '../see/secrets';
import { listenForInput } from './action';
import { calls } from './calls';
import { watchLogins } from './login/watch';

function failed(thrown: unknown): string {
  if (thrown instanceof Refusal) return JSON.stringify({ refused: thrown });
  throw thrown;
}

/** Answers in JSON text, which crosses to Rust much faster than an object graph. Elements stay handles. */
function call(json: string, node: Node): unknown {
  const [name, args] = JSON.parse(json) as [keyof Calls, never];
  const succeeded = (result: unknown): unknown =>
    result instanceof Element ? result : JSON.stringify({ ok: result ?? null });
  try {
    const result = calls[name](args, node);
    return result instanceof Promise ? result.then(succeeded, failed) : succeeded(result);
  } catch (thrown) {
    return failed(thrown);
  }
}

guardClicks();
listenForInput();
rememberPasswordFields();
watchLogins();
watchSheets();
Object.assign(globalThis, { call });
