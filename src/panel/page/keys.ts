// Turns a person's keys, pastes and copies into gestures for the page.

import { byId, notify } from './dom';
import { perform } from './socket';

const LONGEST_PASTE = 100_000;
/** Keys that mean something to a page and type nothing. */
const NAMED_KEY = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;
/** A phone's keyboard names no keys, and deletes nothing from a field that is empty. */
const PADDING = '\u200b'.repeat(8);

/** A real text field has the focus, since only that gets pastes and composed characters. */
const keys = byId<HTMLTextAreaElement>('keys');
const onPhone = matchMedia('(pointer: coarse)');
/** What the field held when the page was last told. */
let told = '';
let lastCombo: string | undefined;
/** Copied in the page, where the person's browser would not put it on their clipboard. */
let keptCopy: string | undefined;

function empty(): void {
  keys.value = told = onPhone.matches ? PADDING : '';
}

export function focusKeys(): void {
  lastCombo = undefined;
  empty();
  keys.focus({ preventScroll: true });
}

export function copy(text: string): void {
  keptCopy = text;
  navigator.clipboard.writeText(text).then(
    (): undefined => (keptCopy = undefined),
    (): void => {},
  );
}

/** The combination to send, or nothing for a key that is left to the text field. */
function comboOf(event: KeyboardEvent): string | undefined {
  const { key, ctrlKey, altKey, metaKey, shiftKey } = event;
  const isCharacter = [...key].length === 1;
  if (event.isComposing || !(isCharacter || NAMED_KEY.test(key))) return undefined;
  // AltGr and a Mac's Option key choose a character, and are no part of a shortcut.
  const chooses = event.getModifierState('AltGraph') || (altKey && !ctrlKey && navigator.userAgent.includes('Mac'));
  if (isCharacter && (chooses || !(ctrlKey || altKey || metaKey))) return key;
  const pastes = key.toLowerCase() === 'v' ? ctrlKey || metaKey : key === 'Insert' && shiftKey;
  if (pastes) return undefined;
  return [ctrlKey && 'ctrl', altKey && 'alt', metaKey && 'meta', shiftKey && 'shift', key === ' ' ? 'Space' : key]
    .filter(Boolean)
    .join('+');
}

function pressKey(event: KeyboardEvent): void {
  const combo = comboOf(event);
  if (!combo) return;
  event.preventDefault();
  const leaves = combo === 'Escape' && lastCombo === 'Escape';
  lastCombo = leaves ? undefined : combo;
  empty();
  if (leaves) byId('picture').focus();
  else perform('key', { combo });
}

function type(text: string): void {
  if (text.length > LONGEST_PASTE)
    notify(`At most ${LONGEST_PASTE.toLocaleString('en')} characters can be pasted at once.`);
  else if (text === '\n') perform('key', { combo: 'Enter' });
  else if (text) perform('text', { text });
}

/** A phone composes every word and corrects it afterwards, so its changes are passed on as they come. */
function followField(event: Event): void {
  const { isComposing } = event as InputEvent;
  if (isComposing && !onPhone.matches) return;
  const [before, now] = [[...told], [...keys.value]];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  for (let left = before.length; left > same; left--) perform('key', { combo: 'Backspace' });
  type(now.slice(same).join(''));
  told = keys.value;
  if (!isComposing && !(onPhone.matches && told.startsWith(PADDING))) empty();
}

export function wireKeys(): void {
  keys.addEventListener('keydown', pressKey);
  keys.addEventListener('focus', empty);
  keys.addEventListener('input', followField);
  keys.addEventListener('compositionend', followField);
  keys.addEventListener('paste', (event: Event): void => {
    if (keptCopy === undefined) return;
    event.preventDefault();
    type(keptCopy);
  });
  // Whatever is copied elsewhere from here on is newer.
  addEventListener('blur', (): undefined => (keptCopy = undefined));
  addEventListener('copy', (): undefined => (keptCopy = undefined));
}
