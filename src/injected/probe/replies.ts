// Follows work that ends in an event: sockets, workers, message ports, IndexedDB, files, history.

import { attribute, begin, finish, ledger, noteActivity, type Kind, type Work } from './ledger';
import { apply, listen, nextTask, onConstruct, prototypeOf, startTimer, wrap, type Passed } from './natives';

/** Going back tells nothing until the browser has looked at its history. */
const TRAVERSAL_MS = 100;

const awaited = new WeakMap<EventTarget, (Work | undefined)[]>();
let connected = false;

/** Whether a server or a worker can tell this page something unasked. */
export const mayBeTold = (): boolean => connected;

/** Each message from `source` answers the oldest question; one that nobody asked for is background. */
function questionsTo(source: EventTarget): (Work | undefined)[] {
  const known = awaited.get(source);
  if (known) return known;
  const questions: (Work | undefined)[] = [];
  awaited.set(source, questions);
  attribute(source, undefined);
  listen(source, 'message', (): void => {
    const answered = questions.shift();
    finish(answered);
    if (questions.length > 0) attribute(source, questions[0]);
    // The page's listeners for this message are still to run.
    else if (answered) nextTask((): void => attribute(source, questions[0]));
  });
  for (const type of ['error', 'close']) listen(source, type, (): void => questions.splice(0).forEach(finish));
  return questions;
}

function expectReply(source: EventTarget, work: Work | undefined): void {
  const questions = questionsTo(source);
  if (!work) return;
  if (questions[0]?.action !== work.action) questions.length = 0;
  if (questions.push(work) === 1) attribute(source, work);
}

function followPosting(owner: string, method: string, label: string): void {
  wrap(prototypeOf(owner), method, (native: Passed, self: EventTarget, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    expectReply(self, begin('reply', label));
    return result;
  });
}

/** A port whose twin is in this document is a scheduler's; any other leads to a worker or a frame. */
function followPorts(): void {
  const twins = new WeakMap<MessagePort, MessagePort>();
  onConstruct('MessageChannel', ({ port1, port2 }: MessageChannel): void => {
    twins.set(port1, port2).set(port2, port1);
  });
  wrap(MessagePort.prototype, 'postMessage', (native: Passed, self: MessagePort, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    const twin = twins.get(self);
    const work = ledger.armed ? begin('reply', 'a scheduled task') : undefined;
    // A twin that was sent away answers through this port.
    expectReply(self, work);
    if (twin) expectReply(twin, work);
    return result;
  });
}

function followUntil(source: EventTarget, kind: Kind, label: string, endings: string[]): void {
  const work = begin(kind, label);
  if (work) for (const type of endings) listen(source, type, (): void => finish(work), true);
}

function followCall(owner: string, method: string, label: string, endings: string[]): void {
  wrap(prototypeOf(owner), method, (native: Passed, self: EventTarget, args: Passed[]): unknown => {
    const result: EventTarget | undefined = apply(native, self, args);
    followUntil(result ?? self, 'task', label, endings);
    return result;
  });
}

export function followReplies(): void {
  followPosting('WebSocket', 'send', 'a reply on a WebSocket');
  followPosting('Worker', 'postMessage', 'a reply from a worker');
  followPorts();
  onConstruct('WebSocket', (socket: WebSocket): void => {
    connected = true;
    // Whatever is sent on opening, or else the server's greeting, is the first exchange.
    const greeting = begin('reply', 'a WebSocket');
    expectReply(socket, greeting);
    const questions = questionsTo(socket);
    listen(
      socket,
      'open',
      (): void =>
        nextTask((): void => {
          if (questions.length > 1 && questions[0] === greeting) finish(questions.shift());
        }),
      true,
    );
  });
  onConstruct('Worker', (worker: Worker): void => {
    connected = true;
    // A new worker may speak first; if it is spoken to, that exchange is the one to wait for.
    questionsTo(worker);
    queueMicrotask((): void => {
      if (questionsTo(worker).length === 0) expectReply(worker, begin('reply', 'a new worker'));
    });
  });
  onConstruct('EventSource', (stream: EventSource): void => {
    connected = true;
    expectReply(stream, begin('maybe', 'an event stream'));
  });
  onConstruct('BroadcastChannel', (source: EventTarget): void => attribute(source, undefined));
  wrap(prototypeOf('ServiceWorker'), 'postMessage', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    expectReply(navigator.serviceWorker, begin('maybe', 'a reply from a service worker'));
    return result;
  });

  followCall('IDBFactory', 'open', 'a database', ['success', 'error', 'blocked']);
  followCall('IDBFactory', 'deleteDatabase', 'a database', ['success', 'error', 'blocked']);
  followCall('IDBDatabase', 'transaction', 'a database transaction', ['complete', 'abort']);
  for (const form of ['Text', 'DataURL', 'ArrayBuffer'])
    followCall('FileReader', `readAs${form}`, 'reading a file', ['loadend']);

  for (const method of ['back', 'forward', 'go']) {
    wrap(History.prototype, method, (native: Passed, self: unknown, args: Passed[]): unknown => {
      const work = begin('task', 'a step through history');
      listen(window, 'popstate', (): void => finish(work), true);
      startTimer((): void => finish(work), TRAVERSAL_MS);
      return apply(native, self, args);
    });
  }
  listen(window, 'hashchange', noteActivity);
}
