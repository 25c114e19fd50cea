// Takes out of an outline the text that would be said twice, or that must not be said at all.

import { essence } from '../dom/wording';
import type { Control } from './lines';
import { isUrgent } from './news';
import { closestBlock, isRun, leavesOf, Reason, type Block, type Candidate, type Run } from './outline';

/** Roles that are named by a label beside them. */
const LABELLED = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/;
/** A description may stand between a label and its control. */
const MOST_RUNS_AWAY = 3;

/** The runs on one side of a control, nearest first, as far as the next control. */
function runsBeside(leaves: (Run | Candidate)[], at: number, step: 1 | -1): Run[] {
  const runs: Run[] = [];
  for (
    let each = leaves[(at += step)];
    each && isRun(each) && runs.length < MOST_RUNS_AWAY;
    each = leaves[(at += step)]
  ) {
    if (each.text !== '') runs.push(each);
  }
  return runs;
}

/** The runs that together spell `name`, if there are such. */
function spelling(name: string, runs: Run[]): Run[] {
  let rest = essence(name);
  const whole = runs.find((run: Run): boolean => essence(run.text) === rest);
  if (whole || rest === '') return whole && rest !== '' ? [whole] : [];
  const used = runs.filter((run: Run): boolean => {
    const letters = essence(run.text);
    const isPart = letters !== '' && rest.includes(letters);
    if (isPart) rest = rest.replace(letters, '');
    return isPart;
  });
  return rest === '' ? used : [];
}

/** A label is said as the name of its control. In a row that can be clicked, the text is the row's. */
export function dropLabels(root: Block, controls: Map<Candidate, Control>): void {
  const leaves = leavesOf(root);
  leaves.forEach((leaf: Run | Candidate, at: number): void => {
    const control = isRun(leaf) ? undefined : controls.get(leaf);
    if (!control || !(LABELLED.test(control.role) || control.element instanceof HTMLInputElement)) return;
    const [before, after] = [runsBeside(leaves, at, -1), runsBeside(leaves, at, 1)];
    const label = spelling(
      control.name,
      /box$|^radio/.test(control.role) && !control.role.startsWith('text')
        ? [...after.slice(0, 1), ...before, ...after.slice(1)]
        : [...before, ...after],
    );
    const row = closestBlock(
      control.candidate.block.parent,
      ({ candidate }: Block): boolean => candidate?.reason === Reason.Clickable,
    );
    // An error that has just appeared beside a field with no label is still to be told.
    if (!row)
      for (const run of label.filter(({ fresh, element }: Run): boolean => !(fresh && isUrgent(element))))
        run.text = '';
    else if (control.guessed && /^(checkbox|radio)$/.test(control.role) && leavesOf(row).filter(isRun).length > 1)
      control.name = '';
  });
}

/** A page may draw a code digit by digit, beside the secret field that holds it. */
export function dropSpelledSecrets(runs: Run[], secrets: string[]): void {
  if (secrets.length === 0) return;
  let spelt: Run[] = [];
  for (const run of [...runs, undefined]) {
    if (run && /^\s*(\S\s*)$|^\s*(\S\s+)+\S?$/u.test(run.text)) spelt.push(run);
    else {
      const letters = essence(spelt.map(({ text }: Run): string => text).join(''));
      if (secrets.some((secret: string): boolean => essence(secret) !== '' && letters.includes(essence(secret))))
        for (const each of spelt) each.text = '';
      spelt = [];
    }
  }
}
