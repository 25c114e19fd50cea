// Readies the page for a picture: hides secrets, draws refs, and puts everything back.

import { drawnBox, gapBetween, viewport, type Box } from '../dom/geometry';
import type { Listed, Metrics, Placed } from '../generated/calls';
import { Reason } from '../see/candidate';
import { named } from '../see/describe';
import { report } from '../see/locate';
import { elementWithId } from '../see/refs';
import { filledSecretFields } from '../see/secrets';
import { isOnShow, surfaceOf } from '../see/surface';
import { bringIntoView } from './aim';
import { Refusal } from './refusal';

let undo: (() => void)[] = [];

function metrics(): Metrics {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
  return {
    scrollX,
    scrollY,
    width: innerWidth,
    height: innerHeight,
    pageWidth: Math.max(scrollWidth, 1),
    pageHeight: Math.max(scrollHeight, innerHeight),
    devicePixelRatio,
  };
}

function boxOfId(id: number): Box | undefined {
  const element = elementWithId(id);
  return element && drawnBox(surfaceOf(element));
}

export function drawRefs(listed: Listed[], wholePage: boolean): void {
  const layer = document.createElement('div');
  layer.popover = 'manual';
  layer.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  const root = layer.attachShadow({ mode: 'closed' });
  for (const { id, ref } of listed) {
    const box = boxOfId(id);
    if (!box || (!wholePage && gapBetween(box, viewport()) > 0)) continue;
    const frame = root.appendChild(document.createElement('div'));
    frame.style.cssText = `position:absolute;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.right - box.left}px;height:${box.bottom - box.top}px;outline:1.5px solid #d6006e`;
    const tag = frame.appendChild(document.createElement('span'));
    tag.style.cssText = `position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d6006e;color:#fff;font:bold 11px/12px monospace`;
    tag.textContent = ref;
  }
  document.documentElement.append(layer);
  layer.showPopover();
  undo.push((): void => layer.remove());
}

export function maskSecrets(): Metrics {
  for (const field of filledSecretFields()) {
    if (field.type === 'password') continue;
    const before = field.style.cssText;
    field.style.setProperty('-webkit-text-security', 'disc', 'important');
    undo.push((): void => {
      field.style.cssText = before;
    });
  }
  return metrics();
}

export function unstage(): void {
  for (const step of undo.reverse()) step();
  undo = [];
}

/** Brings an element into view, and gives what it is and its opposite corners. */
export function placeForPicture(element: Element, max: number): Placed {
  if (!isOnShow(element)) throw new Refusal('hidden');
  const surface = surfaceOf(element);
  bringIntoView(surface, 'nearest');
  const { left, top, right, bottom } = drawnBox(surface);
  const described = named(element, Reason.Control, max);
  return { found: report([described])[0], from: { x: left, y: top }, to: { x: right, y: bottom } };
}
