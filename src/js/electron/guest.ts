// Carries out Rust's orders on one WebContents, each with a call or two of Electron's.

import type { BrowserWindow, DownloadItem, Event, MouseInputEvent, PrintToPDFOptions, WebContents } from 'electron';
import type { Reply } from '../addon';
import { Dialogs, markDecided } from './dialogs';
import { electron, keepWebRtcInside, leaseSession, sendThroughGuard } from './lease';

/** An event that is about to be sent, named as `before-input-event` and `before-mouse-event` name it. */
export type AgentInput = { alt: boolean; control: boolean; meta: boolean; shift: boolean } & (
  | { type: 'keyDown'; key: string; code: string }
  // The position is in the view's pixels. An event for a cross-site frame has none.
  | { type: 'mouseDown'; button: 'left' | 'middle' | 'right'; x?: number; y?: number }
  | { type: 'mouseWheel'; x?: number; y?: number }
);

interface Command {
  method: string;
  params: object;
  sessionId?: string;
}

export type Order =
  | { op: 'events' | 'downloads' | 'stays' | 'disconnect' | 'borrowFocus' | 'returnFocus' | 'dispatched' | 'capture' }
  | { op: 'connect'; guardPort: number }
  | { op: 'proxy'; url: string }
  | { op: 'busy'; busy: boolean }
  | { op: 'command'; command: Command; expected?: AgentInput | null }
  | { op: 'move'; event: MouseInputEvent }
  | { op: 'print'; options: PrintToPDFOptions };

export class Guest {
  private events?: Reply;
  private downloads?: Reply;
  private stays?: Reply;
  private readonly dialogs: Dialogs;
  /** What `disconnect` has to undo, last first. */
  private undo: (() => void)[] = [];
  private attached = false;
  private busy = false;
  private unthrottled = false;
  private focusOwner?: WebContents;
  private dispatched?: (() => void) | void;

  constructor(
    private readonly contents: WebContents,
    private readonly signal?: AbortSignal,
    private readonly expectAgentInput?: (input: AgentInput) => (() => void) | void,
  ) {
    this.dialogs = new Dialogs(contents);
  }

  async serve(order: Order, reply: Reply): Promise<void> {
    const { contents } = this;
    switch (order.op) {
      case 'events':
        return void (this.events = reply);
      case 'downloads':
        return void (this.downloads = reply);
      case 'stays':
        return void (this.stays = reply);
      case 'proxy':
        // The tab's own session would name the guard.
        return reply.text(await electron().session.defaultSession.resolveProxy(order.url));
      case 'connect':
        await this.connect(order.guardPort);
        break;
      case 'disconnect':
        this.disconnect();
        break;
      case 'busy':
        this.setBusy(order.busy);
        break;
      case 'returnFocus':
        this.returnFocus();
        break;
      case 'dispatched':
        this.endExpectation();
        break;
      default:
        if (!this.attached) return reply.fail('the debugger has detached');
        switch (order.op) {
          case 'command': {
            const { method, params, sessionId } = order.command;
            this.dialogs.noteCommand(method);
            if (order.expected) this.dispatched = this.expectAgentInput?.(order.expected);
            try {
              return reply.text(JSON.stringify((await contents.debugger.sendCommand(method, params, sessionId)) ?? {}));
            } catch (refusal) {
              // Electron rejects what is pending just before it says that it has detached, which is the real reason.
              await new Promise(setImmediate);
              throw refusal;
            }
          }
          case 'borrowFocus':
            this.borrowFocus();
            return reply.text(String(contents.getZoomFactor()));
          case 'move':
            contents.sendInputEvent(order.event);
            break;
          case 'capture':
            return reply.bytes((await contents.capturePage()).toPNG());
          case 'print':
            return reply.bytes(await contents.printToPDF(order.options));
        }
    }
    reply.text('null');
  }

  private async connect(guardPort: number): Promise<void> {
    const { contents, events, downloads, stays, undo } = this;
    undo.push(await leaseSession(contents, this.signal));
    // These cannot be read from a WebContents that has been destroyed.
    const { session, debugger: link } = contents;
    const refuse = (event: Event, item: DownloadItem): void => {
      event.preventDefault();
      downloads?.text(item.getFilename());
    };
    session.on('will-download', refuse);
    undo.push((): unknown => session.off('will-download', refuse));
    await sendThroughGuard(contents, guardPort);
    const confine = (popup: BrowserWindow): void => keepWebRtcInside(popup.webContents);
    contents.on('did-create-window', confine);
    undo.push((): unknown => contents.off('did-create-window', confine));

    const forward = (_: Event, method: string, params: object, sessionId: string): void =>
      events?.text(JSON.stringify({ method, params: markDecided(method, params), sessionId }));
    const lose = (): void => {
      this.attached = false;
      events?.fail(contents.isDestroyed() ? 'the application closed its tab' : "the application's debugger detached");
    };
    link.attach('1.3');
    link.on('message', forward).on('detach', lose);
    contents.on('destroyed', lose);
    this.attached = true;
    undo.push((): void => {
      link.off('message', forward).off('detach', lose);
      contents.off('destroyed', lose);
      // After a detach, the debugger may be attached again for somebody else.
      if (this.attached && !contents.isDestroyed()) link.detach();
      this.attached = false;
    });
    undo.push(this.dialogs.watch((): unknown => stays?.text('')));
    this.throttle();
  }

  private disconnect(): void {
    for (const step of this.undo.splice(0).toReversed()) step();
    this.events = this.downloads = this.stays = undefined;
    this.throttle();
    this.returnFocus();
    this.endExpectation();
  }

  private setBusy(busy: boolean): void {
    this.busy = busy;
    this.throttle();
    if (busy) return;
    this.dialogs.noteIdle();
    this.returnFocus();
  }

  /** Throttling is off during a call, and otherwise as the application had it. */
  private throttle(): void {
    const { contents } = this;
    const awake = this.busy && this.attached;
    if (awake === this.unthrottled || contents.isDestroyed() || (awake && !contents.getBackgroundThrottling())) return;
    contents.setBackgroundThrottling(!awake);
    this.unthrottled = awake;
  }

  /** With no owner the application is in the background, and taking the focus would bring it to the front. */
  private borrowFocus(): void {
    const owner = electron().webContents.getFocusedWebContents();
    if (!owner || owner === this.contents || this.focusOwner) return;
    this.focusOwner = owner;
    this.contents.focus();
  }

  /** A person who has meanwhile put the focus elsewhere keeps it there. */
  private returnFocus(): void {
    const owner = this.focusOwner;
    this.focusOwner = undefined;
    if (!owner || owner.isDestroyed()) return;
    if (electron().webContents.getFocusedWebContents() === this.contents || this.contents.isDestroyed()) owner.focus();
  }

  private endExpectation(): void {
    const { dispatched } = this;
    this.dispatched = undefined;
    if (typeof dispatched === 'function') dispatched();
  }
}
