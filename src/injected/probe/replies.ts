// Follows work that ends in an event: sockets, workers, message ports, IndexedDB, files, history.

import { BRIEF_MS, SECOND_MS } from '../generated/spans';
import { noteConnection } from './facts';
import { attribute, begin, cancel, finish, ledger, noteActivity, noteEffect, noteEvent, unfinished } from './ledger';
import {
  each,
  firstPort,
  List,
  listen,
  nextTask,
  now,
  own,
  prototypeOf,
  secondPort,
  soon,
  startTimer,
  WeakMap,
} from './natives';
import { afterCall, onConstruct } from './stand-ins';
import { finishOn } from './tasks';
import type { Work } from './work';

/** What a source of messages owes the page. */
interface Conversation {
  /** Oldest first. */
  readonly questions: Work[];
  /** How many of them are done with. Taking each off the list would make a burst quadratic. */
  settled: number;
  /** What else it may have to say, once it has answered them all. */
  sequel?: Work;
  /** What `pending` calls that. A source without it says only what it is asked. */
  readonly sequelLabel?: string;
  spokeUnaskedAt: number;
}

const conversations = new WeakMap<EventTarget, Conversation>();

function nextQuestion(conversation: Conversation): Work | undefined {
  const { questions } = conversation;
  while (conversation.settled < questions.length && !unfinished.has(questions[conversation.settled]))
    conversation.settled++;
  if (conversation.settled === questions.length) questions.length = conversation.settled = 0;
  return questions[conversation.settled];
}

function overtake({ questions }: Conversation): void {
  for (let at = questions.length - 1; at >= 0 && !questions[at].overtaken; at--) questions[at].overtaken = true;
}

/** Each message answers the oldest question, or goes on from the last answer. Any other is background. */
function hear(source: EventTarget, conversation: Conversation): void {
  const work = nextQuestion(conversation) ?? conversation.sequel;
  const isCaused = finish(work);
  attribute(source, isCaused ? work : undefined);
  conversation.sequel = undefined;
  if (conversation.sequelLabel) overtake(conversation);
  if (!isCaused) conversation.spokeUnaskedAt = now();
  // What a source that chatters says next is no more ours than what it said before.
  else if (conversation.sequelLabel && !nextQuestion(conversation) && now() - conversation.spokeUnaskedAt > SECOND_MS)
    conversation.sequel = begin('maybe', conversation.sequelLabel, undefined, 0, work);
}

function conversationWith(source: EventTarget, sequelLabel?: string): Conversation {
  const known = conversations.get(source);
  if (known) return known;
  const conversation: Conversation = {
    questions: new List<Work>(),
    settled: 0,
    sequelLabel,
    spokeUnaskedAt: -Infinity,
  };
  conversations.set(source, conversation);
  attribute(source, undefined);
  listen(source, 'message', (event: Event): void => {
    noteEvent(event);
    hear(source, conversation);
  });
  const ended = (): void => {
    conversation.questions.forEach(finish);
    cancel(conversation.sequel);
  };
  each(['error', 'close'], (type: string): void => listen(source, type, ended));
  return conversation;
}

function expectReply(source: EventTarget, work: Work | undefined): void {
  const conversation = conversationWith(source);
  if (!work) return;
  cancel(conversation.sequel);
  // Its other events, such as `open`, are part of the same work.
  if (!nextQuestion(conversation)) attribute(source, work);
  conversation.questions.push(work);
}

function followPosting(owner: string, method: string, label: string): void {
  afterCall(prototypeOf(owner), method, (source: EventTarget): void => {
    const work = begin('reply', label);
    noteEffect(work?.parent, 'request');
    expectReply(source, work);
  });
}

/** A port whose twin is in this document is a scheduler's; any other leads to a worker or a frame. */
function followPorts(): void {
  const twins = new WeakMap<MessagePort, MessagePort>();
  onConstruct('MessageChannel', (channel: MessageChannel): void => {
    twins.set(firstPort(channel), secondPort(channel)).set(secondPort(channel), firstPort(channel));
    // Our listeners have to be ahead of the page's.
    conversationWith(firstPort(channel));
    conversationWith(secondPort(channel));
  });
  afterCall(prototypeOf('MessagePort'), 'postMessage', (port: MessagePort): void => {
    const twin = twins.get(port);
    const work = ledger.armed ? begin('reply', 'a reply on a message port') : undefined;
    // A twin that was sent away answers through this port.
    expectReply(port, work);
    if (twin) expectReply(twin, work);
  });
}

function followConnections(): void {
  onConstruct('WebSocket', (socket: WebSocket): void => {
    noteConnection();
    const { questions } = conversationWith(socket, 'a further message on a WebSocket');
    // Whatever is sent on opening, or else the server's greeting, is the first exchange.
    const greeting = begin('reply', 'a WebSocket');
    expectReply(socket, greeting);
    listen(socket, 'open', (): void => nextTask((): void => void (questions.length > 1 && cancel(greeting))), true);
  });
  onConstruct('Worker', (worker: Worker): void => {
    noteConnection();
    const { questions } = conversationWith(worker, 'a further message from a worker');
    // A new worker may speak first; if it is spoken to, that exchange is the one to wait for.
    soon((): void => void (questions.length === 0 && expectReply(worker, begin('maybe', 'a new worker'))));
  });
  onConstruct('EventSource', (stream: EventSource): void => {
    noteConnection();
    expectReply(stream, begin('maybe', 'an event stream'));
  });
  onConstruct('BroadcastChannel', conversationWith);
  // Reading it throws in a sandboxed frame.
  const containerOf = prototypeOf('ServiceWorker') && own<EventTarget>('Navigator', 'serviceWorker');
  const browser = navigator;
  afterCall(prototypeOf('ServiceWorker'), 'postMessage', (): void =>
    expectReply(containerOf!(browser), begin('maybe', 'a reply from a service worker')),
  );
}

function followCall(owner: string, method: string, label: string, endings: string[]): void {
  afterCall(prototypeOf(owner), method, (self: EventTarget, _: unknown, result: EventTarget | undefined): void =>
    finishOn(result ?? self, endings, begin('task', label)),
  );
}

export function followReplies(): void {
  followPosting('WebSocket', 'send', 'a reply on a WebSocket');
  followPosting('Worker', 'postMessage', 'a reply from a worker');
  followPorts();
  followConnections();

  followCall('IDBFactory', 'open', 'a database', ['success', 'error', 'blocked']);
  followCall('IDBFactory', 'deleteDatabase', 'a database', ['success', 'error', 'blocked']);
  followCall('IDBDatabase', 'transaction', 'a database transaction', ['complete', 'abort']);
  for (const form of ['Text', 'DataURL', 'ArrayBuffer'])
    followCall('FileReader', `readAs${form}`, 'reading a file', ['loadend']);

  for (const method of ['back', 'forward', 'go']) {
    afterCall(prototypeOf('History'), method, (): void => {
      const work = begin('task', 'a step through history');
      finishOn(window, ['popstate'], work);
      // Going back tells nothing until the browser has looked at its history.
      if (work) startTimer((): void => void finish(work), BRIEF_MS);
    });
  }
  listen(window, 'hashchange', noteActivity);
}
