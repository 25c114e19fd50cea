// Tells twins apart: which row's "Delete" this is.

import { attribute } from '../dom/tree';
import type { Folded } from './fold';
import type { Control } from './lines';
import { isBlock, isRun, leavesOf, type Block, type Candidate, type Run } from './outline';

const ENOUGH = 48;
const MOST_TEXTS = 4;

/** Links that lead to one place need no telling apart. */
export function areInterchangeable(twins: Control[]): boolean {
  const address = attribute(twins[0].element, 'href');
  return (
    !!address &&
    address.length > 1 &&
    !address.startsWith('javascript:') &&
    twins.every(({ element }: Control): boolean => attribute(element, 'href') === address)
  );
}

function summary(texts: string[]): string | undefined {
  let text = '';
  for (const each of texts.slice(0, MOST_TEXTS))
    if (text.length < ENOUGH) text += (text === '' ? '' : ', ') + each.trim().replace(/ ?:$/, '');
  return text || undefined;
}

/** The largest block around each of `twins` that holds no other. */
function regionsOf(twins: Control[]): Block[] {
  const [seen, shared] = [new Set<Block>(), new Set<Block>()];
  for (const { candidate } of twins) {
    for (let each = candidate.block.parent; each && !shared.has(each); each = each.parent)
      (seen.has(each) ? shared : seen).add(each);
  }
  return twins.map(({ candidate: { block } }: Control): Block => {
    while (block.parent && !shared.has(block.parent)) block = block.parent;
    return block;
  });
}

/** Gives a context to those of `wanted` that have a twin in the outline. */
export function addContexts({ controls }: Folded, wanted: Set<Control>): void {
  const groups = Map.groupBy(controls.values(), ({ role, name }: Control): string => `${role} ${name}`);
  const isTwin = ({ role, name }: Control): boolean => groups.get(`${role} ${name}`)!.length > 1;
  const textsOf = (piece: Block | Run): string[] =>
    (isBlock(piece) ? leavesOf(piece) : [piece])
      .map((leaf: Run | Candidate): string => {
        if (isRun(leaf)) return leaf.uncut ? '' : leaf.text;
        const control = controls.get(leaf)!;
        return leaf.block.kids.length > 0 || isTwin(control) ? '' : control.name;
      })
      .filter((text: string): boolean => /[\p{L}\p{N}]/u.test(text));
  for (const twins of groups.values()) {
    if (twins.length < 2 || !twins.some((twin: Control): boolean => wanted.has(twin)) || areInterchangeable(twins))
      continue;
    regionsOf(twins).forEach((region: Block, at: number): void => {
      if (!wanted.has(twins[at])) return;
      const inside = textsOf(region).filter((text: string): boolean => text.trim() !== twins[at].name);
      const before = inside.length > 0 ? undefined : region.parent?.kids[region.parent.kids.indexOf(region) - 1];
      twins[at].context =
        attribute(region === twins[at].candidate.block ? document.documentElement : region.element, 'aria-label') ??
        summary(before ? textsOf(before) : inside);
    });
  }
}
