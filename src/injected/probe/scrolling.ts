// A script that scrolls is heard by listeners and observers only in the next rendered frame.

import { currentCause } from './ledger';
import { apply, orElse, wrap, type Passed } from './natives';
import { progress } from './progress';
import { expectPaint } from './timers';

const ofWindow = (): string => `${scrollX} ${scrollY}`;
const ofPane = ({ scrollLeft, scrollTop }: Element): string => `${scrollLeft} ${scrollTop}`;
const ofTarget = (element: Element): number => element.getBoundingClientRect().top;

function followMoves(owner: object, names: string[], positionOf: (self: Passed) => unknown, part?: 'set'): void {
  for (const name of names) {
    wrap(
      owner,
      name,
      (native: Passed, self: Passed, args: Passed[]): unknown => {
        if (progress.loading || !currentCause()) return apply(native, self, args);
        const position = (): unknown => orElse((): unknown => positionOf(self), undefined);
        const before = position();
        const result: unknown = apply(native, self, args);
        if (position() !== before) expectPaint();
        return result;
      },
      part,
    );
  }
}

export function followScrolling(): void {
  const methods = ['scroll', 'scrollTo', 'scrollBy'];
  followMoves(window, methods, ofWindow);
  followMoves(Element.prototype, methods, ofPane);
  followMoves(Element.prototype, ['scrollTop', 'scrollLeft'], ofPane, 'set');
  followMoves(Element.prototype, ['scrollIntoView'], ofTarget);
}
