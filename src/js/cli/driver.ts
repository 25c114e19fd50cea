// Carries orders out with the tools, for the prompt and for a session.

import type { Browser } from '../../../index.js';
import { BrowserError } from '../errors';
import { browserTools, type BrowserTool } from '../tools';
import { COMMANDS, type Input } from './commands';
import type { Flags } from './flags';
import type { Order } from './orders';
import { wordsFor, type Outcome } from './terminal';

export interface Terms {
  signal: AbortSignal;
  timeoutMs?: number;
  /** Whether the outcome is to have a `result`. */
  withResult?: boolean;
}

const source = 'cli';

const isStep = ({ command }: Order): boolean => !!COMMANDS[command].action;

/** Each is one call of a tool. */
function batchesOf(orders: Order[]): Order[][] {
  const batches: Order[][] = [];
  for (const [at, order] of orders.entries()) {
    if (at > 0 && isStep(order) && isStep(orders[at - 1])) batches.at(-1)!.push(order);
    else batches.push([order]);
  }
  return batches;
}

export class Driver {
  readonly #web: Browser;
  readonly #tools: BrowserTool[];

  constructor(web: Browser, flags: Flags) {
    this.#web = web;
    this.#tools = browserTools(web, { evaluate: flags['allow-evaluate'], source });
  }

  carryOut(order: Order, terms: Terms): Promise<string> {
    return this.#run([order], !!order.quiet, terms);
  }

  /** Stops at the first failure. Only the last command's changes are shown. */
  async carryOutAll(orders: Order[], terms: Terms): Promise<Outcome> {
    const said: string[] = [];
    let done = 0;
    for (const batch of batchesOf(orders)) {
      const isLast = done + batch.length === orders.length;
      try {
        const answer = await this.#run(batch, !isLast || !!batch.at(-1)!.quiet, terms);
        if (isLast || answer !== 'Done.') said.push(answer);
      } catch (thrown) {
        if (batch.length === orders.length || !(thrown instanceof BrowserError)) return { said, thrown };
        const place = done ? `After the first ${done} of ${orders.length} commands` : 'Before the other commands';
        return { said, thrown: new BrowserError(`${place}: ${wordsFor(thrown)}`, thrown.hint, thrown) };
      }
      done += batch.length;
    }
    return { said, result: terms.withResult ? await this.#result(orders.at(-1)!, terms) : undefined };
  }

  #run(batch: Order[], quiet: boolean, { signal, timeoutMs }: Terms): Promise<string> {
    const [{ command, input }] = batch;
    const { tool, action } = COMMANDS[command];
    if (tool && !action) return this.#tool(tool).run(input, { signal });
    if (tool && batch.length === 1 && !timeoutMs) return this.#tool(tool).run({ ...input, quiet }, { signal });
    const steps = batch.map((order: Order): Input => ({ action: COMMANDS[order.command].action, ...order.input }));
    return this.#tool('browser_act').run({ steps, quiet, timeoutMs }, { signal });
  }

  #tool(name: string): BrowserTool {
    const offered = this.#tools.find((each: BrowserTool): boolean => each.name === name);
    if (offered) return offered;
    throw new BrowserError('Running JavaScript is turned off.', 'Start again with --allow-evaluate.', {
      code: 'UNSUPPORTED',
    });
  }

  /** What `--json` adds to the words. The commands have succeeded, so a failure to read it only leaves it out. */
  async #result({ command, input }: Order, { signal }: Terms): Promise<unknown> {
    const call = { signal, source };
    const { action } = COMMANDS[command];
    const read = (): Promise<unknown> | undefined => {
      if (command === 'tabs') return this.#web.tabs(call);
      if (command === 'console') return this.#web.console({ since: input.since as never }, call);
      if (command === 'requests') return this.#web.requests(input, call);
      if (command === 'response') return this.#web.response(input.id as string, call);
      if (command === 'pagetools') return this.#web.pageTools(call);
      return action && action !== 'read' ? this.#web.snapshot({ find: input.find as never }, call) : undefined;
    };
    return read()?.catch((): undefined => undefined);
  }
}
