// Which blocks of an outline are rows: one of several alike, and small enough to be said on one line.

import { attribute, firstElement, flatParent, nextElement, previousElement, tagOf } from '../dom/tree';
import { isBlank } from '../dom/wording';
import { isBlock, Reason, type Block, type Run } from './outline';

export interface Shape {
  tag: string;
  role: string | null;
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
const POPUP_ROLES = new Set(['dialog', 'menu', 'listbox']);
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

const marksRow = (tag: string, role: string | null): boolean => tag === 'tr' || role === 'row';
const marksCell = (tag: string, role: string | null): boolean => tag === 'td' || tag === 'th' || CELL_ROLES.has(role!);
const isDeclaredItem = ({ tag, role }: Shape): boolean => ITEM_TAGS.has(tag) || ITEM_ROLES.has(role!);

export const isTableRow = (element: Element): boolean => marksRow(tagOf(element), attribute(element, 'role'));
export const isCell = (element: Element): boolean => marksCell(tagOf(element), attribute(element, 'role'));

function areAlike(one: Element, other: Element | null): boolean {
  if (!other || kindOf(one) !== kindOf(other)) return false;
  const [mine, theirs] = [firstElement(one), firstElement(other)];
  // With no class to go by, they at least begin alike.
  return !kindOf(one).endsWith('.') || (mine && tagOf(mine)) === (theirs && tagOf(theirs));
}

function repeats(element: Element, shape: Shape): boolean {
  if (isDeclaredItem(shape)) return true;
  const parent = !NEVER_ITEMS.test(shape.tag) && !marksCell(shape.tag, shape.role) && flatParent(element);
  if (!parent) return false;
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
    const tag = tagOf(element);
    const role = attribute(element, 'role');
    const shape = {
      tag,
      role,
      letters: 0,
      controls: candidate && !candidate.onHover ? 1 : 0,
      leaves: candidate ? 1 : 0,
      repeats: false,
      divides: isSeparate,
    };
    let items = 0;
    let hovering = 0;
    block.kids = block.kids.filter((kid: Block | Run): boolean => {
      if (!isBlock(kid)) {
        shape.letters += kid.text.length;
        if (!isBlank(kid.text)) shape.leaves++;
        return kid.text !== '';
      }
      const inner = this.measure(kid);
      shape.letters += inner.letters;
      shape.controls += inner.controls;
      shape.leaves += inner.leaves;
      shape.divides ||= inner.divides;
      if (kid.candidate?.onHover) hovering++;
      if (this.isItem(kid, inner)) items++;
      // An empty cell keeps its column.
      return inner.leaves > 0 || (marksCell(inner.tag, inner.role) && marksRow(tag, role));
    });
    shape.divides ||=
      items > 1 ||
      hovering > 8 ||
      (block.kids.length > 0 && (tag === 'dialog' || POPUP_ROLES.has(role!))) ||
      (block.kids.length > 1 && tag === 'table');
    shape.repeats = shape.leaves > 1 && repeats(element, shape);
    this.all.set(block, shape);
    return shape;
  }

  /** Two of these make a list, which is never put on one line. Alike blocks of text alone are the parts of a card. */
  private isItem({ box, inline }: Block, shape: Shape): boolean {
    const { tag, role, repeats, leaves, controls } = shape;
    if (leaves === 0 || inline) return false;
    if (isDeclaredItem(shape)) return marksRow(tag, role) || leaves > 1 || box.right - box.left > 200;
    return controls > 0 && (repeats || tag === 'label');
  }

  isOneLine(block: Block): boolean {
    const { tag, role, letters, controls, repeats, divides } = this.of(block);
    const { box, candidate } = block;
    const most = marksRow(tag, role) ? TABLE_ROW : repeats || candidate ? ROW : STRIP;
    const fits = box.bottom - box.top <= most.height && letters <= most.letters && controls <= most.controls;
    // An element with no box of its own may hold the whole page.
    return (
      fits &&
      !divides &&
      !!block.parent &&
      (most !== STRIP || (box.bottom > box.top && tag !== 'html' && tag !== 'body'))
    );
  }
}
