// The words of a command line or of a line at the prompt, and the flags among them.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { misuse } from './terminal';

export interface Word {
  text: string;
  /** With its quotes and the space after it, for an argument that takes the rest of the line. */
  typed: string;
  /** It is one whole value. A shell has taken the quotes off, so each of its words is. */
  isWhole: boolean;
  /** It is neither a flag nor `then`, whatever it says. */
  isText: boolean;
}

export interface Flag {
  help: string;
  /** What its value is called. A flag without one is a switch. A PATH or a DIR is made absolute. */
  value?: string;
  many?: boolean;
  short?: string;
}

export type Values<Flags> = {
  [N in keyof Flags]?: Flags[N] extends { many: boolean }
    ? string[]
    : Flags[N] extends { value: string }
      ? string
      : boolean;
};

/** Not `-5` or `--- Notes`, which are things to type. */
export const FLAG = /^--([a-z][a-z-]*)(?:=(.*))?$|^-([a-z])$/s;

/** An empty path, as an unset shell variable gives, must not come to mean the working folder. */
export const absolute = (path: string): string =>
  path.trim() ? resolve(path.replace(/^~(?=$|[\\/])/, homedir)) : path;

/** `--` makes the next word text. */
export function fromShell(args: string[]): Word[] {
  const words: Word[] = [];
  for (let at = 0; at < args.length; at++) {
    const isText = args[at] === '--' && at + 1 < args.length;
    const text = args[isText ? ++at : at];
    words.push({ text, typed: `${text} `, isWhole: true, isText });
  }
  return words;
}

export const fromPrompt = (line: string): Word[] =>
  [...line.matchAll(/(?:"([^"]*)"|'([^']*)'|(\S+))(?:\s+|$)/g)].map(
    ([typed, double, single, bare]: RegExpMatchArray): Word => ({
      text: double ?? single ?? bare,
      typed,
      isWhole: !bare,
      isText: !bare,
    }),
  );

/** The values of the flags that are `known`, and the words that are left. */
export function takeFlags<Flags extends Record<string, Flag>>(words: Word[], known: Flags): [Values<Flags>, Word[]] {
  const values: Record<string, string | string[] | boolean> = {};
  const left: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const [, long, attached, short] = (!words[at].isText && FLAG.exec(words[at].text)) || [];
    const name = short ? Object.keys(known).find((each: string): boolean => known[each].short === short) : long;
    if (!name || !Object.hasOwn(known, name)) {
      left.push(words[at]);
    } else if (!known[name].value) {
      if (attached !== undefined) throw misuse(`--${name} takes no value.`);
      values[name] = true;
    } else {
      const next = words[at + 1];
      // Only the value of --arg is itself a flag.
      if (attached === undefined && (!next || (name !== 'arg' && !next.isText && FLAG.test(next.text))))
        throw misuse(`--${name} takes a value: --${name} ${known[name].value}.`);
      const typed = attached ?? words[++at].text;
      const value = ['PATH', 'DIR'].includes(known[name].value) ? absolute(typed) : typed;
      values[name] = known[name].many ? [...((values[name] as string[]) ?? []), value] : value;
    }
  }
  return [values as Values<Flags>, left];
}
