// The outline as a model reads it: lines of text and controls.

import type { Named } from './naming';
import type { Block, Candidate, Run } from './outline';

/** A candidate in its line. `name` is as it is shown, which for a row is the row's text. */
export interface Control extends Named {
  candidate: Candidate;
  /** The name that it has by itself, by which its ref is kept. */
  ownName: string;
  /** Its name is all the text on it. */
  captioned: boolean;
  uncut?: string;
  /** The rest of its line says its name. */
  bare: boolean;
  /** Every row reveals such a control on hover, so it is named once for them all. */
  folded: boolean;
  context?: string;
}

/** The text between two controls. */
export interface Phrase {
  text: string;
  uncut?: string;
  runs: Run[];
}

export type Bit = Control | Phrase;

export interface Line {
  bits: Bit[];
  block: Block;
  /** It is one of several rows, cards or list items. */
  isRow: boolean;
  rank: number;
  above: boolean;
}

/** Between the cells of a row. */
export const BAR = ' | ';

export const isControl = (bit: Bit): bit is Control => 'candidate' in bit;
export const isPhrase = (bit: Bit): bit is Phrase => 'runs' in bit;
export const firstSightingOf = (bit: Bit): Run | Candidate => (isPhrase(bit) ? bit.runs[0] : bit.candidate);

// These run over every line of every look, where `flatMap` is several times slower.
export function controlsOf(lines: Line[]): Control[] {
  const controls: Control[] = [];
  for (const { bits } of lines) for (const bit of bits) if (isControl(bit)) controls.push(bit);
  return controls;
}

/** All that a line says, names included. */
export const wordsIn = ({ bits }: Line): string[] =>
  bits
    .filter((bit: Bit): boolean => isPhrase(bit) || !bit.bare)
    .map((bit: Bit): string => bit.uncut ?? (isPhrase(bit) ? bit.text : bit.name));
