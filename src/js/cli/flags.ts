// From the command line to a command and its `BrowserOptions`, and the help that lists both.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { BrowserOptions, DownloadRule } from '../../../index.js';
import { BrowserError } from '../errors';
import { columns } from './terminal';

const COMMANDS = {
  open: ['<url>', 'Print the page and, on a terminal, take commands for it'],
  mcp: ['mcp', 'Serve the browser tools to an MCP client over stdio'],
  panel: ['panel [url]', 'Serve the control panel until interrupted'],
  signin: ['signin <url>', "Open the agent's profile without debugging, for you to sign in"],
  doctor: ['doctor', 'Show which browser would be used, and prove that it starts'],
} satisfies Record<string, [usage: string, help: string]>;

export type Command = keyof typeof COMMANDS;

interface Flag {
  help: string;
  /** What its value is called. A flag without one is a switch. */
  value?: string;
  many?: boolean;
  short?: string;
  /** The commands that it means something to. By default all but `signin`, whose browser nothing drives or guards. */
  commands?: Command[];
}

const ALL = Object.keys(COMMANDS) as Command[];
const DRIVING = ALL.filter((command: Command): boolean => command !== 'signin');

const FLAGS = {
  'executable-path': { value: 'PATH', commands: ALL, help: 'The browser to start' },
  'profile-dir': { value: 'DIR', commands: ALL, help: 'Its profile (~/.intentic/browser/<browser>)' },
  'arg': { value: 'FLAG', many: true, commands: ALL, help: 'One more flag for the browser' },
  'headless': { help: 'No window (the default without a display)' },
  'headed': { help: 'A window' },
  'cdp-url': { value: 'URL', help: 'Attach to this running browser instead' },
  'header': { value: '"NAME: VALUE"', many: true, help: 'Sent when attaching' },
  'block-host': { value: 'HOST', many: true, help: 'Refuse this host and its subdomains' },
  'allow-host': { value: 'HOST', many: true, help: 'Refuse every host but these' },
  'allow-scheme': { value: 'SCHEME', many: true, help: 'Also open this scheme, such as file' },
  'no-private-network': { help: 'Refuse private addresses' },
  'no-loopback': { help: 'Refuse localhost' },
  'proxy': { value: 'URL', help: 'An upstream http:// or socks5:// proxy' },
  'upload-file': { value: 'PATH', many: true, help: 'A file or folder that may be uploaded' },
  'downloads': { value: 'save|deny', help: 'What happens to downloads (save)' },
  'max-download-bytes': { value: 'N', help: 'Cancel larger downloads (1 GiB)' },
  'output-dir': { value: 'DIR', help: 'For downloads, pictures and the audit log' },
  'audit-log': { value: 'PATH', help: 'Write the audit log here' },
  'no-audit-log': { help: 'Write no audit log' },
  'timeout-ms': { value: 'N', help: 'The deadline of each call (30000)' },
  'settle-ms': { value: 'N', help: 'The longest wait for what an action caused (5000)' },
  'search-url': { value: 'URL', help: 'Where words go, with %s in their place' },
  'allow-evaluate': { commands: ['open', 'mcp'], help: 'Offer to run JavaScript in the page' },
  'panel': { commands: ['open', 'mcp'], help: 'Also serve the control panel; its address goes to stderr' },
  'prompt': { commands: ['open'], help: 'Take commands from stdin even if it is not a terminal' },
  'help': { short: 'h', commands: ALL, help: 'Print this' },
  'version': { short: 'v', commands: ALL, help: 'Print the version' },
} satisfies Record<string, Flag>;

type Name = keyof typeof FLAGS;
type Values = {
  [N in Name]?: (typeof FLAGS)[N] extends { many: boolean }
    ? string[]
    : (typeof FLAGS)[N] extends { value: string }
      ? string
      : boolean;
};

export interface Invocation {
  command: Command;
  /** Several words are one search. Empty if none was given. */
  url: string;
  flags: Values;
  options: BrowserOptions;
}

const flagList = Object.entries(FLAGS) as [Name, Flag][];

export const HELP: string = `Drives a Chromium-family browser for AI agents.

Usage:
${columns(Object.values(COMMANDS).map(([usage, help]: string[]): [string, string] => [`intentic-browser ${usage}`, help]))}

Flags (* may be repeated):
${columns(flagList.map(([name, { short, value, many, help }]: [Name, Flag]): [string, string] => [`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}${many ? ' *' : ''}`, help]))}

Exit status: 0 on success, 1 on failure, 2 for a wrong command line.`;

const misuse = (message: string): BrowserError =>
  new BrowserError(message, 'See intentic-browser --help.', { code: 'INVALID_ARGUMENT' });

function parse(args: string[]): { values: Values; positionals: string[] } {
  const options = Object.fromEntries(
    flagList.map(([name, { value, many, short }]: [Name, Flag]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple: !!many, ...(short && { short }) } as const,
    ]),
  );
  // The value of --arg starts with a dash, which parseArgs takes only after an equals sign.
  const joined: string[] = [];
  for (const arg of args) joined.push(joined.at(-1) === '--arg' ? `${joined.pop()}=${arg}` : arg);
  try {
    return parseArgs({ args: joined, options, allowPositionals: true });
  } catch (refusal) {
    throw misuse(`${(refusal as Error).message.split(/\.\s/)[0]}.`);
  }
}

function header(line: string): [string, string] {
  const colon = line.indexOf(':');
  if (colon < 1) throw misuse('--header takes "Name: value".');
  return [line.slice(0, colon), line.slice(colon + 1)];
}

function browserOptions(flags: Values): BrowserOptions {
  const list = (values?: string[]): string[] | undefined =>
    values?.flatMap((value: string): string[] => value.split(',')).filter((value: string): boolean => !!value.trim());
  const number = (name: 'timeout-ms' | 'settle-ms' | 'max-download-bytes'): number | undefined => {
    if (flags[name] !== undefined && !(Number(flags[name]) > 0)) throw misuse(`--${name} takes a positive number.`);
    return flags[name] === undefined ? undefined : Number(flags[name]);
  };
  if (flags.headless && flags.headed) throw misuse('--headless and --headed exclude each other.');
  if (flags['audit-log'] && flags['no-audit-log']) throw misuse('--audit-log and --no-audit-log exclude each other.');
  return {
    executablePath: flags['executable-path'],
    profileDir: flags['profile-dir'],
    args: flags.arg,
    headless: flags.headed ? false : flags.headless,
    cdpUrl: flags['cdp-url'],
    headers: flags.header && Object.fromEntries(flags.header.map(header)),
    policy: {
      blockHosts: list(flags['block-host']),
      allowHosts: list(flags['allow-host']),
      allowSchemes: list(flags['allow-scheme']),
      // Even `true` is a rule, and would put the browser behind the guard.
      allowPrivateNetwork: flags['no-private-network'] ? false : undefined,
      allowLoopback: flags['no-loopback'] ? false : undefined,
    },
    proxy: flags.proxy,
    uploadFiles: flags['upload-file']?.map(absolute),
    downloads: flags.downloads as DownloadRule | undefined,
    maxDownloadBytes: number('max-download-bytes'),
    outputDir: flags['output-dir'],
    auditLog: flags['no-audit-log'] ? false : flags['audit-log'],
    timeoutMs: number('timeout-ms'),
    settleMs: number('settle-ms'),
    searchUrl: flags['search-url'],
  };
}

/** An empty path, as an unset shell variable gives, must not come to mean the working folder. */
export const absolute = (path: string): string =>
  path.trim() ? resolve(path.replace(/^~(?=$|[\\/])/, homedir)) : path;

export function readCommandLine(args: string[]): Invocation {
  const { values: flags, positionals } = parse(args);
  if (positionals[0] === 'help') flags.help = true;
  const command = ALL.includes(positionals[0] as Command) ? (positionals.shift() as Command) : 'open';
  const url = positionals.join(' ').trim();
  if (flags.help || flags.version) return { command, url, flags, options: {} };

  if (!url && (command === 'open' || command === 'signin')) throw misuse('Give the address of a page.');
  if (url && (command === 'mcp' || command === 'doctor')) throw misuse(`${command} takes only flags.`);
  const stray = flagList.find(
    ([name, { commands = DRIVING }]: [Name, Flag]): boolean => name in flags && !commands.includes(command),
  );
  if (stray) throw misuse(`--${stray[0]} does not apply to ${command}.`);
  return { command, url, flags, options: browserOptions(flags) };
}
