// Finite transitions and animations that the action started and that can change what is on show.

import { hearsMotionEnd, shadowRoots } from './handlers';
import { orElse } from './natives';
import { expectPaint } from './timers';

const LONGEST_FOLLOWED_MS = 1500;
const MOST_ROOTS = 500;
const COSMETIC = /color$|shadow$|^(background|border|outline|fill|stroke|filter|text-decoration)/;

const CONTROLS = 'button,a,label';
const AT_REST = /^(none|(translate\w*\((0(px|%)?,? ?)+\) ?|scale\w*\((1,? ?)+\) ?)+)$/;
const KEYFRAME_FIELDS = new Set(['offset', 'computedOffset', 'easing', 'composite', 'opacity', 'transform']);
/** How many frames an entrance gets in which to come into sight. */
const FIRST_FRAMES = 3;
const LARGEST_ICON = 48;

let framesAsked = 0;
const framesGiven = new WeakMap<Animation, number>();
const getAnimations: (document: Document) => Animation[] = Function.prototype.call.bind(
  Document.prototype.getAnimations,
);
let earlier = new WeakSet<Animation>();

function running(): Animation[] {
  const inShadows = shadowRoots(MOST_ROOTS).flatMap((root: ShadowRoot): Animation[] => root.getAnimations());
  return [...getAnimations(document), ...inShadows].filter(
    (animation: Animation): boolean => animation.playState === 'running',
  );
}

export function ignoreCurrentMotion(): void {
  earlier = new WeakSet(orElse(running, []));
}

/** Whether it only fades, grows or shakes its element into the place where it stays. */
function isEntrance(effect: KeyframeEffect): boolean {
  const keyframes = effect.getKeyframes();
  const last = keyframes.findLast(({ computedOffset }: ComputedKeyframe): boolean => computedOffset === 1);
  const rests = Number(last?.opacity ?? 1) === 1 && AT_REST.test(String(last?.transform ?? 'none'));
  return (
    rests &&
    effect.getTiming().direction === 'normal' &&
    keyframes.every((each: ComputedKeyframe): boolean =>
      Object.keys(each).every((key: string): boolean => KEYFRAME_FIELDS.has(key)),
    )
  );
}

function isInSight(target: Element): boolean {
  const { left, top, right, bottom, width, height } = target.getBoundingClientRect();
  const inFlow = target instanceof HTMLElement && getComputedStyle(target).position === 'static';
  const whole = left >= 0 && right <= innerWidth && (inFlow || (top >= 0 && bottom <= innerHeight));
  return (
    whole &&
    width >= (target as HTMLElement).offsetWidth / 2 &&
    height > 1 &&
    target.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })
  );
}

function isIcon(target: Element): boolean {
  const { width, height } = target.getBoundingClientRect();
  return (
    Math.max(width, height) <= LARGEST_ICON &&
    height > 1 &&
    target.textContent!.trim() === '' &&
    !target.querySelector('slot')
  );
}

/** What has come into sight can be read and clicked before it comes to rest. */
function needsNoFinish(animation: Animation, effect: KeyframeEffect, target: Element): boolean {
  const icon = isIcon(target);
  if (!icon && !(animation instanceof CSSAnimation && isEntrance(effect))) return false;
  if (isInSight(target)) return true;
  const given = framesGiven.get(animation) ?? 0;
  framesGiven.set(animation, given + 1);
  // Each is a first of its kind, so that it is waited for however late it comes.
  if (given < FIRST_FRAMES) expectPaint(`entrance ${++framesAsked}`);
  return icon || given < FIRST_FRAMES;
}

function showsOrHidesControl(effect: KeyframeEffect, target: Element): boolean {
  return (
    target.matches(CONTROLS) &&
    effect
      .getKeyframes()
      .some(({ opacity, visibility }: ComputedKeyframe): boolean => opacity === '0' || visibility === 'hidden')
  );
}

function matters(animation: Animation, loadedInFull: boolean): boolean {
  const effect = animation.effect as KeyframeEffect | null;
  const target = effect?.target;
  const length = effect?.getComputedTiming().endTime;
  if (!target || typeof length !== 'number' || length > LONGEST_FOLLOWED_MS || earlier.has(animation)) return false;
  if (effect.pseudoElement?.startsWith('::view-transition')) return true;
  if (hearsMotionEnd(target) || !(animation instanceof CSSTransition || animation instanceof CSSAnimation)) return true;
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
  // Ripples, knobs and arrows hold nothing to read or click.
  const decorative =
    !!effect.pseudoElement ||
    target instanceof SVGElement ||
    (target.textContent!.trim() === '' &&
      !target.querySelector('a,button,input,select,textarea,slot,iframe') &&
      !target.matches('button,input,select,textarea,iframe'));
  if (
    decorative ||
    (target.closest(CONTROLS) && !showsOrHidesControl(effect, target)) ||
    needsNoFinish(animation, effect, target)
  )
    return false;
  if (!loadedInFull) return true;
  const { top, bottom } = target.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** The lengths of the ripples that the action started: keyframes on an empty element inside a control. */
export function rippleLengths(): number[] {
  return running().flatMap((animation: Animation): number | [] => {
    const target = (animation.effect as KeyframeEffect | null)?.target;
    if (
      !(animation instanceof CSSAnimation) ||
      earlier.has(animation) ||
      target?.textContent !== '' ||
      !target.closest('button,a,label,[role]')
    )
      return [];
    return Number(animation.effect!.getComputedTiming().endTime);
  });
}

function findCaused(loadedInFull: boolean): Animation[] {
  const caused = running().filter((animation: Animation): boolean => matters(animation, loadedInFull));
  // A view transition spends its first frames taking pictures, with no animation to show for it.
  if (caused.length === 0 && document.documentElement?.matches(':is(:active-view-transition)'))
    expectPaint('view transition');
  return caused;
}

export const causedMotion = (loadedInFull: boolean): Animation[] =>
  orElse((): Animation[] => findCaused(loadedInFull), []);
