// Fingers on the live view: a tap clicks, a swipe scrolls, a sideways or held move drags, and two fingers zoom.

import { byId } from './dom';
import { focusKeys } from './keys';
import { closePicker } from './question';
import { inPage } from './screen';
import { perform, type Point } from './socket';

/** How far a finger may slip and still tap. */
const SLACK = 8;
const HOLD_MS = 350;
const MOST_ZOOM = 6;

interface Stroke {
  from: Touch;
  last: Touch;
  since: number;
  kind: 'tap' | 'scroll' | 'drag' | 'pinch';
}

let stroke: Stroke | undefined;
let grip: { middle: Point; span: number } | undefined;
const view = { x: 0, y: 0, zoom: 1 };

const button = (kind: string, touch: Touch): boolean =>
  perform(kind, { at: inPage(touch), button: 'left', count: 1, modifiers: 0 });

function press(touch: Touch): void {
  perform('move', { at: inPage(touch), modifiers: 0 });
  button('press', touch);
}

/** Keeps the point that was between the fingers between them. The offset is a share of the view, to outlast a resize. */
function pinch(one: Touch, other: Touch): void {
  const box = byId('screen').getBoundingClientRect();
  const middle = {
    x: ((one.clientX + other.clientX) / 2 - box.left) / box.width,
    y: ((one.clientY + other.clientY) / 2 - box.top) / box.height,
  };
  const span = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  if (grip) {
    const zoom = Math.min(Math.max((view.zoom * span) / grip.span, 1), MOST_ZOOM);
    for (const axis of ['x', 'y'] as const)
      view[axis] = Math.min(
        Math.max(middle[axis] - ((grip.middle[axis] - view[axis]) * zoom) / view.zoom, 1 - zoom),
        0,
      );
    view.zoom = zoom;
    byId('zoomed').style.transform = `translate(${100 * view.x}%, ${100 * view.y}%) scale(${zoom})`;
  }
  grip = { middle, span };
}

function begin({ touches, timeStamp }: TouchEvent): void {
  grip = undefined;
  if (touches.length === 1) {
    stroke = closePicker() ? undefined : { from: touches[0], last: touches[0], since: timeStamp, kind: 'tap' };
  } else if (stroke) {
    if (stroke.kind === 'drag') button('release', stroke.last);
    stroke.kind = 'pinch';
    pinch(touches[0], touches[1]);
  }
}

function move({ touches, timeStamp }: TouchEvent): void {
  if (!stroke) return;
  const touch = touches[0];
  if (stroke.kind === 'pinch') return touches.length > 1 ? pinch(touch, touches[1]) : undefined;
  if (stroke.kind === 'tap') {
    const [across, down] = [
      Math.abs(touch.clientX - stroke.from.clientX),
      Math.abs(touch.clientY - stroke.from.clientY),
    ];
    if (Math.max(across, down) < SLACK) return;
    stroke.kind = across > down || timeStamp - stroke.since > HOLD_MS ? 'drag' : 'scroll';
    if (stroke.kind === 'drag') press(stroke.from);
  }
  const [was, at] = [inPage(stroke.last), inPage(touch)];
  if (stroke.kind === 'drag') perform('move', { at, held: 'left', modifiers: 0 });
  else perform('wheel', { at: inPage(stroke.from), by: { x: was.x - at.x, y: was.y - at.y } });
  stroke.last = touch;
}

function end({ touches, type }: TouchEvent): void {
  if (!stroke || touches.length) return;
  const isTap = stroke.kind === 'tap' && type === 'touchend';
  if (isTap) {
    focusKeys();
    press(stroke.from);
  }
  if (isTap || stroke.kind === 'drag') button('release', stroke.last);
  stroke = undefined;
}

export function wireTouch(): void {
  for (const [type, follow] of [
    ['touchstart', begin],
    ['touchmove', move],
    ['touchend', end],
    ['touchcancel', end],
  ] as const) {
    const listener = (event: TouchEvent): void => {
      // Otherwise the browser would add mouse events of its own.
      if (event.cancelable) event.preventDefault();
      follow(event);
    };
    byId('picture').addEventListener(type, listener, { passive: false });
  }
}
