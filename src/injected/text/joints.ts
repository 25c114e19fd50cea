// What the layout says between two texts, and around one, that the letters alone do not.

const WORD_END = /[\p{L}\p{N}:%\p{Sc}]$/u;
const WORD_START = /^[\p{L}\p{N}\p{Sc}]/u;
/** Of the letters' height. Kerning is less, and a space is more. */
const LEAST_GAP = 0.12;

export const STRUCK = '~~';

const range = new Range();

function letterBox(node: Text, at: number): DOMRect {
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return range.getBoundingClientRect();
}

/**
 * What to write between two texts that follow each other with no space in the source: a space if they are
 * drawn apart, and a sign if the second is raised or lowered, so that 10³ does not read as 103.
 */
export function jointBetween(before: Text, after: Text): string {
  const [end, start] = [before.data.slice(-2), after.data.slice(0, 2)];
  const isSigned = /\d$/.test(end) && /^[-−+]\d/.test(start);
  if (!isSigned && !(WORD_END.test(end) && WORD_START.test(start))) return '';
  const [left, right] = [letterBox(before, before.length - 1), letterBox(after, 0)];
  // A live range would be updated by every later change to the page.
  range.selectNodeContents(document);
  const height = Math.min(left.height, right.height);
  if (Math.max(right.left - left.right, left.left - right.right) > LEAST_GAP * height) return ' ';
  const lift = left.top + left.height / 2 - (right.top + right.height / 2);
  if (!/\d$/.test(end) || Math.abs(lift) < 0.2 * height) return '';
  if (right.height >= left.height) return ' ';
  return lift > 0 ? '^' : '_';
}

export const isStruckOut = (style: CSSStyleDeclaration): boolean => style.textDecorationLine.includes('line-through');
