// The private line between the probe, in the page's world, and our isolated world.
// Events on `performance` reach both worlds at once and outlive document.open(). Their names
// hold a random token, so the page cannot listen in.

import type { Mishap, Question } from './generated/calls';
import { classOf, ofWindow } from './globals';

/**
 * What a change to the page amounts to, least first. An `ornament` is an empty element, or the look of the
 * control that was used. A `tick` changes only the digits of a text.
 */
export type Change = 'ornament' | 'style' | 'tick' | 'text';

/**
 * How plainly the page says that it is working, least first. A `still` sign, such as a gauge or a disabled
 * control, may be at rest. A `worded` one, such as "Saving…", may be a name that was cut short.
 */
export type Sign = 'none' | 'still' | 'worded' | 'running';

/** How much text a loading page shows. */
export type Content = 'none' | 'some' | 'full';

/** What the isolated world sees of the page, when the probe has nothing else left to wait for. */
export interface Sight {
  sign: Sign;
  /** How long the transitions and animations that are newly worth waiting for have left. */
  motionMs: number;
  /** Something is on its way into sight. */
  entering: boolean;
}

/** A time in which the action has nothing under way but motion. */
export interface Lull {
  /** Until its next timer. */
  ms: number;
  /** A timer keeps the wait going even once the motion that is waited for has ended. */
  lasts: boolean;
}

export interface SettleReport {
  pending: string[];
  /** Whether anything happened since the last report, which other frames may be reacting to. */
  worked: boolean;
  hasContent: boolean;
  /** The page asked to be printed. */
  printed: boolean;
  mishaps: Mishap[];
  timeline: string[];
}

/** Each message's body, and its answer. */
interface Messages {
  // To the probe.
  load: [undefined, void];
  arm: [undefined, void];
  release: [undefined, void];
  settle: [Question, void];
  marks: [undefined, void];
  stirring: [{ connectionsCount: boolean }, boolean];
  input: [{ typed: boolean }, void];
  /** Answers whether the action caused it. */
  changed: [Change, boolean];
  /** Of the action's motions, counted from 0 in the order that they were sighted. */
  motionEnded: [number, void];

  // To the isolated world.
  settled: [SettleReport, void];
  released: [undefined, void];
  /** Answers whether the file picker that is opening is ours to fill. */
  picker: [undefined, boolean];
  /** The ARIA attributes that the element of the next mark has without showing them. */
  defaults: [Record<string, string | null>, void];
  content: [undefined, Content];
  sight: [{ loading: boolean }, Sight];
  /** Answers whether any was skipped. */
  skipMotion: [Lull, boolean];
}

/** Messages about a node, which carry a number and are answered with yes or no. */
type NodeMessage = 'mark' | 'hearsMotionEnd';

// Taken before the page's scripts can replace them.
const { apply, getOwnPropertyDescriptor } = Reflect;
const { parse, stringify } = JSON;
const [Custom, Mouse, line] = [classOf('CustomEvent'), classOf('MouseEvent'), ofWindow<Performance>('performance')()];
const { addEventListener: listen, dispatchEvent: dispatch } = line as EventTarget;
const { preventDefault } = Custom.prototype;
const bodyOf = getOwnPropertyDescriptor(Custom.prototype, 'detail')!.get!;
const numberOf = getOwnPropertyDescriptor(classOf('UIEvent').prototype, 'detail')!.get!;
const nodeOf = getOwnPropertyDescriptor(Mouse.prototype, 'relatedTarget')!.get!;

/** A page's toJSON would otherwise rewrite the lists. */
function asItIs(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}

export class Channel {
  private answer: unknown;
  private hearsAnswers = false;

  constructor(private readonly token: string) {}

  /** Returns whether the other side is there and did not answer `false`. */
  send<Name extends keyof Messages>(name: Name, body?: Messages[Name][0]): boolean {
    return this.post(name, body);
  }

  /** For an answer that is more than yes or no. */
  ask<Name extends keyof Messages>(name: Name, body?: Messages[Name][0]): Messages[Name][1] | undefined {
    if (!this.hearsAnswers) this.hear('answer', (answer: unknown): void => void (this.answer = answer));
    this.hearsAnswers = true;
    return this.post(name, body) ? (this.answer as Messages[Name][1]) : undefined;
  }

  on<Name extends keyof Messages>(name: Name, receive: (body: Messages[Name][0]) => Messages[Name][1]): void {
    this.hear(name, receive);
  }

  sendNode(name: NodeMessage, node: Node, detail: number = 0): boolean {
    return !apply(dispatch, line, [new Mouse(this.token + name, { relatedTarget: node, detail, cancelable: true })]);
  }

  onNode(name: NodeMessage, receive: (node: Node, detail: number) => boolean | void): void {
    apply(listen, line, [
      this.token + name,
      (event: Event): void => {
        if (receive(apply(nodeOf, event, []) as Node, apply(numberOf, event, []) as number))
          apply(preventDefault, event, []);
      },
    ]);
  }

  private post(name: string, body: unknown): boolean {
    const detail = body === undefined ? 'null' : stringify(body, asItIs);
    return !apply(dispatch, line, [new Custom(this.token + name, { detail, cancelable: true })]);
  }

  private hear(name: string, receive: (body: never) => unknown): void {
    apply(listen, line, [
      this.token + name,
      (event: Event): void => {
        const answer = receive(parse(apply(bodyOf, event, []) as string) as never);
        if (answer !== undefined && typeof answer !== 'boolean') this.post('answer', answer);
        if (answer !== false) apply(preventDefault, event, []);
      },
    ]);
  }
}
