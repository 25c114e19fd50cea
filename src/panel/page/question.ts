// The box over the live view, which puts one question at a time to the person.

import { byId } from './dom';

export type Topic = 'dialog' | 'alert' | 'chooser' | 'picker' | 'closing';

export interface Question {
  title: string;
  message?: string;
  fields?: HTMLElement[];
  /** What the two buttons say. An empty one is not shown. */
  buttons?: [dismiss: string, accept: string];
  answered?(accepted: boolean): void;
}

/** The newest is on show. */
const open = new Map<Topic, Question>();
let shown: Question | undefined;

function show(): void {
  const question = [...open.values()].at(-1);
  if (question === shown) return;
  shown = question;
  const wasUsingPage = byId('stage').contains(document.activeElement);
  const { title = '', message = '', fields = [], buttons = ['Cancel', 'OK'] } = question ?? {};
  byId('dialog').hidden = !question;
  byId('dialog-title').textContent = title;
  byId('dialog-message').textContent = message;
  byId('dialog-fields').replaceChildren(...fields);
  Object.assign(byId('dismiss'), { textContent: buttons[0], hidden: !buttons[0] });
  Object.assign(byId('accept'), { textContent: buttons[1], hidden: !buttons[1] });
  // What the agent's work brings up must not take the keyboard from the address bar.
  if (!question) return void (wasUsingPage && byId('keys').focus({ preventScroll: true }));
  if (!wasUsingPage && !open.has('closing')) return;
  (fields[0] ?? byId(buttons[0] ? 'dismiss' : 'accept')).focus();
  if (fields[0] instanceof HTMLInputElement) fields[0].select();
}

/** Without a question, withdraws the one on that topic. */
export function pose(topic: Topic, question?: Question): void {
  open.delete(topic);
  if (question) open.set(topic, question);
  show();
}

export function answer(accepted: boolean): void {
  const [topic, question] = [...open].at(-1) ?? [];
  if (!topic) return;
  pose(topic);
  question!.answered?.(accepted);
}

/** As in a browser, a press beside an open list only closes it. Says whether one was open. */
export function closePicker(): boolean {
  const wasOpen = open.has('picker');
  pose('picker');
  return wasOpen;
}

/** A form would not do: a host's frame may forbid forms. */
export function wireQuestion(): void {
  byId('dismiss').addEventListener('click', (): void => answer(false));
  byId('accept').addEventListener('click', (): void => answer(true));
  byId('dialog').addEventListener('keydown', (event: KeyboardEvent): void => {
    const accepts = event.key === 'Enter' && !(event.target as Element).matches('button, [type=file]');
    if (event.isComposing || !(accepts || event.key === 'Escape')) return;
    event.preventDefault();
    answer(accepts);
  });
}
