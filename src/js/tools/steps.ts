// The methods as steps of `browser_act`. The tool's description and the command's verbs are made from this.

import { METHODS } from '../generated/methods';
import type { MethodSchema, Schema } from './schema';

const string: Schema = { type: 'string' };
const stepping = Object.values(METHODS).filter(({ step }: MethodSchema): boolean => step !== null);

/** Each action's arguments, in the order that a person types them. `?` marks an optional one. */
export const STEPS: Readonly<Record<string, readonly string[]>> = Object.fromEntries(
  stepping.map(({ step, order }: MethodSchema): [string, string[]] => [
    step!,
    order.map((name: string): string => name.replace(/^target\b/, 'ref')),
  ]),
);

/** What stands for a target. A step also takes `target`: an object, or a string that is a ref or else a name. */
const TARGET_PARTS: Record<string, Schema> = {
  ref: string,
  name: string,
  in: string,
  role: string,
  nth: { type: 'integer' },
  selector: string,
};

/** A method's fields, as a step has them. */
export function fieldsOf(method: string): Record<string, Schema> {
  const { target, ...rest } = METHODS[method].fields;
  return { ...(target && TARGET_PARTS), ...rest };
}

export const STEP_FIELDS: Record<string, Schema> = Object.assign(
  { action: { type: 'string', enum: Object.keys(STEPS) } },
  ...Object.keys(METHODS)
    .filter((method: string): boolean => METHODS[method].step !== null)
    .map(fieldsOf),
  { find: { type: 'array', items: string } },
);
