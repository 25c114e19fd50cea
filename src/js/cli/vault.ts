// `vault add|list|remove`, and the vault that the flags name.

import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { BrowserOptions } from '../../../index.js';
import { LocalCredentialVault, type LoginInfo } from '../credentials';
import { BrowserError } from '../errors';
import type { Flags } from './flags';
import { columns, misuse } from './terminal';

const USAGE = 'Usage: intentic-browser vault add <origin> [username] [--whole-site] | list | remove <id>';

const vaultOf = ({ 'vault-dir': dir, 'vault-key-file': keyFile }: Flags): LocalCredentialVault =>
  new LocalCredentialVault(keyFile === undefined ? { dir, keyStore: true } : { dir, keyFile });

/** The option is declared with the built class, which the compiler takes for another. */
export const vaultIfWanted = (flags: Flags): BrowserOptions['vault'] =>
  Object.keys(flags).some((name: string): boolean => name.startsWith('vault')) ? (vaultOf(flags) as never) : undefined;

/** One line for each question, with no echo. From a pipe, the last may be missing. */
async function askUnseen(questions: string[]): Promise<string[]> {
  const terminal = !!process.stdin.isTTY;
  const nowhere = new Writable({ write: (_: unknown, __: unknown, done: () => void): void => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal });
  const answers: string[] = [];
  const ask = (): boolean =>
    terminal && process.stderr.write(`${answers.length ? '\n' : ''}${questions[answers.length] ?? ''}`);
  ask();
  for await (const line of lines) {
    answers.push(line);
    ask();
    if (answers.length === questions.length) break;
  }
  lines.close();
  if (terminal && answers.length < questions.length)
    throw new BrowserError('\nNothing was saved.', undefined, { code: 'ABORTED' });
  return answers;
}

const describe = ({ origin, username, totp }: LoginInfo): string =>
  `${origin} ${JSON.stringify(username)}${totp ? ', with one-time codes' : ''}`;

export async function vault([verb, ...words]: string[], flags: Flags): Promise<string> {
  const logins = vaultOf(flags);
  if (verb === 'list' && !words.length) {
    const rows = (await logins.list()).map((login: LoginInfo): [string, string] => [login.id, describe(login)]);
    return columns(rows) || 'No login is saved.';
  }
  if (verb === 'remove' && words.length === 1) {
    if (await logins.remove(words[0])) return 'Removed.';
    throw new BrowserError('No saved login has that id.', 'See intentic-browser vault list.', { code: 'NOT_FOUND' });
  }
  if (verb !== 'add' || !words.length || words.length > 2)
    throw misuse(USAGE, '\nThe password is asked for, and is never an argument.');

  // A key that cannot be had should fail before anyone types a password.
  await logins.list();
  const [password = '', totp] = await askUnseen(['Password: ', 'Setup key for one-time codes (Enter for none): ']);
  const [origin, username = ''] = words;
  const match = flags['whole-site'] ? 'site' : 'exact';
  const saved = await logins.save({ origin, username, password, totp: totp?.trim() || undefined, match });
  return `Saved ${describe(saved)} as ${saved.id}.`;
}
