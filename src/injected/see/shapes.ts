// Which blocks of an outline are rows: one of several alike, and small enough to be said on one line.

import { attribute, firstElement, flatParent, matches, nextElement, previousElement, tagOf } from '../dom/tree';
import { isBlank } from '../dom/wording';
import { isBlock, Reason, type Block, type Run } from './outline';

export interface Shape {
  letters: number;
  controls: number;
  /** Runs and controls. */
  leaves: number;
  /** It is one of several alike. */
  repeats: boolean;
  /** It has a list, a pane, a frame or a popup in it, or is one. */
  divides: boolean;
}

export const TABLES = 'table,[role=grid],[role=table],[role=treegrid]';
const ITEM_TAGS = new Set(['tr', 'li', 'article']);
const ITEM_ROLES = new Set(['row', 'listitem', 'option', 'treeitem', 'article']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
const NEVER_ITEMS = /^(p|pre|td|th|span|label|body|head|html|main|form|tbody|thead)$/;
const MOST_KINDS = 500;

const ROW = { height: 640, letters: 700, controls: 14 };
/** A table's row is one line however many columns it has. */
const TABLE_ROW = { height: 640, letters: 1500, controls: 60 };
/** What is no taller than this stands side by side, or is a caption over its value. */
const STRIP = { height: 72, letters: 300, controls: 14 };

/** Kinds of element that have been seen repeating here, so that a list's last item is still an item. */
const repeating = new Set<string>();

const kindOf = (element: Element): string =>
  `${tagOf(element)}.${attribute(element, 'class')?.trim().split(' ', 1)[0] ?? ''}`;

export const isTableRow = (element: Element): boolean =>
  tagOf(element) === 'tr' || attribute(element, 'role') === 'row';
export const isCell = (element: Element): boolean =>
  /^t[dh]$/.test(tagOf(element)) || CELL_ROLES.has(attribute(element, 'role') ?? '');
const isDeclaredItem = (element: Element): boolean =>
  ITEM_TAGS.has(tagOf(element)) || ITEM_ROLES.has(attribute(element, 'role') ?? '');

function areAlike(one: Element, other: Element | null): boolean {
  if (!other || kindOf(one) !== kindOf(other)) return false;
  const [mine, theirs] = [firstElement(one), firstElement(other)];
  // With no class to go by, they at least begin alike.
  return !kindOf(one).endsWith('.') || (mine && tagOf(mine)) === (theirs && tagOf(theirs));
}

function repeats(element: Element): boolean {
  if (isDeclaredItem(element)) return true;
  const parent = flatParent(element);
  if (!parent || NEVER_ITEMS.test(tagOf(element)) || isCell(element)) return false;
  const kind = `${kindOf(parent)}#${attribute(parent, 'id')} ${kindOf(element)}`;
  const isAmongAlike = areAlike(element, nextElement(element)) || areAlike(element, previousElement(element));
  if (isAmongAlike && repeating.size < MOST_KINDS && !/^\w+\.#null \w+\.$/.test(kind)) repeating.add(kind);
  return isAmongAlike || repeating.has(kind);
}

export class Shapes {
  private readonly all = new Map<Block, Shape>();

  /** Also takes what is empty out of the outline. */
  constructor(root: Block) {
    this.measure(root);
  }

  of(block: Block): Shape {
    return this.all.get(block)!;
  }

  private measure(block: Block): Shape {
    const { candidate, element } = block;
    const isSeparate = !!candidate && (candidate.reason === Reason.Pane || candidate.reason === Reason.Frame);
    const shape = {
      letters: 0,
      controls: candidate && !candidate.onHover ? 1 : 0,
      leaves: candidate ? 1 : 0,
      repeats: false,
      divides: isSeparate,
    };
    let [items, hovering] = [0, 0];
    block.kids = block.kids.filter((kid: Block | Run): boolean => {
      if (!isBlock(kid)) {
        shape.letters += kid.text.length;
        shape.leaves += Number(!isBlank(kid.text));
        return kid.text !== '';
      }
      const inner = this.measure(kid);
      shape.letters += inner.letters;
      shape.controls += inner.controls;
      shape.leaves += inner.leaves;
      shape.divides ||= inner.divides;
      hovering += Number(!!kid.candidate?.onHover);
      if (this.isItem(kid, inner)) items++;
      // An empty cell keeps its column.
      return inner.leaves > 0 || (isCell(kid.element) && isTableRow(element));
    });
    shape.divides ||=
      items > 1 ||
      hovering > 8 ||
      (block.kids.length > 0 && matches(element, 'dialog,[role=dialog],[role=menu],[role=listbox]')) ||
      (block.kids.length > 1 && tagOf(element) === 'table');
    shape.repeats = shape.leaves > 1 && repeats(element);
    this.all.set(block, shape);
    return shape;
  }

  /** Two of these make a list, which is never put on one line. Alike blocks of text alone are the parts of a card. */
  private isItem({ element, box, inline }: Block, { repeats, leaves, controls }: Shape): boolean {
    if (leaves === 0 || inline) return false;
    if (isDeclaredItem(element)) return isTableRow(element) || leaves > 1 || box.right - box.left > 200;
    return repeats ? controls > 0 : controls > 0 && matches(element, 'label');
  }

  isOneLine(block: Block): boolean {
    const { letters, controls, repeats, divides } = this.of(block);
    const { element, box, candidate } = block;
    const most = isTableRow(element) ? TABLE_ROW : repeats || candidate ? ROW : STRIP;
    const fits = box.bottom - box.top <= most.height && letters <= most.letters && controls <= most.controls;
    // An element with no box of its own may hold the whole page.
    return (
      fits &&
      !divides &&
      !!block.parent &&
      (most !== STRIP || (box.bottom > box.top && !/^(html|body)$/.test(tagOf(element))))
    );
  }
}
