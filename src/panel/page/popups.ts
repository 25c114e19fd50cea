// What a browser draws outside its page, and so in no picture: dialogs, file choosers, lists and pickers.

import { make } from './dom';
import { giveFiles } from './files';
import { answer, pose, type Question, type Topic } from './question';
import { call, perform, type Picker, type Standing } from './socket';

type Dialog = NonNullable<Standing['dialog']>;

/** What was last put to the person on each topic, so that it is not put again. */
const posed: Partial<Record<Topic, string>> = {};
let isAnswering = false;

const input = (ariaLabel: string, more: Partial<HTMLInputElement>): HTMLInputElement =>
  Object.assign(document.createElement('input'), { ariaLabel, autocomplete: 'off', autocapitalize: 'off', ...more });

function questionOf({ type, message, defaultValue = '' }: Dialog): Question {
  const signIn = [
    input('Username', { placeholder: 'Username' }),
    input('Password', { placeholder: 'Password', type: 'password' }),
  ];
  const fields = type === 'auth' ? signIn : type === 'prompt' ? [input('Your answer', { value: defaultValue })] : [];
  async function answered(accepted: boolean): Promise<void> {
    const text =
      accepted && fields.length ? fields.map(({ value }: HTMLInputElement): string => value).join(':') : null;
    isAnswering = true;
    await call('answerDialog', accepted, text);
    isAnswering = false;
    delete posed.dialog;
  }
  if (type === 'beforeunload') return { title: 'Leave this page?', message: 'Changes may not be saved.', answered };
  if (type !== 'auth') return { title: 'The page asks', message, fields, answered };
  return { title: 'Sign in', message: message.replace(', given as the text user:password', ''), fields, answered };
}

function chooserFor(multiple: boolean): Question {
  const field = input('Files for the page', { type: 'file', multiple });
  field.addEventListener('change', (): void => answer(true));
  // Soon after the person's own click, their browser opens its chooser without a second one.
  if (navigator.userActivation?.isActive) queueMicrotask((): void => field.click());
  return {
    title: `The page asks for ${multiple ? 'files' : 'a file'}`,
    fields: [field],
    buttons: ['Cancel', ''],
    answered: (accepted: boolean): Promise<void> => giveFiles(accepted ? [...field.files!] : []),
  };
}

function follow<T>(topic: Topic, subject: T | null | undefined, ask: (subject: T) => Question): void {
  const key = JSON.stringify(subject ?? null);
  if (posed[topic] === key) return;
  posed[topic] = key;
  pose(topic, subject ? ask(subject) : undefined);
}

export function showPopups(current: Standing | null): void {
  if (!isAnswering) follow('dialog', current?.dialog, questionOf);
  follow('chooser', current?.chooser, ({ multiple }): Question => chooserFor(multiple));
  // An alert has been accepted already, and stays until it has been read.
  if (current?.alert)
    follow('alert', current.alert, ({ message }): Question => ({
      title: 'The page says',
      message,
      buttons: ['', 'OK'],
    }));
}

function listOf({ options, value }: Picker): HTMLSelectElement {
  const list = Object.assign(document.createElement('select'), { ariaLabel: 'Options' });
  list.size = Math.min(Math.max(options.length + new Set(options.map(({ group }): string => group)).size - 1, 2), 10);
  let parent: HTMLElement = list;
  for (const [index, { label, group, disabled, hidden }] of options.entries()) {
    if (group !== (options[index - 1]?.group ?? ''))
      parent = group ? list.appendChild(Object.assign(make('optgroup', ''), { label: group })) : list;
    if (!hidden) parent.append(Object.assign(new Option(label, String(index)), { disabled }));
  }
  list.value = value;
  list.addEventListener(
    'click',
    ({ target }: Event): unknown => (target as Element).matches('option:enabled') && answer(true),
  );
  return list;
}

export function showPicker(picker: Picker): void {
  const { type, value, min, max } = picker;
  const field = type === 'select-one' ? listOf(picker) : input('Your choice', { type, value, min, max });
  const answered = (accepted: boolean): boolean =>
    accepted && (!!field.value || field instanceof HTMLInputElement) && perform('pick', { value: field.value });
  pose('picker', { title: 'Choose', fields: [field], answered });
}
