// The prompt's commands: a typed line becomes a call of one of the tools.

import { BrowserError } from '../errors';
import { STEP_FIELDS, STEPS } from '../tools/steps';
import { looksLikeRef } from '../tools/table';
import { absolute } from './flags';
import { columns } from './terminal';

type Input = Record<string, unknown>;

export interface ToolUse {
  tool: string;
  input: Input;
}

interface Command {
  /** The last one takes the rest of the line. `?` marks an optional one. */
  params: readonly string[];
  help: string;
  use(given: Input): ToolUse;
}

const tool = (name: string, params: string[], help: string, fixed: Input = {}): Command => ({
  params,
  help,
  use: (given: Input): ToolUse => ({ tool: `browser_${name}`, input: { ...given, ...fixed } }),
});

const step = (action: string, help: string, params: readonly string[] = STEPS[action], fixed: Input = {}): Command => ({
  params,
  help,
  use: (given: Input): ToolUse => ({ tool: 'browser_act', input: { steps: [{ action, ...given, ...fixed }] } }),
});

const COMMANDS: Readonly<Record<string, Command>> = {
  click: step('click', 'Click an element'),
  doubleclick: step('click', 'Click it twice', ['ref'], { count: 2 }),
  rightclick: step('click', 'Click it with the right button', ['ref'], { button: 'right' }),
  fill: step('fill', 'Replace the content of a field; "" clears it'),
  submit: step('fill', 'Fill it, then press Enter', ['ref', 'text'], { submit: true }),
  press: step('press', 'Press a key, such as Enter or ctrl+a'),
  type: step('type', 'Type into whatever has the focus'),
  select: step('select', 'Choose an option; quote each to choose several'),
  check: step('check', 'Tick a box', ['ref']),
  uncheck: step('check', 'Clear it', ['ref'], { on: false }),
  hover: step('hover', 'Move the pointer over an element'),
  drag: step('drag', 'Drag one element onto another'),
  clickat: step('clickAt', 'Click a point'),
  scroll: step('scroll', 'Scroll up, down, left, right, to the top or bottom, or to an element'),
  upload: step('upload', 'Give a field files that --upload-file allows'),
  accept: step('answerDialog', 'Accept a dialog', ['text?'], { accept: true }),
  dismiss: step('answerDialog', 'Dismiss it', [], { accept: false }),
  wait: step('waitFor', 'Wait until the page shows this text', ['text']),
  waitgone: step('waitFor', 'Wait until it no longer does', ['gone']),
  open: tool('open', ['url'], 'Go to an address, or search for words'),
  back: step('back', 'Go one page back'),
  forward: step('forward', 'Go one page forward'),
  reload: step('reload', 'Load the page again'),
  snapshot: tool('snapshot', ['within?'], 'List the elements again, or those inside one'),
  find: tool('snapshot', ['find'], 'List the elements that have this text'),
  read: tool('read', ['offset?', 'within?'], "Print the page's text, or an element's"),
  markdown: tool('read', ['offset?', 'within?'], 'The same as Markdown', { markdown: true }),
  screenshot: tool('screenshot', ['selector?'], 'Save a picture of the page, or of a ref or CSS selector'),
  pdf: tool('pdf', ['format?'], 'Save the page as a PDF'),
  console: tool('console', ['limit?'], "Print the page's console"),
  evaluate: tool('evaluate', ['expression'], 'Run JavaScript; needs --allow-evaluate'),
  tabs: tool('tabs', ['select?'], 'List the tabs, or switch to the one with this id'),
  newtab: tool('open', ['url?'], 'Open a tab', { newTab: true }),
  closetab: step('closeTab', 'Close a tab'),
};

/** The names that the library and the tools use for the same things. */
const SYNONYMS: Readonly<Record<string, string>> = {
  navigate: 'open',
  key: 'press',
  text: 'read',
  waitfor: 'wait',
  selecttab: 'tabs',
};

const LABELS: Readonly<Record<string, string>> = {
  combo: 'key',
  find: 'text',
  gone: 'text',
  select: 'id',
  within: 'ref',
};

function usage(name: string): string {
  const shown = COMMANDS[name].params.map((param: string): string => {
    const bare = param.replace('?', '');
    return bare === param ? `<${LABELS[bare] ?? bare}>` : `[${LABELS[bare] ?? bare}]`;
  });
  return [name, ...shown].join(' ');
}

export const COMMAND_NAMES: string[] = [...Object.keys(COMMANDS), 'help', 'quit'];

export const COMMAND_HELP = `${columns([...Object.entries(COMMANDS).map(([name, { help }]: [string, Command]): [string, string] => [usage(name), help]), ['quit', 'Leave, as Ctrl+D does']])}

An action takes a ref such as e3, or the element's exact name: click Sign in, fill "Your name" Ada.`;

const WORD = /^(?:"([^"]*)"|'([^']*)'|(\S+))(?:\s+|$)/;

/** The first word, without its quotes, and what follows it. */
function firstWord(text: string): [word: string, rest: string] {
  const [taken, double, single, bare] = WORD.exec(text)!;
  return [double ?? single ?? bare, text.slice(taken.length)];
}

function words(text: string): string[] {
  const found: string[] = [];
  for (let word: string, rest = text; rest; found.push(word)) [word, rest] = firstWord(rest);
  return found;
}

/** What `text` gives the parameter `name`. */
function field(name: string, text: string): [string, unknown] {
  if (name === 'expression') return [name, text];
  const [first, more] = firstWord(text);
  const value = more ? text : first;
  const several = /^["']/.test(text) ? words(text) : [value];
  if (name === 'values') return [name, several];
  if (name === 'paths') return [name, several.map(absolute)];
  if (['x', 'y', 'offset', 'limit'].includes(name)) return [name, Number(value)];
  if (['ref', 'from', 'to'].includes(name) && !looksLikeRef(value))
    return [name === 'ref' ? 'target' : name, { name: value }];
  return [name, name === 'direction' ? value.toLowerCase() : value];
}

/** An optional parameter is passed over when the next word is not of its kind: `scroll e4`, `read e4`. */
function isLeftOut(name: string, word: string): boolean {
  return name === 'offset'
    ? !/^\d+$/.test(word)
    : name === 'direction' && !STEP_FIELDS.direction.enum!.includes(word.toLowerCase());
}

export function readCommand(line: string): ToolUse {
  let [typed, rest] = firstWord(line);
  typed = typed.toLowerCase();
  const name = Object.hasOwn(SYNONYMS, typed) ? SYNONYMS[typed] : typed;
  if (!Object.hasOwn(COMMANDS, name))
    throw new BrowserError(`There is no command ${JSON.stringify(typed)}.`, 'Type help to list them.', {
      code: 'INVALID_ARGUMENT',
    });
  const { params, use } = COMMANDS[name];
  const misuse = (): BrowserError => new BrowserError(`Usage: ${usage(name)}`, undefined, { code: 'INVALID_ARGUMENT' });

  const given: [string, unknown][] = [];
  for (const param of params) {
    const bare = param.replace('?', '');
    if (!rest && bare === param) throw misuse();
    if (!rest || isLeftOut(bare, firstWord(rest)[0])) continue;
    const after = param === params.at(-1) ? '' : firstWord(rest)[1];
    given.push(field(bare, rest.slice(0, rest.length - after.length).trimEnd()));
    rest = after;
  }
  if (rest) throw misuse();
  return use(Object.fromEntries(given));
}
