// A script that scrolls is heard by listeners and observers only when the page is next painted.

import { isLoading } from './facts';
import { isCaused } from './ledger';
import { apply, ofWindow, orElse, own, prototypeOf, type Passed } from './natives';
import { wrap } from './stand-ins';
import { expectPaint } from './timers';

const [windowLeft, windowTop] = [ofWindow('scrollX'), ofWindow('scrollY')];
const [paneLeft, paneTop] = [own('Element', 'scrollLeft'), own('Element', 'scrollTop')];
const [boxOf, topOf] = [own('Element', 'getBoundingClientRect'), own('DOMRectReadOnly', 'top')];

function followMoves(owner: object, names: string[], positionOf: (self: Passed) => unknown, part?: 'set'): void {
  const trap = (native: Passed, self: Passed, args: Passed[]): unknown => {
    if (isLoading() || !isCaused()) return apply(native, self, args);
    const position = (): unknown => orElse((): unknown => positionOf(self), undefined);
    const before = position();
    const result: unknown = apply(native, self, args);
    if (position() !== before) expectPaint();
    return result;
  };
  for (const name of names) wrap(owner, name, trap, part);
}

export function followScrolling(): void {
  const methods = ['scroll', 'scrollTo', 'scrollBy'];
  const element = prototypeOf('Element')!;
  const ofPane = (pane: Element): string => `${paneLeft(pane)} ${paneTop(pane)}`;
  followMoves(window, methods, (): string => `${windowLeft()} ${windowTop()}`);
  followMoves(element, methods, ofPane);
  followMoves(element, ['scrollTop', 'scrollLeft'], ofPane, 'set');
  followMoves(element, ['scrollIntoView'], (target: Element): number => topOf(boxOf(target)));
}
