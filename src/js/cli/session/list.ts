// `sessions`: those that are running.

import { existsSync, readdirSync } from 'node:fs';
import type { Flags } from '../flags';
import { columns } from '../terminal';
import { ifVacant } from './claim';
import type { Summary } from './session';
import { ask, FOLDER, SUFFIX } from './socket';

export async function list({ json }: Flags): Promise<string> {
  const running: Summary[] = [];
  for (const file of existsSync(FOLDER) ? readdirSync(FOLDER).sort() : []) {
    if (!file.endsWith(SUFFIX)) continue;
    const name = file.slice(0, -SUFFIX.length);
    const reply = await ask(name, { asks: 'summary' });
    if (typeof reply === 'string') await ifVacant(name);
    else running.push(JSON.parse(reply.stdout) as Summary);
  }
  const rows = running.map(({ name, pid, url }: Summary): [string, string] => [
    name,
    `${url ?? 'no page'} (process ${pid})`,
  ]);
  const text = columns(rows) || 'No session is running.';
  return json ? JSON.stringify({ ok: true, text, result: running }) : text;
}
