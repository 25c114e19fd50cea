// The files of `save` and `replay`.

import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Flow } from '../../../index.js';
import { BrowserError } from '../errors';

export function readFlow(file: string): Flow {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file))) as Flow;
  } catch (cause) {
    // The parser's own message quotes the file, which may be one with secrets.
    const isDamaged = cause instanceof SyntaxError;
    const why = isDamaged ? 'it is not a flow, or it is damaged' : (cause as Error).message;
    throw new BrowserError(`No step of ${file} was run: ${why}.`, undefined, {
      code: isDamaged ? 'INVALID_ARGUMENT' : 'IO',
    });
  }
}

function mayReplace(file: string): boolean {
  try {
    return !existsSync(file) || statSync(file).size === 0 || Array.isArray(readFlow(file).steps);
  } catch {
    return false;
  }
}

/** One step a line. */
export function saveFlow(file: string, { format, steps }: Flow): void {
  if (!mayReplace(file))
    throw new BrowserError(`${file} exists, and is not a flow.`, 'Name another file.', { code: 'IO' });
  const lines = steps.map((step: object): string => `    ${JSON.stringify(step)}`);
  try {
    writeFileSync(file, `{\n  "format": ${format},\n  "steps": [\n${lines.join(',\n')}\n  ]\n}\n`);
  } catch (cause) {
    throw new BrowserError(`Could not save the flow: ${(cause as Error).message}.`, undefined, { code: 'IO' });
  }
}

/** The value for an upload is a path, from the caller's `folder`. */
export function valuesFor(flow: Flow, given: [string, string][], folder: string): Record<string, string> {
  const steps = Array.isArray(flow?.steps) ? flow.steps : [];
  const isUpload = (name: string): boolean =>
    steps.some((step): boolean => step?.action === 'upload' && String(step.field).toLowerCase() === name.toLowerCase());
  return Object.fromEntries(
    given.map(([name, value]) => [name, value && isUpload(name) ? resolve(folder, value) : value]),
  );
}
