// The private line between the probe, in the page's world, and our isolated world.
// Events on `performance` reach both worlds at once and outlive document.open(). Their names
// hold a random token, so the page cannot listen in.

/** What the probe knows about an element that the isolated world cannot see. */
export const enum Mark {
  Handler,
  NoHandler,
  ShadowRoot,
  Defaults,
}

export interface SettleRequest {
  capMs: number;
  /** How long to give a script that has just arrived to start running. */
  lingerMs: number;
  /** Whether scroll listeners and observers need the page to be painted first. */
  paint: boolean;
  /** Whether there are frames in other processes, all with a probe that listens ahead of its page. */
  flush: boolean;
}

export interface SettleReport {
  pending: string[];
  /** Whether anything happened since the last report, which other frames may be reacting to. */
  worked: boolean;
  hasContent: boolean;
  /** The page asked to be printed. */
  printed: boolean;
}

export interface Messages {
  load: undefined;
  arm: undefined;
  release: undefined;
  settle: SettleRequest;
  settled: SettleReport;
  marks: undefined;
  /** The ARIA attributes that the element of the next mark has without showing them. */
  defaults: Record<string, string | null>;
  caused: undefined;
}

// Taken before the page's scripts can replace them.
const { apply } = Reflect;
const { parse, stringify } = JSON;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const [Custom, Mouse, line] = [CustomEvent, MouseEvent, performance];
const detailOf = Object.getOwnPropertyDescriptor(CustomEvent.prototype, 'detail')!.get!;

export class Channel {
  constructor(private readonly token: string) {}

  /** Returns whether the other side is there and did not answer `false`. */
  send<Name extends keyof Messages>(name: Name, body?: Messages[Name]): boolean {
    // A page's toJSON would otherwise rewrite the lists.
    const detail =
      body === undefined
        ? 'null'
        : stringify(body, function (this: Record<string, unknown>, key: string): unknown {
            return this[key];
          });
    return !apply(dispatch, line, [new Custom(this.token + name, { detail, cancelable: true })]);
  }

  on<Name extends keyof Messages>(name: Name, receive: (body: Messages[Name]) => boolean | void): void {
    apply(listen, line, [
      this.token + name,
      (event: Event): void => {
        if (receive(parse(apply(detailOf, event, []))) !== false) event.preventDefault();
      },
    ]);
  }

  sendMark(node: Node, mark: Mark): void {
    apply(dispatch, line, [new Mouse(this.token, { relatedTarget: node, detail: mark })]);
  }

  onMark(receive: (node: Node, mark: Mark) => void): void {
    apply(listen, line, [this.token, (event: MouseEvent): void => receive(event.relatedTarget as Node, event.detail)]);
  }
}
