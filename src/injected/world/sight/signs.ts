// Signs that tell a person to wait, in any language: a spinner, a gauge, a disabled control, "Speichern…".

import type { Sign } from '../../channel';
import { isPainted } from '../../dom/geometry';
import { boxOf, flatParent, isConnected, matches, textContent } from '../../dom/tree';
import { isCountdown, targetOf, turnsEndlessly } from './motion';

const BUSY = '[aria-busy=true],progress:indeterminate';
const GAUGES = 'progress,[role=progressbar]';
const LABELLED =
  ':is(img,svg,[role=img],[role=status]):is([aria-label$="…"],[aria-label$="..."],[alt$="…"],[alt$="..."]):not(a *)';
/** A spinner may be a picture, whose motion cannot be seen. */
const NAMED = ':is([class*=spinner i],[class*=skeleton i],[class*=loading i]):not(input,select,textarea)';
export const SIGNS = `${BUSY},${GAUGES},${LABELLED},${NAMED}`;
const LONGEST_SIGN = 60;

/** What the action has changed, and whether it wrote there, as opposed to setting an attribute. */
let altered = new Map<Element, boolean>();
let unsearched = new Set<Element>();
let candidates = new Set<Element>();

export const trailsOff = (text: string): boolean => text.length <= LONGEST_SIGN && /(…|⋯|\.\.\.|。。。)$/.test(text);

export function forgetSigns(): void {
  [altered, unsearched, candidates] = [new Map(), new Set(), new Set()];
}

export function noteAltered(records: MutationRecord[]): void {
  for (const { type, target, attributeName, addedNodes } of records) {
    if (type === 'attributes') {
      if (!altered.has(target as Element)) altered.set(target as Element, false);
      // A sign that was up before is not the action's for having moved.
      if (attributeName !== 'style' || !matches(target as Element, '[aria-busy]')) candidates.add(target as Element);
    }
    for (const node of type === 'characterData' ? [target] : addedNodes) {
      const element = node instanceof Element ? node : flatParent(node);
      if (element) altered.set(element, true);
      if (node instanceof Element) unsearched.add(node);
    }
  }
}

/** Libraries keep a collapsed bar in every field, and an endless list has a spinner below the screen. */
function isInView(element: Element): boolean {
  if (!isPainted(element)) return false;
  const { left, top, right, bottom, height } = boxOf(element);
  return (
    (height >= 1 || element === document.body) && bottom > 0 && top < innerHeight && right > 0 && left < innerWidth
  );
}

function isSpinner(animation: Animation): boolean {
  const target = targetOf(animation);
  if (!target || !turnsEndlessly(animation, matches(target, NAMED))) return false;
  return (
    (!!(animation.effect as KeyframeEffect).pseudoElement || textContent(target).trim().length <= 1) && isInView(target)
  );
}

/** Apps keep a bar in place while there is nothing to wait for: full, or with nothing drawn in it. */
function signOfGauge(gauge: Element): Sign {
  if (gauge instanceof HTMLProgressElement) return gauge.position < 1 ? 'still' : 'none';
  if (gauge.ariaValueNow !== null)
    return Number(gauge.ariaValueNow) < Number(gauge.ariaValueMax ?? 100) ? 'still' : 'none';
  const isDrawn =
    gauge
      .getAnimations({ subtree: true })
      .some((each: Animation): boolean => each.playState === 'running' && !isCountdown(each)) ||
    textContent(gauge).trim() !== '' ||
    matches(gauge, 'img,svg,:has(img,svg,canvas)');
  return isDrawn ? 'running' : 'none';
}

function signOf(element: Element): Sign {
  if (matches(element, BUSY)) return 'running';
  if (matches(element, GAUGES)) return signOfGauge(element);
  // Classes are also named `loading-done` and `spinner-input`.
  const isEmpty = textContent(element).trim() === '' && !matches(element, ':has(input)');
  return isEmpty || matches(element, `${LABELLED},button`) ? 'still' : 'none';
}

/** The plainest sign among these animations and elements. */
export function drawnSign(animations: Animation[], elements: Iterable<Element>): Sign {
  if (animations.some(isSpinner)) return 'running';
  let sign: Sign = 'none';
  for (const element of elements) {
    const its = isInView(element) ? signOf(element) : 'none';
    if (its === 'running') return its;
    if (its === 'still') sign = its;
  }
  return sign;
}

/** Names are cut with an ellipsis too, so it counts only where the action has written nothing else. */
function writtenSign(): Sign {
  let sign: Sign = 'none';
  for (const [element, wrote] of altered) {
    // What only had an attribute set may be the whole page.
    if (!wrote && Element.prototype.querySelector.call(element, ':scope > * > * > *')) continue;
    const text = textContent(element).trim();
    const isSign = trailsOff(text) || (wrote && text.length <= LONGEST_SIGN && /\d ?%$/.test(text));
    if (text === '' || (!isSign && !wrote) || !isPainted(element)) continue;
    if (!isSign) return 'none';
    if (sign !== 'worded') sign = wrote && trailsOff(text) ? 'worded' : 'still';
  }
  return sign;
}

export function signOfAction(animations: Animation[], used: Element | undefined): Sign {
  for (const root of unsearched) {
    if (!isConnected(root)) continue;
    candidates.add(root);
    for (const element of Element.prototype.querySelectorAll.call(root, SIGNS)) candidates.add(element);
  }
  unsearched.clear();
  candidates = new Set([...candidates].filter((element: Element): boolean => matches(element, SIGNS)));
  const drawn = drawnSign(animations, candidates);
  if (drawn === 'running') return drawn;
  const written = writtenSign();
  if (written !== 'none') return written;
  return used && isConnected(used) && matches(used, ':disabled,[aria-disabled=true]') ? 'still' : drawn;
}
