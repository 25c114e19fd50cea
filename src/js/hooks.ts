// Options that are more than data: they give Rust functions to call.

import type { Browser } from '../../index.js';
import type { Engine, Hook, Reply } from './addon';
import { invalid } from './bridge';

type Binder = (engine: Engine, web: Browser) => void;

const binders = new WeakMap<object, Binder>();

/** Has `bind` run for each `Browser` that is given `option`. */
export const whenUsed = (option: object, bind: Binder): void => void binders.set(option, bind);

export function binderOf(name: string, option: unknown, maker: string): Binder | undefined {
  if (option === undefined || option === null) return undefined;
  const bind = binders.get(option);
  if (!bind) throw invalid(`browser: options.${name} is wrong: expected what ${maker} returns.`);
  return bind;
}

/** `serve` answers through `reply`. What it throws becomes the answer, and never an uncaught exception. */
export const hook =
  <Message>(serve: (message: Message, reply: Reply) => Promise<void>): Hook =>
  (json: string, reply: Reply): void =>
    void serve(JSON.parse(json) as Message, reply).catch((thrown: unknown): void =>
      reply.fail(thrown instanceof Error ? thrown.message : String(thrown)),
    );
