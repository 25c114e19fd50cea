// A session's browser, and what it does for each command line, one at a time.

import type { Browser, BrowserOptions, TabInfo } from '../../../../index.js';
import { browser, engineOf } from '../../browser';
import { startPanel, type Panel } from '../../panel';
import { Driver } from '../driver';
import { browserOptions, numberOf, type Flags } from '../flags';
import { diagnose, leave } from '../lifetime';
import type { Order } from '../orders';
import { MISUSED, replyTo, type Outcome, type Reply } from '../terminal';
import { vaultIfWanted } from '../vault';
import { checkAgreement } from './agreement';
import type { Request } from './socket';

export interface Summary {
  name: string;
  pid: number;
  url?: string;
}

const source = 'cli';

export class Session {
  /** It was asked to close, and has. */
  isClosed: boolean = false;
  readonly #name: string;
  readonly #flags: Flags;
  readonly #options: BrowserOptions;
  readonly #web: Browser;
  readonly #driver: Driver;
  readonly #stop = new AbortController();
  #panel: Promise<Panel> | undefined;
  #lastTurn: Promise<Outcome> = Promise.resolve({ said: [] });

  /** Throws if the flags are wrong. */
  constructor(name: string, flags: Flags) {
    const options = browserOptions(flags);
    const { headless, profile } = diagnose(options);
    if (name !== 'default' && profile) options.profileDir ??= `${profile}-${name}`;
    this.#name = name;
    this.#flags = { ...flags, headless, headed: !headless };
    this.#options = options;
    this.#web = browser({ ...options, signal: this.#stop.signal, vault: vaultIfWanted(flags) });
    this.#driver = new Driver(this.#web, flags);
  }

  /** A person at the panel is using it, though no command comes. */
  get isWatched(): boolean {
    return engineOf(this.#web).isWatched();
  }

  /** Starts the browser, or attaches to it. */
  async start(): Promise<void> {
    await this.#web.tabs({ source });
  }

  async end(): Promise<void> {
    this.#stop.abort();
    await (await this.#panel)?.close();
    if (!this.isClosed) await leave(this.#web, this.#options, source);
  }

  async answer({ flags = {}, orders = [], asks }: Request, signal: AbortSignal): Promise<Reply> {
    if (asks === 'summary') return replyTo({ said: [JSON.stringify(await this.#summary())] });
    let timeoutMs: number | undefined;
    try {
      checkAgreement(this.#flags, flags);
      timeoutMs = numberOf(flags, 'timeout-ms');
    } catch (thrown) {
      return replyTo({ said: [], thrown, status: MISUSED }, flags.json);
    }
    const panel = flags.panel || asks === 'panel' ? await (this.#panel ??= startPanel(this.#web)) : undefined;
    const steps = orders.filter(({ command }: Order): boolean => command !== 'close');
    const run = (): Promise<Outcome> => this.#driver.carryOutAll(steps, { signal, timeoutMs, withResult: flags.json });
    // The panel and `close` are wanted most while another command is stuck, so alone they do not wait their turn.
    const outcome: Outcome = steps.length ? await (this.#lastTurn = this.#lastTurn.then(run)) : { said: [] };
    if (steps.length < orders.length && !outcome.thrown) outcome.said.push(await this.#close());

    const reply = replyTo(outcome, flags.json);
    if (panel && asks) return { ...reply, stdout: panel.url };
    return panel ? { ...reply, stderr: `Panel: ${panel.url}\n${reply.stderr}`.trimEnd() } : reply;
  }

  async #close(): Promise<string> {
    this.#stop.abort();
    await this.#web.close({ source });
    this.isClosed = true;
    return 'Closed.';
  }

  async #summary(): Promise<Summary> {
    const tabs = await this.#web.tabs({ source }).catch((): TabInfo[] => []);
    return { name: this.#name, pid: process.pid, url: tabs.find(({ active }: TabInfo): boolean => active)?.url };
  }
}
