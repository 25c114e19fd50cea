// From typed words to orders: a command of the table, and the input of its step or tool.

import { commandNamed, COMMANDS, usage, type Input } from './commands';
import { misuse } from './terminal';
import { emulationOf } from './traits';
import { absolute, takeFlags, type Flag, type Word } from './words';

export interface Order {
  command: string;
  input: Input;
  /** The answer leaves the page's changes out. */
  quiet?: boolean;
  /** Where it runs, if not in the current tab. */
  tab?: string;
}

export const ORDER_FLAGS = {
  in: { value: 'TEXT', help: 'The one in the row, card, section or dialog that says this' },
  nth: { value: 'N', help: 'The Nth of several that are alike' },
  role: { value: 'ROLE', help: 'The one that is a button, a link, a checkbox' },
  css: { help: 'The name is a CSS selector' },
  find: { value: 'TEXT', many: true, help: 'Answer with the rows that have this text' },
  quiet: { short: 'q', help: 'Answer with messages and events only' },
  tab: { value: 'ID', help: 'Work in this tab for the rest of the line, without switching' },
  failed: { help: 'For requests and console: only failures and errors' },
  since: { value: 'WHEN', help: 'For console and requests: page, action or tab' },
  full: { help: 'For screenshot: the whole page' },
  isolated: { value: 'NAME', help: 'For newtab: with the cookies of this name, as another user' },
  links: { help: 'For rows: add a column of links' },
  set: { value: 'NAME=VALUE', many: true, help: 'For replay: another value for this field' },
} satisfies Record<string, Flag>;

const OWNERS: Record<string, string[]> = {
  failed: ['requests', 'console'],
  since: ['requests', 'console'],
  full: ['screenshot'],
  isolated: ['newtab'],
  links: ['rows'],
  set: ['replay'],
};
const ELEMENTS = ['target', 'within', 'from'];
const LISTS = ['domains', 'values', 'paths', 'find'];
const NUMBERS = ['x', 'y', 'offset', 'limit'];

function numberIn(name: string, text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw misuse(`${name} has to be a number.`, '');
  return Number(text);
}

function jsonIn(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw misuse(`${name} has to be JSON.`, 'Put it in single quotes.');
  }
}

function setting(typed: string): [string, string] {
  const equals = typed.indexOf('=');
  if (equals < 1) throw misuse('--set takes Name=value.', '');
  return [typed.slice(0, equals).trim(), typed.slice(equals + 1)];
}

const asTyped = (words: Word[]): string =>
  words
    .map(({ typed }: Word): string => typed)
    .join('')
    .trimEnd();

function valueOf(name: string, words: Word[]): unknown {
  if (name === 'expression') return asTyped(words);
  const text = words.length === 1 ? words[0].text : asTyped(words);
  if (name === 'mocks') return jsonIn(name, text);
  if (name === 'file') return absolute(text);
  if (name === 'domains') return words.flatMap((word: Word): string[] => word.text.split(',').filter(Boolean));
  if (NUMBERS.includes(name)) return numberIn(name, text);
  if (!LISTS.includes(name)) return name === 'direction' ? text.toLowerCase() : text;
  const several = words[0].isWhole ? words.map((word: Word): string => word.text) : [text];
  return name === 'paths' ? several.map(absolute) : several;
}

/** An optional parameter is passed over when the next word is not of its kind: `scroll e4`, `read e4`. */
const isLeftOut = (name: string, { text }: Word): boolean =>
  name === 'offset' ? !/^\d+$/.test(text) : name === 'direction' && !/^(up|down|left|right|top|bottom)$/i.test(text);

function argumentsOf(command: string, words: Word[]): Input {
  const { params } = COMMANDS[command];
  const input: Input = {};
  const left = [...words];
  for (const param of params) {
    const name = param.replace('?', '');
    if (!left.length && name === param) throw misuse(`Usage: ${usage(command)}`, '');
    if (!left.length || isLeftOut(name, left[0])) continue;
    const taken = left.splice(0, param === params.at(-1) ? left.length : 1);
    // An empty variable must not turn `read "$part"` or `closetab "$id"` into a command about something else.
    if (name !== 'text' && !LISTS.includes(name) && !taken[0].text.trim()) throw misuse(`Usage: ${usage(command)}`, '');
    if (name === 'traits') Object.assign(input, emulationOf(taken.map((word: Word): string => word.text)));
    else input[name] = valueOf(name, taken);
  }
  if (left.length) throw misuse(`Usage: ${usage(command)}`, '');
  return input;
}

export function readOrder([first, ...rest]: Word[]): Order {
  const command = commandNamed(first.text);
  if (!command) throw misuse(`There is no command ${JSON.stringify(first.text)}.`, 'Type help to list them.');
  const [{ find, quiet, tab, full, failed, since, isolated, links, set, css, nth, ...narrowing }, words] = takeFlags(
    rest,
    ORDER_FLAGS,
  );
  if (tab?.trim() === '') throw misuse("--tab takes a tab's id, such as t2.", '');
  const input = { ...COMMANDS[command].fixed, ...argumentsOf(command, words) };
  if (find) input.find = [...((input.find as string[]) ?? []), ...find];
  const misplaced = Object.entries({ failed, since, full, isolated, links, set }).find(
    ([name, value]) => value && !OWNERS[name].includes(command),
  );
  if (misplaced) throw misuse(`--${misplaced[0]} is only for ${OWNERS[misplaced[0]].join(' and ')}.`, '');
  Object.assign(
    input,
    full && { fullPage: true },
    isolated && { isolated },
    links && { links },
    failed && (command === 'console' ? { errorsOnly: true } : { failed }),
    since && { since },
  );
  if (command === 'replay') Object.assign(input, { set: (set ?? []).map(setting), folder: process.cwd() });
  if (command === 'requests' && input.find) input.find = (input.find as string[]).join(' ');

  const parts: Input = { ...narrowing, ...(nth !== undefined && { nth: numberIn('--nth', nth) }) };
  if (Object.values(parts).some((part: unknown): boolean => !part))
    throw misuse('--in and --role cannot be empty, and --nth counts from 1.', '');
  if (css || Object.keys(parts).length) {
    const element = ELEMENTS.find((name: string): boolean => name in input);
    if (element) input[element] = { [css ? 'selector' : 'name']: input[element], ...parts };
    else if (parts.in && COMMANDS[command].params.some((param: string): boolean => /^(find|within)/.test(param)))
      input.within = parts.in;
    else throw misuse(`${command} names no element, so it takes no --in, --nth, --role or --css.`, '');
  }
  return { command, input, quiet, tab };
}

const requiredOf = (command: string): string[] =>
  COMMANDS[command].params.filter((param: string): boolean => !param.endsWith('?'));
const argumentsIn = (words: Word[]): Word[] => takeFlags(words.slice(1), ORDER_FLAGS)[1];

/** `then` is text where the command before it still lacks an argument. */
function endsCommand(word: Word, before: Word[]): boolean {
  if (word.isText || word.text !== 'then' || !before.length) return false;
  const command = commandNamed(before[0].text);
  return !command || argumentsIn(before).length >= requiredOf(command).length;
}

/** A shell's words, with `then` between commands. */
export function readChain(words: Word[]): Order[] {
  const chain: Word[][] = [[]];
  for (const word of words) {
    if (endsCommand(word, chain.at(-1)!)) chain.push([]);
    else chain.at(-1)!.push(word);
  }
  let tab: string | undefined;
  return chain.map((each: Word[], at: number): Order => {
    if (!each.length) throw misuse('No command follows then.');
    const order = readOrder(each);
    const required = requiredOf(order.command);
    // `fill Your name Ada` would otherwise type "name Ada".
    if (required.length > 1 && !LISTS.includes(required.at(-1)!) && argumentsIn(each).length > required.length)
      throw misuse(
        `Usage: ${usage(order.command)}`,
        'Quote an argument that has spaces, and put then between commands.',
      );
    if (order.command === 'close' && at < chain.length - 1) throw misuse('close has to come last.');
    // These choose the tab of what follows them.
    order.tab ??= ['newtab', 'tabs'].includes(order.command) ? undefined : tab;
    tab = order.command === 'closetab' ? undefined : order.tab;
    return order;
  });
}
