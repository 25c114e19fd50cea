// From the command line to a program, its flags and its commands.

import { basename } from 'node:path';
import { commandNamed } from './commands';
import { DRIVING, flagNamed, FLAGS, PROGRAMS, type Flags, type Program } from './flags';
import { ORDER_FLAGS, readChain, type Order } from './orders';
import { misuse } from './terminal';
import { absolute, FLAG, fromShell, takeFlags, type Word } from './words';

export interface Invocation {
  program: Program | 'help' | 'version';
  /** What follows the program's name. */
  words: string[];
  /** Several words are one search. Empty if none was given. */
  url: string;
  flags: Flags;
  /** For a session. */
  orders: Order[];
}

const isCalledBy = (word: string): word is Program =>
  Object.hasOwn(PROGRAMS, word) && PROGRAMS[word as Program][0].startsWith(word);

function programFor(first: string, flags: Flags): Program {
  if (isCalledBy(first)) return first;
  if (flags.prompt) return 'visit';
  if (commandNamed(first)) return 'session';
  // A mistyped command must not become a search, which would send its arguments to the search engine.
  const [word] = first.trim().split(/\s/);
  if (commandNamed(word)) throw misuse(`Give ${word} and each of its arguments as words of their own.`);
  if (/^[\w-]+$/.test(first) && first !== 'localhost')
    throw misuse(`There is no command ${JSON.stringify(first)}.`, 'See intentic-browser --help. To search, use open.');
  return 'visit';
}

export function readCommandLine(args: string[]): Invocation {
  const [flags, rest] = takeFlags(fromShell(args), FLAGS);
  // It belongs to a command, but reads as well before it.
  const leading = /^--tab(=|$)/.exec(rest[0]?.text ?? '');
  if (leading) rest.unshift(...rest.splice(leading[1] ? 1 : 2, 1));
  const first = rest[0]?.text ?? '';
  const bare = { words: [], url: '', flags, orders: [] };
  if (flags.help || first === 'help') return { ...bare, program: 'help' };
  if (flags.version) return { ...bare, program: 'version' };

  const program = programFor(first, flags);
  const [, others] = takeFlags(rest, program === 'session' ? ORDER_FLAGS : {});
  const unknown = others.find(({ text, isText }: Word): boolean => !isText && FLAG.test(text));
  if (unknown) throw misuse(`Unknown option '${unknown.text.split('=')[0]}'.`);
  const stray = Object.keys(flags).find(
    (name: string): boolean => !(flagNamed(name).programs ?? DRIVING).includes(program),
  );
  if (stray) throw misuse(`--${stray} does not apply to ${first || 'that'}.`);
  const executable = flags['executable-path'];
  if (executable && basename(executable) !== executable) flags['executable-path'] = absolute(executable);
  if (program === 'session') return { ...bare, program, orders: readChain(rest) };

  const words = rest.slice(program !== 'visit' || first === 'open' ? 1 : 0).map(({ text }: Word): string => text);
  const url = words.join(' ').trim();
  if (!url && (program === 'visit' || program === 'signin')) throw misuse('Give the address of a page.');
  if (url && ['mcp', 'doctor', 'sessions'].includes(program)) throw misuse(`${program} takes only flags.`);
  const orders = program === 'panel' && url ? readChain(fromShell(['open', '--', url, '-q'])) : [];
  return { program, words, url, flags, orders };
}
