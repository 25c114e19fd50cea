// Turns what a person's mouse does over the live view into gestures for the page.

import { byId } from './dom';
import { giveFiles } from './files';
import { focusKeys } from './keys';
import { closePicker } from './question';
import { inPage } from './screen';
import { perform, type Point } from './socket';

const BUTTONS = ['left', 'middle', 'right'];
const LINE_PIXELS = 40;

const picture = byId<HTMLCanvasElement>('picture');
let held: string | undefined;
/** The wheel's turns since the last frame, which are sent as one. */
let turned: Point | undefined;

const pointer = (event: MouseEvent): { at: Point; modifiers: number } => ({
  at: inPage(event),
  modifiers: +event.altKey + 2 * +event.ctrlKey + 4 * +event.metaKey + 8 * +event.shiftKey,
});

const clicks = ({ detail }: MouseEvent): number => Math.min(detail || 1, 3);

function press(event: MouseEvent): void {
  event.preventDefault();
  if (held || !BUTTONS[event.button] || closePicker()) return;
  focusKeys();
  perform('move', pointer(event));
  held = BUTTONS[event.button];
  perform('press', { ...pointer(event), button: held, count: clicks(event) });
}

function release(event: MouseEvent): void {
  if (!held || held !== BUTTONS[event.button]) return;
  // On Linux the middle button would paste into the field that takes the keys.
  event.preventDefault();
  perform('release', { ...pointer(event), button: held, count: clicks(event) });
  held = undefined;
}

/** A pointer that only passes over the view must not close a menu that the agent has opened. */
function move(event: MouseEvent): void {
  if (held || (event.target === picture && document.activeElement === byId('keys')))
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

function drop(event: DragEvent): void {
  event.preventDefault();
  const files = [...event.dataTransfer!.files];
  if (files.length) void giveFiles(files, pointer(event).at);
}

export function wireGestures(): void {
  const prevent = (event: Event): void => event.preventDefault();
  picture.addEventListener('mousedown', press);
  addEventListener('mouseup', release);
  addEventListener('mousemove', move);
  picture.addEventListener('wheel', turnWheel, { passive: false });
  for (const type of ['contextmenu', 'auxclick', 'dragover']) picture.addEventListener(type, prevent);
  picture.addEventListener('drop', drop);
  picture.addEventListener('keydown', (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    focusKeys();
  });
}
