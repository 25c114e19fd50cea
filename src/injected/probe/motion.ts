// Finite transitions and animations that the action started and that can change what is on show.

import { hearsMotionEnd, shadowRoots } from './marks';

const LONGEST_FOLLOWED_MS = 1500;
const MOST_ROOTS = 500;
const COSMETIC = /color$|shadow$|^(background|border|outline|fill|stroke|filter|text-decoration)/;

const getAnimations: (document: Document) => Animation[] = Function.prototype.call.bind(Document.prototype.getAnimations);
let earlier = new WeakSet<Animation>();

function running(): Animation[] {
  const inShadows = shadowRoots(MOST_ROOTS).flatMap((root: ShadowRoot): Animation[] => root.getAnimations());
  return [...getAnimations(document), ...inShadows].filter((animation: Animation): boolean => animation.playState === 'running');
}

export function ignoreCurrentMotion(): void {
  earlier = new WeakSet(running());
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
  const decorative = !!effect.pseudoElement || target instanceof SVGElement || (target.textContent!.trim() === '' && !target.querySelector('a,button,input,select,textarea,slot,iframe') && !target.matches('button,input,select,textarea,iframe'));
  if (decorative || target.closest('button,a,label')) return false;
  if (!loadedInFull) return true;
  const { top, bottom } = target.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

export const causedMotion = (loadedInFull: boolean): Animation[] => running().filter((animation: Animation): boolean => matters(animation, loadedInFull));
