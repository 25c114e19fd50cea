// The one table of commands, for the prompt and for a session: each is a step of `browser_act`, or another tool.

export type Input = Record<string, unknown>;

export interface Command {
  /** The last one takes the rest of the line. `?` marks an optional one. */
  params: readonly string[];
  help: string;
  /** What the step or the tool is given besides. */
  fixed?: Input;
  /** Steps that follow one another run as one batch. */
  action?: string;
  /** With an `action` too, it is for a command that stands alone. With neither, the driver does the work. */
  tool?: string;
}

const step = (action: string, params: string[], help: string, fixed?: Input): Command => ({
  action,
  params,
  help,
  fixed,
});
const tool = (name: string, params: string[], help: string): Command => ({ tool: `browser_${name}`, params, help });

export const COMMANDS: Readonly<Record<string, Command>> = {
  open: { ...tool('open', ['url'], 'Go to an address, or search for words'), action: 'navigate' },
  click: step('click', ['target'], 'Click an element'),
  doubleclick: step('click', ['target'], 'Click it twice', { count: 2 }),
  rightclick: step('click', ['target'], 'Click it with the right button', { button: 'right' }),
  fill: step('fill', ['target', 'text'], 'Replace the content of a field; "" clears it'),
  submit: step('fill', ['target', 'text'], 'Fill it, then press Enter', { submit: true }),
  press: step('press', ['combo'], 'Press a key, such as Enter or ctrl+a'),
  type: step('type', ['text'], 'Type into whatever has the focus'),
  paste: step('paste', ['text'], 'Put text there exactly, with no auto-indent'),
  select: step('select', ['target', 'values'], 'Choose an option; quote each to choose several'),
  check: step('check', ['target'], 'Tick a box'),
  uncheck: step('check', ['target'], 'Clear it', { on: false }),
  hover: step('hover', ['target'], 'Move the pointer over an element'),
  drag: step('drag', ['from', 'to'], 'Drag one element onto another'),
  clickat: step('clickAt', ['x', 'y'], 'Click a point'),
  scroll: step(
    'scroll',
    ['direction?', 'target?'],
    'Scroll up, down, left, right, to the top or bottom, or to an element',
  ),
  upload: step('upload', ['target', 'paths'], 'Give a field files that --upload-file allows'),
  login: step('fillCredential', ['id?'], 'Fill a sign-in form, or its one-time code, from the vault'),
  accept: step('answerDialog', ['text?'], 'Accept a dialog', { accept: true }),
  dismiss: step('answerDialog', [], 'Dismiss it', { accept: false }),
  wait: step('waitFor', ['text'], 'Wait until the page shows this text'),
  waitgone: step('waitFor', ['gone'], 'Wait until it no longer does'),
  ask: step('askPerson', ['message'], 'Ask a person to do something in the panel or the window, and wait'),
  back: step('back', [], 'Go one page back'),
  forward: step('forward', [], 'Go one page forward'),
  reload: step('reload', [], 'Load the page again'),
  emulate: step('emulate', ['traits?'], 'Pass for iPhone, iPad, 800x600, dark, offline, de-DE; alone, undo it'),
  snapshot: step('find', ['within?'], 'Show the page again, or one element'),
  find: step('find', ['find'], 'Show the rows that have this text; quote each of several'),
  read: step('read', ['offset?', 'within?'], "Print the page's text, or an element's"),
  markdown: step('read', ['offset?', 'within?'], 'The same as Markdown', { markdown: true }),
  rows: { params: ['target?'], help: "Print the page's largest table or list of cards, or this one, as CSV" },
  screenshot: tool('screenshot', ['selector?'], 'Save a picture of the page, or of a ref or CSS selector'),
  pdf: tool('pdf', ['format?'], 'Save the page as a PDF'),
  console: tool('console', ['limit?'], "Print the page's console"),
  requests: tool('requests', ['find?'], "List the page's requests, or those with these words"),
  response: tool('requests', ['id'], "Print a request's reply"),
  mock: tool('mock', ['mocks'], 'Answer requests by a JSON list; needs --allow-evaluate'),
  pagetools: tool('page_tools', [], 'List the tools that the page offers'),
  calltool: step('callPageTool', ['name', 'input?'], 'Call one, with JSON'),
  evaluate: tool('evaluate', ['expression'], 'Run JavaScript; needs --allow-evaluate'),
  tabs: tool('tabs', ['select?'], 'List the tabs, or switch to the one with this id'),
  newtab: step('open', ['url?'], 'Open a tab', { url: 'about:blank' }),
  closetab: step('closeTab', ['id?'], 'Close a tab'),
  record: { params: [], help: 'Start the flow afresh from here' },
  save: { params: ['file'], help: 'Write what has been done as a flow' },
  replay: { params: ['file'], help: 'Do a saved flow again' },
  exportsignin: { params: ['file', 'domains'], help: "Write these domains' sign-ins to a private file" },
  synccookies: { params: ['file', 'domains'], help: 'Take them from such a file, or from exported cookies' },
  close: { params: [], help: 'End the session, or leave the prompt' },
};

/** The names that the library and the tools use for the same things. */
const SYNONYMS: Readonly<Record<string, string>> = {
  navigate: 'open',
  askperson: 'ask',
  fillcredential: 'login',
  callpagetool: 'calltool',
  key: 'press',
  text: 'read',
  waitfor: 'wait',
  selecttab: 'tabs',
  quit: 'close',
  exit: 'close',
  q: 'close',
};

const LABELS: Readonly<Record<string, string>> = {
  combo: 'key',
  find: 'text',
  gone: 'text',
  select: 'id',
  target: 'ref',
  within: 'ref',
};

export function commandNamed(typed: string): string | undefined {
  const word = typed.toLowerCase();
  return Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : Object.hasOwn(COMMANDS, word) ? word : undefined;
}

export function usage(name: string): string {
  const shown = COMMANDS[name].params.map((param: string): string => {
    const bare = param.replace('?', '');
    return bare === param ? `<${LABELS[bare] ?? bare}>` : `[${LABELS[bare] ?? bare}]`;
  });
  return [name, ...shown].join(' ');
}
