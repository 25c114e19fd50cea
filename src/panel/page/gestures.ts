// Turns what a person does over the live view into gestures for the page.

import { byId, notify } from './dom';
import { send, type Point } from './socket';

const BUTTONS = ['left', 'middle', 'right'];
const LONGEST_PASTE = 100_000;
const LINE_PIXELS = 40;
/** Keys that mean something to a page and type nothing. */
const NAMED_KEY = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;

const picture = byId<HTMLCanvasElement>('picture');
/** A real text field has the focus, since only that gets pastes and composed characters. */
const keys = byId<HTMLTextAreaElement>('keys');
let viewport: Point | undefined;
let held: string | undefined;
let lastCombo: string | undefined;
/** The wheel's turns since the last frame, which are sent as one. */
let turned: Point | undefined;

export function setViewport(size: Point): void {
  viewport = size;
}

const perform = (kind: string, details: object): boolean => send({ gesture: { kind, ...details } });

function pointer({ clientX, clientY, altKey, ctrlKey, metaKey, shiftKey }: MouseEvent): {
  at: Point;
  modifiers: number;
} {
  const box = picture.getBoundingClientRect();
  const size = viewport ?? { x: picture.width, y: picture.height };
  const at = {
    x: ((clientX - box.left) / (box.width || 1)) * size.x,
    y: ((clientY - box.top) / (box.height || 1)) * size.y,
  };
  return { at, modifiers: +altKey + 2 * +ctrlKey + 4 * +metaKey + 8 * +shiftKey };
}

const clicks = ({ detail }: MouseEvent): number => Math.min(detail || 1, 3);

function press(event: MouseEvent): void {
  event.preventDefault();
  if (held || !BUTTONS[event.button]) return;
  lastCombo = undefined;
  keys.focus({ preventScroll: true });
  perform('move', pointer(event));
  held = BUTTONS[event.button];
  perform('press', { ...pointer(event), button: held, count: clicks(event) });
}

function release(event: MouseEvent): void {
  if (!held || held !== BUTTONS[event.button]) return;
  perform('release', { ...pointer(event), button: held, count: clicks(event) });
  held = undefined;
}

/** A pointer that only passes over the view must not close a menu that the agent has opened. */
function move(event: MouseEvent): void {
  if (held || (event.target === picture && document.activeElement === keys))
    perform('move', { ...pointer(event), held });
}

function turnWheel(event: WheelEvent): void {
  event.preventDefault();
  if (!turned) {
    requestAnimationFrame((): void => {
      perform('wheel', { at: pointer(event).at, by: turned });
      turned = undefined;
    });
  }
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
  turned = { x: (turned?.x ?? 0) + event.deltaX * unit, y: (turned?.y ?? 0) + event.deltaY * unit };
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
  if (leaves) picture.focus();
  else perform('key', { combo });
}

function enterText(event: Event): void {
  if ((event as InputEvent).isComposing || !keys.value) return;
  if (keys.value.length > LONGEST_PASTE)
    notify(`At most ${LONGEST_PASTE.toLocaleString('en')} characters can be pasted at once.`);
  else perform('text', { text: keys.value });
  keys.value = '';
}

export function wireGestures(): void {
  picture.addEventListener('mousedown', press);
  addEventListener('mouseup', release);
  addEventListener('mousemove', move);
  picture.addEventListener('wheel', turnWheel, { passive: false });
  picture.addEventListener('contextmenu', (event: Event): void => event.preventDefault());
  picture.addEventListener('keydown', (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
  });
  keys.addEventListener('keydown', pressKey);
  keys.addEventListener('input', enterText);
  keys.addEventListener('compositionend', enterText);
}
