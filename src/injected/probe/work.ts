// What is known about a piece of work, and about the chain of like work that it continues.

import type { Change } from '../channel';

/**
 * A `paint` runs when the page is next drawn. A `maybe` is seldom what brings the result. A `task` is the
 * browser's own, and ends by itself. A `sign` stands for whatever will take the page's sign down.
 */
export type Kind = 'timer' | 'paint' | 'motion' | 'request' | 'reply' | 'maybe' | 'task' | 'load' | 'sign';

/** What work has led to: a change to the page, or a word to a server. */
export type Effect = Change | 'request';

/** `some` is any effect short of text or controls. */
export type Fruit = 'none' | 'some' | 'text';

/** Like pieces of work, each descended from the one before: timers in a row, or requests to one address. */
export interface Chain {
  readonly since: number;
  /** When the chain last had each effect. */
  readonly last: Record<Effect, number>;
}

export interface Work {
  readonly kind: Kind;
  /** What `pending` calls it. */
  readonly label: string;
  readonly action: number;
  readonly started: number;
  /** How long after its start it is due, where that is known. */
  readonly delay: number;
  /** The work whose code started this one. */
  readonly parent: Work | undefined;
  /** Work continues the chain of its nearest ancestor of the same likeness. */
  readonly likeness: string | undefined;
  readonly chain: Chain;
  /** Its place in the chain, from 1. */
  readonly round: number;
  /** It is one turn of a `setInterval`. */
  repeats: boolean;
  /** Its source has sent a message since, which may have answered it together with an earlier question. */
  overtaken: boolean;
  /** The most that has come of it, or of what descends from it. */
  fruit: Fruit;
  /** The latest request in its lineage, which may be itself. */
  exchange: Exchange | undefined;
}

export interface Exchange {
  readonly host: string;
  /** Its reply cannot be read if it goes to another site. */
  readonly opaque: boolean;
  /** It is meant to outlive the page, so it is a report wherever it goes. */
  readonly keepalive: boolean;
  /** Its reply is an event stream: one that it subscribed to, or one that may be the answer to what it sent. */
  stream?: 'subscription' | 'answer';
}
