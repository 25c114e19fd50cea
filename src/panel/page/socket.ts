// The line to the server: what it tells the page, and what the page asks of it.

import type { PageState } from '../../js/page';
import { notify } from './dom';

export interface Point {
  x: number;
  y: number;
}
export interface Tab {
  id: string;
  title: string;
  url: string;
  active: boolean;
}
export interface Standing {
  canGoBack: boolean;
  canGoForward: boolean;
  loading: boolean;
  dialog: PageState['dialog'] | null;
  withheld: string | null;
}
export interface Overview {
  tabs: Tab[];
  current: Standing | null;
}
export interface Outline {
  ref: string;
  from: Point;
  to: Point;
}
export interface Sight {
  viewport: Point;
  page: PageState | null;
  outlines: Outline[];
}
export interface LogEntry {
  time: string;
  source: string;
  action: string;
  target?: string;
  url?: string;
  outcome: string;
  durationMs: number;
}
interface Failure {
  message: string;
  hint: string;
}
interface Answer {
  id: number;
  path?: string;
  error?: Failure;
}
export interface News {
  overview?: Overview;
  sight?: Sight;
  log?: LogEntry[];
  takenOver?: boolean;
  answer?: Answer;
  refusal?: Failure;
}

export interface Listener {
  opened(): void;
  closed(): void;
  picture(jpeg: Blob): void;
  news(news: News): void;
}

const RETRY_MS = 2000;
const unanswered = new Set<number>();
let socket: WebSocket;
let lastCall = 0;

const showBusy = (): boolean => document.body.classList.toggle('busy', unanswered.size > 0);

export function send(message: object): boolean {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  return socket.readyState === WebSocket.OPEN;
}

export function call(method: string, ...args: unknown[]): void {
  if (send({ call: { id: ++lastCall, method, args } })) unanswered.add(lastCall);
  showBusy();
}

function report({ answer, refusal }: News): void {
  if (refusal) notify(`${refusal.message} ${refusal.hint}`);
  if (!answer) return;
  unanswered.delete(answer.id);
  showBusy();
  // The hints of calls are written for a program.
  if (answer.error) notify(answer.error.message);
  if (answer.path) notify(`Saved as ${answer.path}`);
}

export function connect(listener: Listener): void {
  socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  socket.addEventListener('open', listener.opened);
  socket.addEventListener('message', ({ data }: MessageEvent<Blob | string>): void => {
    if (data instanceof Blob) return listener.picture(data);
    const news = JSON.parse(data) as News;
    report(news);
    listener.news(news);
  });
  socket.addEventListener('close', (): void => {
    unanswered.clear();
    showBusy();
    listener.closed();
    setTimeout(connect, RETRY_MS, listener);
  });
}
