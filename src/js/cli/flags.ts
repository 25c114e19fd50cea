// What the command can be asked to be, its flags, and the `BrowserOptions` that they give.

import type { BrowserOptions, DownloadRule } from '../../../index.js';
import { misuse } from './terminal';
import type { Flag, Values } from './words';

/** Those whose usage starts with their name are called by it. */
export const PROGRAMS = {
  session: ['<command> [then <command>]...', 'Use a browser that stays open in the background'],
  sessions: ['sessions', 'List those browsers'],
  skill: ['skill [install]', 'Print the Agent Skills file, or install it'],
  visit: ['<url>', 'Print the page and, on a terminal, take commands for it'],
  mcp: ['mcp', 'Serve the browser tools to an MCP client over stdio'],
  panel: ['panel [url]', "Open the session's control panel, or serve one until interrupted"],
  signin: ['signin <url>', "Open the agent's profile without debugging, for you to sign in"],
  vault: ['vault add|list|remove', 'Keep the logins that the agent may use without seeing them'],
  doctor: ['doctor', 'Show which browser would be used, and prove that it starts'],
} satisfies Record<string, [usage: string, help: string]>;

export type Program = keyof typeof PROGRAMS;

export interface ProgramFlag extends Flag {
  /** The programs that it means something to. By default those that drive a browser. */
  programs?: Program[];
  /** Without it the browser may do more, so a session that had it is not started again without it. */
  restricts?: boolean;
}

const SERVING: Program[] = ['session', 'visit', 'mcp'];
const WITH_VAULT: Program[] = [...SERVING, 'vault'];
export const DRIVING: Program[] = [...SERVING, 'panel', 'doctor'];
const LAUNCHING: Program[] = [...DRIVING, 'signin'];

export const FLAGS = {
  'executable-path': { value: 'PROGRAM', programs: LAUNCHING, help: 'The browser to start' },
  'profile-dir': { value: 'DIR', programs: LAUNCHING, help: 'Its profile (~/.intentic/browser/<browser>)' },
  'arg': { value: 'FLAG', many: true, programs: LAUNCHING, help: 'One more flag for the browser' },
  'headless': { help: 'No window (the default without a display)' },
  'headed': { help: 'A window' },
  'cdp-url': { value: 'URL', help: 'Attach to this running browser instead' },
  'header': { value: '"NAME: VALUE"', many: true, help: 'Sent when attaching' },
  'block-host': { restricts: true, value: 'HOST', many: true, help: 'Refuse this host and its subdomains' },
  'allow-host': { restricts: true, value: 'HOST', many: true, help: 'Refuse every host but these' },
  'allow-scheme': { value: 'SCHEME', many: true, help: 'Also open this scheme, such as file' },
  'trust-host': { value: 'HOST', many: true, help: "Accept this host's certificate, whatever is wrong with it" },
  'trust-certificate': { value: 'PATH', many: true, help: 'Trust this certificate authority too' },
  'no-private-network': { restricts: true, help: 'Refuse private addresses' },
  'no-loopback': { restricts: true, help: 'Refuse localhost' },
  'proxy': { restricts: true, value: 'URL', help: 'An upstream http:// or socks5:// proxy' },
  'upload-file': { value: 'PATH', many: true, help: 'A file or folder that may be uploaded' },
  'downloads': { restricts: true, value: 'save|deny', help: 'What happens to downloads (save)' },
  'max-download-bytes': { restricts: true, value: 'N', help: 'Cancel larger downloads (1 GiB)' },
  'output-dir': { value: 'DIR', help: 'For downloads, pictures and the audit log' },
  'audit-log': { value: 'PATH', help: 'Write the audit log here' },
  'no-audit-log': { help: 'Write no audit log' },
  'timeout-ms': { value: 'N', help: 'The deadline of each call (30000)' },
  'settle-ms': { value: 'N', help: 'The longest wait for what an action caused (5000)' },
  'search-url': { value: 'URL', help: 'Where words go, with %s in their place' },
  'vault': { programs: SERVING, help: 'Let the agent sign in with saved logins' },
  'vault-key-file': { value: 'PATH', programs: WITH_VAULT, help: "The vault's key, if not in the system's key store" },
  'vault-dir': { value: 'DIR', programs: WITH_VAULT, help: 'Its folder (~/.intentic/browser/vault)' },
  'whole-site': { programs: ['vault'], help: "For vault add: also for the site's other hosts" },
  'allow-evaluate': { programs: SERVING, help: 'Offer to run JavaScript in the page' },
  'panel': { programs: SERVING, help: 'Also serve the control panel; its address goes to stderr' },
  'prompt': { programs: ['visit'], help: 'Take commands from stdin even if it is not a terminal' },
  'session': { value: 'NAME', programs: ['session', 'panel'], help: 'Use this session, which has its own profile' },
  'idle-minutes': { value: 'N', programs: ['session'], help: 'End the session after this long unused (30)' },
  'json': { programs: ['session', 'sessions'], help: 'Answer in JSON' },
  'help': { short: 'h', help: 'Print this' },
  'version': { short: 'v', help: 'Print the version' },
} satisfies Record<string, ProgramFlag>;

export type Flags = Values<typeof FLAGS>;
export type FlagName = keyof typeof FLAGS;

export const flagNamed = (name: string): ProgramFlag => FLAGS[name as FlagName];

export function numberOf(flags: Flags, name: FlagName): number | undefined {
  if (flags[name] !== undefined && !(Number(flags[name]) > 0)) throw misuse(`--${name} takes a positive number.`);
  return flags[name] === undefined ? undefined : Number(flags[name]);
}

function header(line: string): [string, string] {
  const colon = line.indexOf(':');
  if (colon < 1) throw misuse('--header takes "Name: value".');
  return [line.slice(0, colon), line.slice(colon + 1)];
}

export function browserOptions(flags: Flags): BrowserOptions {
  const list = (values?: string[]): string[] | undefined =>
    values?.flatMap((value: string): string[] => value.split(',')).filter((value: string): boolean => !!value.trim());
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
      trustHosts: list(flags['trust-host']),
      trustCertificates: flags['trust-certificate'],
      // Even `true` is a rule, and would put the browser behind the guard.
      allowPrivateNetwork: flags['no-private-network'] ? false : undefined,
      allowLoopback: flags['no-loopback'] ? false : undefined,
    },
    proxy: flags.proxy,
    uploadFiles: flags['upload-file'],
    downloads: flags.downloads as DownloadRule | undefined,
    maxDownloadBytes: numberOf(flags, 'max-download-bytes'),
    outputDir: flags['output-dir'],
    auditLog: flags['no-audit-log'] ? false : flags['audit-log'],
    timeoutMs: numberOf(flags, 'timeout-ms'),
    settleMs: numberOf(flags, 'settle-ms'),
    searchUrl: flags['search-url'],
  };
}
