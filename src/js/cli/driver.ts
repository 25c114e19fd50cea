// Carries orders out with the tools, for the prompt and for a session.

import type { Browser, Target } from '../../../index.js';
import { BrowserError } from '../errors';
import { renderPage } from '../page';
import { browserTools, type BrowserTool } from '../tools';
import { forModel } from '../tools/answers';
import { looksLikeRef } from '../tools/table';
import { COMMANDS, type Input } from './commands';
import { csvOf } from './csv';
import type { Flags } from './flags';
import { readFlow, saveFlow, valuesFor } from './flow-file';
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

const targetIn = ({ target }: Input): Target | undefined =>
  typeof target === 'string' && !looksLikeRef(target) ? { name: target } : (target as Target | undefined);

/** Each is one call of a tool. */
function batchesOf(orders: Order[]): Order[][] {
  const batches: Order[][] = [];
  for (const [at, order] of orders.entries()) {
    if (at > 0 && isStep(order) && isStep(orders[at - 1]) && order.tab === orders[at - 1].tab)
      batches.at(-1)!.push(order);
    else batches.push([order]);
  }
  return batches;
}

export class Driver {
  readonly #web: Browser;
  readonly #tools: BrowserTool[];
  /** What the last command had to say beside its answer. */
  #aside = '';

  constructor(web: Browser, flags: Flags) {
    this.#web = web;
    this.#tools = browserTools(web, { evaluate: flags['allow-evaluate'], source });
  }

  async carryOut(order: Order, terms: Terms): Promise<string> {
    return [await this.#run([order], !!order.quiet, terms), this.#aside].filter(Boolean).join('\n');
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
    // So that `open URL then rows > table.csv` gives a clean file.
    const aside = orders.at(-1)!.command === 'rows' ? [...said.splice(0, said.length - 1), this.#aside] : [];
    return { said, aside, result: terms.withResult ? await this.#result(orders.at(-1)!, terms) : undefined };
  }

  #run(batch: Order[], quiet: boolean, { signal, timeoutMs }: Terms): Promise<string> {
    const [{ command, input, tab }] = batch;
    const { tool, action } = COMMANDS[command];
    this.#aside = '';
    if (!tool && !action) return this.#runOwn(batch[0], quiet, { signal, timeoutMs });
    if (tool && !action) return this.#tool(tool).run(input, { signal, tab });
    if (tool && batch.length === 1 && !timeoutMs) return this.#tool(tool).run({ ...input, quiet }, { signal, tab });
    const steps = batch.map((order: Order): Input => ({ action: COMMANDS[order.command].action, ...order.input }));
    return this.#tool('browser_act').run({ steps, quiet, timeoutMs }, { signal, tab });
  }

  async #runOwn({ command, input, tab }: Order, quiet: boolean, { signal, timeoutMs }: Terms): Promise<string> {
    const [web, call, file] = [this.#web, { signal, timeoutMs, source, tab }, input.file as string];
    if (input.domains) return this.#carrySignIn(command, input as never, { signal, timeoutMs });
    if (command === 'rows') {
      const table = await web.rows(targetIn(input), call);
      if (table.undrawn) this.#aside = `The grid has ${table.undrawn} more rows, which it draws as it is scrolled.`;
      return csvOf(table, !!input.links);
    }
    if (command === 'record') return web.flow({ restart: true }, call).then((): string => 'Done.');
    if (command === 'save') {
      const flow = await web.flow({}, call);
      saveFlow(file, flow);
      return `Saved ${flow.steps.length} steps as ${file}`;
    }

    const flow = readFlow(file);
    const values = valuesFor(flow, input.set as [string, string][], input.folder as string);
    const look = (): Promise<string> => this.#tool('browser_snapshot').run({ find: input.find }, { signal, tab });
    const page = await web.replay(flow, { values }, call).catch(async (thrown: BrowserError): Promise<never> => {
      const hasRun = thrown.effectMayHaveCommitted || thrown.code !== 'INVALID_ARGUMENT';
      throw forModel(Object.assign(thrown, { sequel: hasRun ? await look().catch((): string => '') : '' }));
    });
    // The replay has taken the last step's messages and events, so the look does not repeat them.
    const notices = renderPage(page).split('\n\n')[0].split('\n').slice(2);
    return [...notices, quiet && !input.find ? 'Done.' : await look()].join('\n');
  }

  /** Says only how much was carried: a model may be reading. */
  async #carrySignIn(command: string, input: { file: string; domains: string[] }, terms: Terms): Promise<string> {
    const call = { ...terms, source };
    if (command === 'exportsignin') {
      const { cookies, origins } = await this.#web.exportSignIn(input, call);
      return `Wrote ${input.file}. Cookies: ${cookies.length}. Origins with localStorage: ${origins.length}.`;
    }
    const { imported, origins = [] } = await this.#web.syncCookies(input, call);
    return `Imported. Cookies: ${imported}. Origins with localStorage: ${origins.length}.`;
  }

  #tool(name: string): BrowserTool {
    const offered = this.#tools.find((each: BrowserTool): boolean => each.name === name);
    if (offered) return offered;
    throw new BrowserError('Running JavaScript is turned off.', 'Start again with --allow-evaluate.', {
      code: 'UNSUPPORTED',
    });
  }

  /** What `--json` adds to the words. The commands have succeeded, so a failure to read it only leaves it out. */
  async #result({ command, input, tab }: Order, { signal }: Terms): Promise<unknown> {
    const call = { signal, source, tab };
    const { action } = COMMANDS[command];
    const read = (): Promise<unknown> | undefined => {
      if (command === 'tabs') return this.#web.tabs(call);
      if (command === 'rows') return this.#web.rows(targetIn(input), call);
      if (command === 'console') return this.#web.console({ since: input.since as never }, call);
      if (command === 'requests') return this.#web.requests(input, call);
      if (command === 'response') return this.#web.response(input.id as string, call);
      if (command === 'pagetools') return this.#web.pageTools(call);
      return command === 'replay' || (action && action !== 'read')
        ? this.#web.snapshot({ find: input.find as never }, call)
        : undefined;
    };
    return read()?.catch((): undefined => undefined);
  }
}
