// The help of the command and of its prompt, made from their tables.

import { COMMANDS, usage, type Command } from './commands';
import { FLAGS, PROGRAMS } from './flags';
import { ORDER_FLAGS } from './orders';
import { columns } from './terminal';
import type { Flag } from './words';

const flagRows = (flags: Record<string, Flag>): string =>
  columns(
    Object.entries(flags).map(([name, { short, value, many, help }]: [string, Flag]): [string, string] => [
      `${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}${many ? ' *' : ''}`,
      help,
    ]),
  );

export const COMMAND_HELP: string = `${columns(Object.entries(COMMANDS).map(([name, { help }]: [string, Command]): [string, string] => [usage(name), help]))}

An action takes a ref such as e3, or the element's name: click Sign in, fill "Your name" Ada. After it:
${flagRows(ORDER_FLAGS)}`;

export const HELP: string = `Drives a Chromium-family browser for AI agents.

Usage:
${columns(Object.values(PROGRAMS).map(([form, help]: string[]): [string, string] => [`intentic-browser ${form}`, help]))}

Commands:
${COMMAND_HELP}

Flags (* may be repeated):
${flagRows(FLAGS)}

Exit status: 0 on success, 1 on failure, 2 for a wrong command line.`;
