// Date, time, range and colour fields, which keys cannot fill in every locale.

import { Refusal } from './refusal';

const FORMATS: Record<string, string> = {
  'date': 'a date as YYYY-MM-DD',
  'time': 'a time as HH:MM, on the 24-hour clock',
  'datetime-local': 'a date and time as YYYY-MM-DDTHH:MM',
  'month': 'a month as YYYY-MM',
  'week': 'a week as YYYY-Www',
  'color': 'a colour as #rrggbb',
};

export function announce(field: Element, ...types: string[]): void {
  for (const type of types) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** Spellings that can mean only one thing. */
function tidied(type: string, given: string): string {
  const text = given.trim();
  if (type === 'color')
    return text
      .toLowerCase()
      .replace(/^#?(\w)(\w)(\w)$/, '#$1$1$2$2$3$3')
      .replace(/^\w{6}$/, '#$&');
  if (type === 'range') return text;
  return text
    .replace(/^(\d{4})[/.](\d\d?)[/.]/, '$1-$2-')
    .replace(
      /(\d\d?)(:\d\d(?::\d\d)?)? ?([ap])\.?m\.?$/i,
      (_: string, hour: string, rest: string = ':00', half: string): string =>
        `${(Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)}${rest}`,
    )
    .replace(/(?<![\d.])\d(?!\d)/g, '0$&');
}

/** The value as the field spells it. */
export function pickerValue(field: HTMLInputElement, given: string): string {
  const { type, min, max, step } = field;
  const text = tidied(type, given);
  const trial = Object.assign(document.createElement('input'), { type, min, max, step, value: text });
  const accepted =
    type === 'range'
      ? text !== '' && Number(trial.value) === Number(text)
      : type === 'color'
        ? trial.value === text
        : trial.value !== '' || text === '';
  if (!accepted)
    throw new Refusal(
      'invalid',
      `takes ${FORMATS[type] ?? `a number from ${Number(min || 0)} to ${Number(max || 100)} in steps of ${Number(step) || 1}`}`,
    );
  return trial.value;
}
