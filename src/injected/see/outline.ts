// The outline that a walk makes of a document: blocks, the text in them and what can be acted on, in reading order.
// The listing, contexts, messages, `find`, `in`, `rows` and a ref's place are all read from it.

import type { Box } from '../dom/geometry';
import type { Scope } from './scope';

/** Why an element is listed. */
export const enum Reason {
  Control,
  Clickable,
  Pane,
  Picture,
  Frame,
}

export interface Sighting {
  element: Element;
  box: Box;
  /** Lower is nearer to where the person looks: 0 on the screen, and below that on top of it. */
  rank: number;
  scope: Scope;
}

/** Something that can be acted on, or a frame. */
export interface Candidate extends Sighting {
  reason: Reason;
  block: Block;
  /** It only shows while the pointer is over its row. */
  onHover: boolean;
}

/** Text with no block and no control in it. `element` holds its start. */
export interface Run extends Sighting {
  text: string;
  /** Where `text` is a part of a longer one: that part with enough around it to recognise a secret. */
  uncut?: string;
  /** It appeared because of the action. */
  fresh: boolean;
  /** It does not go on from the run before it. */
  startsLine: boolean;
}

export interface Block {
  element: Element;
  box: Box;
  parent: Block | undefined;
  kids: (Block | Run)[];
  /** It stands in a line of text. */
  inline: boolean;
  candidate?: Candidate;
}

export const isBlock = (piece: Block | Run): piece is Block => 'kids' in piece;

export function blockIn(parent: Block | undefined, element: Element, box: Box, inline: boolean): Block {
  const block: Block = { element, box, parent, kids: [], inline, candidate: undefined };
  parent?.kids.push(block);
  return block;
}

/** The runs and candidates of a block, in reading order. */
export function leavesOf(block: Block, leaves: (Run | Candidate)[] = []): (Run | Candidate)[] {
  if (block.candidate) leaves.push(block.candidate);
  for (const kid of block.kids) {
    if (isBlock(kid)) leavesOf(kid, leaves);
    else leaves.push(kid);
  }
  return leaves;
}

export const isRun = (leaf: object): leaf is Run => 'text' in leaf;

export function closestBlock(block: Block | undefined, test: (each: Block) => boolean): Block | undefined {
  while (block && !test(block)) block = block.parent;
  return block;
}
