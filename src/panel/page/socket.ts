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
  alert: { at: number; message: string } | null;
  chooser: { at: number; multiple: boolean } | null;
  withheld: string | null;
}
export interface Overview {
  tabs: Tab[];
  current: Standing | null;
  isLost?: boolean;
}
export interface Outline {
  ref: string;
  from: Point;
  to: Point;
}
export interface Sight {
  viewport: Point | null;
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
export interface Picker {
  type: string;
  value: string;
  min: string;
  max: string;
  options: { label: string; group: string; disabled: boolean; hidden: boolean }[];
}
export interface Needs {
  request: string | null;
  held: string[];
}
export interface SavedFile {
  number: number;
  name: string;
}
interface Failure {
  message: string;
  hint: string;
}
interface Answer {
  id: number;
  path?: string;
  unsaved?: boolean;
  error?: Failure;
}
export interface News {
  overview?: Overview;
  sight?: Sight;
  log?: LogEntry[];
  takenOver?: boolean;
  needs?: Needs;
  saved?: SavedFile[];
  picker?: Picker;
  copied?: string;
  hasSwitched?: boolean;
  isClosed?: boolean;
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
const unanswered = new Map<number, (answer?: Answer) => void>();
let socket: WebSocket;
let lastCall = 0;

const showBusy = (): boolean => document.body.classList.toggle('busy', unanswered.size > 0);

export function send(message: object): boolean {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  return socket.readyState === WebSocket.OPEN;
}

export const perform = (kind: string, details: object = {}): boolean => send({ gesture: { kind, ...details } });

/** Resolves to nothing if the line is cut. */
export function ask(what: 'call' | 'unsaved', details: object): Promise<Answer | undefined> {
  return new Promise((answered: (answer?: Answer) => void): void => {
    if (send({ [what]: { id: ++lastCall, ...details } })) unanswered.set(lastCall, answered);
    else answered();
    showBusy();
  });
}

export const call = (method: string, ...args: unknown[]): Promise<unknown> => ask('call', { method, args });

function report({ answer, refusal }: News): void {
  if (refusal) notify(`${refusal.message} ${refusal.hint}`);
  if (!answer) return;
  unanswered.get(answer.id)?.(answer);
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
    for (const giveUp of unanswered.values()) giveUp();
    unanswered.clear();
    showBusy();
    listener.closed();
    setTimeout(connect, RETRY_MS, listener);
  });
}
