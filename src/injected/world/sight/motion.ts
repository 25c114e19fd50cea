// The transitions and animations that the action started, and which of them can change what is on show.

import type { Lull, Sight } from '../../channel';
import { isPainted } from '../../dom/geometry';
import { shadowRoots } from '../../dom/roots';
import { boxOf, flatClosest, matches, textContent } from '../../dom/tree';
import { LONG_MS, SECOND_MS } from '../../generated/spans';
import { NATIVE_CONTROLS } from '../../selectors';

const COSMETIC = /color$|shadow$|^(background|border|outline|fill|stroke|filter|text-decoration)/;
const PRESSED = 'button,a,label';
const AT_REST = /^(none|(translate\w*\((0(px|%)?,? ?)+\) ?|scale\w*\((1,? ?)+\) ?)+)$/;
const EMPTIED = /^(0(px|%)?|scaleX\(0\))$/;
const THICKEST_BAR = 10;
const ENTRANCE_FIELDS = new Set(['offset', 'computedOffset', 'easing', 'composite', 'opacity', 'transform']);

interface Watcher {
  inViewOnly: boolean;
  /** Whether the page listens for the end of this element's motion. */
  isHeard(target: Element): boolean;
  ended(index: number): void;
}

let earlier = new WeakSet<Animation>();
let followed = new WeakSet<Animation>();
let sighted = 0;

const running = (): Animation[] =>
  [Document.prototype.getAnimations.call(document), ...shadowRoots().map((root) => root.getAnimations())]
    .flat()
    .filter(({ playState, playbackRate }: Animation): boolean => playState === 'running' && playbackRate !== 0);

export function forgetMotion(): void {
  [earlier, followed, sighted] = [new WeakSet(), new WeakSet(), 0];
}

export function ignoreCurrentMotion(): void {
  earlier = new WeakSet(running());
}

export const newMotion = (): Animation[] =>
  running().filter((each: Animation): boolean => !earlier.has(each) && !isCountdown(each));
export const targetOf = ({ effect }: Animation): Element | null => (effect as KeyframeEffect | null)?.target ?? null;

/** A thin bar that slowly runs down on what floats over the page, as on a toast, tells when that will go away. */
export function isCountdown(animation: Animation): boolean {
  const [effect, target] = [animation.effect as KeyframeEffect, targetOf(animation)];
  const length = target && effect.getComputedTiming().activeDuration;
  if (!target || typeof length !== 'number' || length <= SECOND_MS || length === Infinity) return false;
  const { width, transform } = effect.getKeyframes().at(-1) ?? ({} as ComputedKeyframe);
  return (
    EMPTIED.test(String(width ?? transform)) &&
    parseFloat(getComputedStyle(target, effect.pseudoElement).height) <= THICKEST_BAR &&
    !!flatClosest(target, (each: Element): boolean => getComputedStyle(each).position === 'fixed')
  );
}

/** With `inAnyWay`, a pulse or a shimmer counts too. By itself that may be a badge or a caret. */
export function turnsEndlessly({ effect }: Animation, inAnyWay: boolean): boolean {
  const { endTime, duration } = effect!.getComputedTiming();
  if (endTime !== Infinity || Number(duration) > LONG_MS) return false;
  const turns = ({ rotate, transform, strokeDashoffset }: ComputedKeyframe): boolean =>
    !!(rotate ?? strokeDashoffset) || /rotate/.test(String(transform));
  return inAnyWay || (effect as KeyframeEffect).getKeyframes().some(turns);
}

/** Whether it only fades, grows or shakes its element into the place where it stays. */
function isEntrance(effect: KeyframeEffect): boolean {
  const keyframes = effect.getKeyframes();
  const last = keyframes.findLast(({ computedOffset }: ComputedKeyframe): boolean => computedOffset === 1);
  const rests = Number(last?.opacity ?? 1) === 1 && AT_REST.test(String(last?.transform ?? 'none'));
  return (
    rests &&
    effect.getTiming().direction === 'normal' &&
    keyframes.flatMap(Object.keys).every((key: string): boolean => ENTRANCE_FIELDS.has(key))
  );
}

function isInSight(target: Element): boolean {
  const { left, top, right, bottom, width, height } = boxOf(target);
  const inFlow = target instanceof HTMLElement && getComputedStyle(target).position === 'static';
  const whole = left >= 0 && right <= innerWidth && (inFlow || (top >= 0 && bottom <= innerHeight));
  return whole && width >= (target as HTMLElement).offsetWidth / 2 && height > 1 && isPainted(target);
}

/** Ripples, knobs and arrows hold nothing to read or click. */
function isOrnament(effect: KeyframeEffect, target: Element): boolean {
  const usable = `${NATIVE_CONTROLS},slot,iframe`;
  if (effect.pseudoElement || target instanceof SVGElement) return true;
  if (textContent(target).trim() === '' && !matches(target, `${usable},:has(${usable})`)) return true;
  const showsOrHides = ({ opacity, visibility }: ComputedKeyframe): boolean =>
    opacity === '0' || visibility === 'hidden';
  return matches(target, PRESSED) ? !effect.getKeyframes().some(showsOrHides) : matches(target, `:is(${PRESSED}) *`);
}

const isRipple = (target: Element): boolean =>
  matches(target, ':empty') &&
  (matches(target, `:is(${PRESSED}) *`) || getComputedStyle(target).pointerEvents === 'none');

const isScripted = (animation: Animation): boolean =>
  !(animation instanceof CSSTransition || animation instanceof CSSAnimation);

function endsSoon(animation: Animation): boolean {
  const length = targetOf(animation) && animation.effect!.getComputedTiming().endTime;
  return typeof length === 'number' && length <= LONG_MS;
}

/** What has come into sight can be read and clicked before it comes to rest. */
function needOf(animation: Animation, { inViewOnly, isHeard }: Watcher): 'nothing' | 'sight' | 'end' {
  const [effect, target] = [animation.effect as KeyframeEffect, targetOf(animation)];
  if (!target || !endsSoon(animation)) return 'nothing';
  // A ripple's end is listened for only to take it away.
  if (!isScripted(animation) && textContent(target) === '' && isRipple(target)) return 'nothing';
  if (isScripted(animation) || effect.pseudoElement?.startsWith('::view-transition') || isHeard(target)) return 'end';
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return 'nothing';
  if (isOrnament(effect, target)) return 'nothing';
  if (inViewOnly && (boxOf(target).bottom <= 0 || boxOf(target).top >= innerHeight)) return 'nothing';
  if (animation instanceof CSSAnimation && isEntrance(effect)) return isInSight(target) ? 'nothing' : 'sight';
  return 'end';
}

const timeLeft = ({ effect, currentTime, playbackRate }: Animation): number =>
  ((playbackRate < 0 ? 0 : Number(effect!.getComputedTiming().endTime)) - Number(currentTime)) / playbackRate;

/** A page may count the rounds of one that repeats. */
const canBeSkipped = (animation: Animation): boolean =>
  endsSoon(animation) && animation.effect!.getComputedTiming().iterations! <= 1;

/** Moves all of them on together, no further than the first end that the page listens for, so it hears each in turn. */
export function skipMotion({ ms, lasts }: Lull, isHeard: Watcher['isHeard']): boolean {
  const all = newMotion()
    .filter(canBeSkipped)
    .map((animation: Animation) => ({ animation, left: timeLeft(animation) }))
    .sort((a, b): number => a.left - b.left);
  // A timer may count on coming ahead of the longest.
  if (all.some(({ left }): boolean => left > ms)) return false;
  const due = lasts ? all : all.slice(0, all.findLastIndex(({ animation }): boolean => followed.has(animation)) + 1);
  const goal =
    due.find(({ animation }): boolean => isScripted(animation) || isHeard(targetOf(animation)!)) ?? due.at(-1);
  if (!goal) return false;
  for (const { animation, left } of all) {
    if (left <= goal.left) animation.finish();
    else animation.currentTime = Number(animation.currentTime) + goal.left * animation.playbackRate;
  }
  return true;
}

export function followMotion(animations: Animation[], watcher: Watcher): Omit<Sight, 'sign'> {
  const fresh = animations.filter((each: Animation): boolean => !followed.has(each));
  const needs = Map.groupBy(fresh, (each: Animation): string => needOf(each, watcher));
  const awaited = needs.get('end') ?? [];
  // A view transition spends its first paints taking pictures, with no animation to show for it.
  const root = document.documentElement;
  const isCapturing = animations.length === 0 && !!root && matches(root, ':is(:active-view-transition)');
  const entering = needs.has('sight') || isCapturing;
  if (awaited.length === 0) return { motionMs: 0, entering };

  const [index, ofThisAction] = [sighted++, followed];
  const ends = awaited.map((animation: Animation): Promise<unknown> => {
    followed.add(animation);
    // Unlike its promise, these come with the events that the page listens for.
    return new Promise((ended) => ['finish', 'cancel'].forEach((type) => animation.addEventListener(type, ended)));
  });
  void Promise.all(ends).then((): void => void (ofThisAction === followed && watcher.ended(index)));
  return { motionMs: awaited.reduce((most: number, each: Animation) => Math.max(most, timeLeft(each)), 1), entering };
}
