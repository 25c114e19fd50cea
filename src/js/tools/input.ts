// Holds a model's input to its tool's schema. What the values mean is checked by the engine.

import { BrowserError } from '../errors';
import type { Definition } from './table';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Models that must give every parameter send null or "" for those they do not mean. Only `text` can mean "". */
function withoutBlanks(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(
      ([key, each]: [string, unknown]): boolean =>
        each !== null && each !== undefined && (each !== '' || key === 'text'),
    ),
  );
}

const TYPES: Record<string, [name: string, fits: (value: unknown) => boolean]> = {
  string: ['a string', (value: unknown): boolean => typeof value === 'string'],
  boolean: ['true or false', (value: unknown): boolean => typeof value === 'boolean'],
  integer: [
    'a whole number that is not negative',
    (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0,
  ],
  array: ['an array', Array.isArray],
};

/** The check also keeps a model from passing call options, such as another `source` for the audit log. */
export function checkInput(
  tool: string,
  { properties, required = [] }: Definition,
  given: unknown,
): Record<string, unknown> {
  const refusal = (problem: string): BrowserError =>
    new BrowserError(`${tool}: ${problem}.`, `It takes: ${Object.keys(properties).join(', ')}.`, {
      code: 'INVALID_ARGUMENT',
    });
  const input = withoutBlanks(given ?? {});
  if (!isObject(input)) throw refusal('the input is not an object');
  for (const [name, value] of Object.entries(input)) {
    if (!Object.hasOwn(properties, name)) throw refusal(`there is no parameter ${JSON.stringify(name)}`);
    const [expected, fits] = TYPES[properties[name].type];
    if (!fits(value)) throw refusal(`${name} is wrong: expected ${expected}`);
    if (Array.isArray(value)) input[name] = value.map(withoutBlanks);
  }
  const missing = required.find((name: string): boolean => !(name in input));
  if (missing) throw refusal(`${missing} is missing`);
  return input;
}
