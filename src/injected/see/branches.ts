// Small parts of the outline, such as rows, which a walk takes from an earlier one instead of going through them again.
// Only a part in which everything was plainly on show is kept, so that one question to each of its texts and controls
// tells whether it still holds.

import { gapBetween, isPainted, plainBox, type Box } from '../dom/geometry';
import { Depends, hasChangedSinceRefresh, Memo, revision } from '../dom/memo';
import { matches } from '../dom/tree';
import type { Candidates } from './candidates';
import type { Census } from './census';
import { blockIn, isBlock, type Block, type Candidate, type Run } from './outline';
import type { Runs } from './runs';
import { isInPlainFlow, type Scope } from './scope';

interface Branch {
  /** Nobody else sees this copy, since folding changes an outline. Its candidates are on their blocks. */
  block: Block;
  scope: Scope;
  layout: string;
  /** The structure of the page in which its boxes were last found true. */
  revision: number;
  /** How far from the screen a walk has to go to read all of it. */
  gap: number;
  shown: Element[];
  inputs: Element[];
  reached: Element[];
}

/** A branch that is being walked, and how far the walk had come before it. */
interface Growing {
  element: Element;
  scope: Scope;
  found: number;
  reached: number;
  sources: number;
  omissions: number;
  unsure: number;
}

/** Much is looked at only once, so at first this has only the serial of the look that met a branch. */
const kept = new Memo<Branch | number | 'unfit'>(Depends.OnText);

const isSameBox = (a: Box | undefined, b: Box | undefined): boolean =>
  a === b || (!!a && !!b && a.top === b.top && a.left === b.left && a.bottom === b.bottom && a.right === b.right);
const isSameScope = (a: Scope, b: Scope): boolean =>
  isSameBox(a.reach, b.reach) &&
  isSameBox(a.shown, b.shown) &&
  isSameBox(a.pinned, b.pinned) &&
  a.layer === b.layer &&
  a.popup === b.popup;

/** The pointer and the focus restyle what they are in, with no mutation. */
const isInUse = (element: Element): boolean => matches(element, ':hover,:focus-within');

const isInPlace = (piece: Block | Run): boolean =>
  !isBlock(piece) || (isSameBox(piece.box, plainBox(piece.element)) && piece.kids.every(isInPlace));

function copy(from: Block, parent: Block | undefined, meet: (copied: Block | Run, original: Block) => void): Block {
  const block = blockIn(parent, from.element, from.box, from.inline);
  meet(block, from);
  for (const kid of from.kids) {
    if (isBlock(kid)) copy(kid, block, meet);
    else meet(block.kids[block.kids.push({ ...kid }) - 1], from);
  }
  return block;
}

export class Branches {
  /** How many of the elements that the walk has entered are not known to be plainly on show. */
  unsure = 0;
  private growing: Growing | undefined;
  private readonly isUpToDate = !hasChangedSinceRefresh();

  constructor(
    private readonly candidates: Candidates,
    private readonly runs: Runs,
    private readonly census: Census,
    private readonly screen: Box,
    private readonly radius: number,
  ) {}

  /** Adds the branch of `element` to `parent` if it is known. If not, it may be kept once it has been walked. */
  graft(element: Element, box: Box, scope: Scope, parent: Block): boolean {
    if (this.growing || !this.isUpToDate) return false;
    const known = kept.facts.get(element);
    if (known === 'unfit' || known === this.census.serial || (known && isInUse(element))) return false;
    if (typeof known === 'number') this.begin(element, scope);
    else if (!known || !this.holds(known, box, scope)) kept.facts.set(element, this.census.serial);
    else if (known.gap <= this.radius) {
      this.add(known, parent);
      return true;
    }
    return false;
  }

  private holds(branch: Branch, box: Box, scope: Scope): boolean {
    const hasSameSetting =
      branch.layout === this.census.layout && isSameBox(branch.block.box, box) && isSameScope(branch.scope, scope);
    if (!hasSameSetting || !branch.shown.every(isPainted)) return false;
    // The walk itself takes boxes on trust under the same conditions.
    if (branch.revision === revision && isInPlainFlow(scope)) return true;
    branch.revision = revision;
    return branch.block.kids.every(isInPlace);
  }

  private add(branch: Branch, parent: Block): void {
    const { all: found, reached, restyled } = this.candidates;
    copy(branch.block, parent, (copied: Block | Run, { candidate }: Block): void => {
      if (!isBlock(copied)) this.runs.all.push(copied);
      else if (candidate) found.push({ ...candidate, block: copied });
    });
    reached.push(...branch.reached);
    for (const input of branch.inputs) restyled.add(input);
  }

  private begin(element: Element, scope: Scope): void {
    const { all: found, reached } = this.candidates;
    this.growing = {
      element,
      scope,
      found: found.length,
      reached: reached.length,
      sources: this.runs.sources.length,
      omissions: this.runs.omissions,
      unsure: this.unsure,
    };
  }

  /** The walk is done with `element`, which has no block if it was not gone into. */
  end(element: Element, block?: Block): void {
    if (this.growing?.element !== element) return;
    const before = this.growing;
    this.growing = undefined;
    const { omissions, breaksLine } = this.runs;
    const isPlain = before.unsure === this.unsure && before.omissions === omissions && !breaksLine;
    kept.facts.set(element, (block && isPlain && this.branchOf(block, before)) || 'unfit');
  }

  private branchOf(grown: Block, before: Growing): Branch | undefined {
    const { all: found, reached, restyled } = this.candidates;
    const candidates = found.slice(before.found);
    const shown = [
      ...new Set([
        ...this.runs.sources.slice(before.sources),
        ...candidates.map(({ element }: Candidate): Element => element),
      ]),
    ];
    let gap = 0;
    let next = 0;
    const block = copy(grown, undefined, (copied: Block | Run, original: Block): void => {
      gap = Math.max(gap, gapBetween(copied.box, this.screen));
      if (isBlock(copied) && candidates[next]?.block === original)
        copied.candidate = { ...candidates[next++], block: copied };
    });
    if (next < candidates.length || !shown.every(isPainted)) return undefined;
    return {
      block,
      scope: before.scope,
      layout: this.census.layout,
      revision,
      gap,
      shown,
      inputs: shown.filter((each: Element): boolean => restyled.has(each)),
      reached: reached.slice(before.reached),
    };
  }
}
