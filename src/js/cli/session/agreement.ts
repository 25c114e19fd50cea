// A session keeps its first command's flags. These checks refuse a command that would have it run under others.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { flagNamed, type FlagName, type Flags } from '../flags';
import { misuse } from '../terminal';
import { rulesFile } from './socket';

const OF_ONE_COMMAND: FlagName[] = ['session', 'json', 'panel', 'timeout-ms'];

const namesIn = (flags: Flags): FlagName[] => Object.keys(flags) as FlagName[];
const spelt = (names: string[]): string => names.map((name: string): string => `--${name}`).join(', ');
const inAnyOrder = (value: Flags[FlagName]): unknown =>
  Array.isArray(value) ? new Set(value.flatMap((each: string): string[] => each.split(','))) : value;

/** Values are not quoted, since those of --header and --proxy can be secrets. */
export function checkAgreement(own: Flags, given: Flags): void {
  const differing = namesIn(given).filter(
    (name: FlagName): boolean =>
      !OF_ONE_COMMAND.includes(name) && !isDeepStrictEqual(inAnyOrder(own[name]), inAnyOrder(given[name])),
  );
  if (!differing.length) return;
  throw misuse(
    `The session was not started with the same ${spelt(differing)}, so nothing was done.`,
    'Run close and start again, or start another with --session NAME.',
  );
}

/** A session that ended by itself must not come back with fewer restrictions. */
export function checkRules(name: string, flags: Flags): void {
  const earlier = existsSync(rulesFile(name)) ? readFileSync(rulesFile(name), 'utf8').split('\n') : [];
  const dropped = earlier.filter((rule: string): boolean => !!rule && !(rule in flags));
  if (!dropped.length) return;
  throw misuse(
    `The session has ended. It ran with ${spelt(dropped)}, which this command lacks.`,
    'Start it with the same flags again, or run close to start without them.',
  );
}

export function keepRules(name: string, flags: Flags): void {
  const rules = namesIn(flags).filter((each: FlagName): boolean => !!flagNamed(each).restricts);
  if (rules.length) writeFileSync(rulesFile(name), rules.join('\n'));
}
