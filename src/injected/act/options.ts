// Which of a list's options a caller means.

import { folded } from '../see/matching';
import { Refusal } from './refusal';

export interface Choice {
  label: string;
  group: string;
  value?: string;
  disabled: boolean;
}

const MOST_NAMED = 12;

/** Labels hold direction marks, soft hyphens and spaces of no width. */
const plain = (text: string): string => folded(text.replace(/\p{Cf}/gu, ''));
const words = (text: string): string =>
  plain(text)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** Those that `wanted` names in full: by label, by value, or by group and label. */
export function namedBy<Each extends Choice>(choices: Each[], wanted: string): Each[] {
  const [label, both] = [plain(wanted), words(wanted)];
  const tests: ((choice: Choice) => boolean)[] = [
    (choice) => choice.label === wanted,
    (choice) => choice.value === wanted,
    (choice) => plain(choice.label) === label,
    (choice) =>
      choice.group !== '' &&
      [`${choice.group} ${choice.label}`, `${choice.label} ${choice.group}`].map(words).includes(both),
  ];
  return choices.filter(tests.find((test) => choices.some(test)) ?? ((): boolean => false));
}

/** Those whose label starts so. "Item 4" is no start of "Item 40". */
export function startedBy<Each extends Choice>(choices: Each[], wanted: string): Each[] {
  const start = plain(wanted);
  const splitsNumber = (label: string): boolean => /\d$/.test(start) && /^[.,]?\d/.test(label.slice(start.length));
  return choices.filter(
    ({ label }: Choice): boolean => start !== '' && plain(label).startsWith(start) && !splitsNumber(plain(label)),
  );
}

function listed(choices: Choice[], withValues: boolean): string {
  const mention = ({ label, group, value }: Choice): string =>
    JSON.stringify(label) +
    (withValues && group ? ` in ${JSON.stringify(group)}` : '') +
    (withValues && value && value !== label ? ` (value ${JSON.stringify(value)})` : '');
  const rest = choices.length > MOST_NAMED ? ` and ${choices.length - MOST_NAMED} more` : '';
  return (choices.slice(0, MOST_NAMED).map(mention).join(', ') || 'none') + rest;
}

/** The one of `found` that can be chosen. Options with the same value are one choice. */
export function theOne<Each extends Choice>(found: Each[], all: Choice[], wanted: string): Each {
  const usable = found.filter(({ disabled }: Choice): boolean => !disabled);
  const [first] = usable;
  if (usable.some((other: Choice): boolean => other !== first && (!other.value || other.value !== first.value)))
    throw new Refusal(
      'ambiguous',
      `has ${usable.length} options for ${JSON.stringify(wanted)}: ${listed(usable, true)}`,
    );
  if (first) return first;
  if (found.length > 0)
    throw new Refusal('absent', `has the option ${JSON.stringify(found[0].label)}, but it is disabled`);
  const similar = all.filter(({ label }: Choice): boolean => plain(label).includes(plain(wanted)));
  const offered = listed(similar.length > 0 ? similar : all, false);
  throw new Refusal('absent', `has no option ${JSON.stringify(wanted)}; it shows ${offered}`);
}
