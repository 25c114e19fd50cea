// The styles that a walk goes by, read once for each element.

import { Memo } from '../dom/memo';
import { tagOf } from '../dom/tree';
import { isTransparent } from '../text/ink';
import { isStruckOut } from '../text/joints';

/** How an element stands among its neighbours. */
export const enum Flow {
  /** Its text goes on from the text before it. */
  Text,
  /** A box in a line of text. */
  Inline,
  Block,
}

export interface Styling {
  flow: Flow;
  pointer: boolean;
  position: string;
  overflow: string;
  /** Whether its overflow has any effect. */
  clips: boolean;
  ellipsis: boolean;
  struck: boolean;
  faint: boolean;
  hidesBack: boolean;
}

const stylings = new Memo<Styling>();

function flowOf(tag: string, display: string): Flow {
  // Animated headlines put each letter in an inline block.
  if (display === 'inline' || tag === 'slot' || (display === 'inline-block' && tag === 'span')) return Flow.Text;
  return /^(inline|ruby|math)/.test(display) ? Flow.Inline : Flow.Block;
}

function read(element: Element): Styling {
  const style = getComputedStyle(element);
  const { cursor, display, position, overflow } = style;
  const clips = overflow !== 'visible' && display !== 'inline' && display !== 'contents';
  return {
    flow: flowOf(tagOf(element), display),
    pointer: cursor.endsWith('pointer') || cursor === 'grab',
    position,
    overflow,
    clips,
    ellipsis: clips && style.textOverflow === 'ellipsis',
    faint: isTransparent(style),
    struck: isStruckOut(style),
    hidesBack: display !== 'inline' && style.backfaceVisibility === 'hidden',
  };
}

export const stylingOf = (element: Element): Styling => stylings.get(element, (): Styling => read(element));
