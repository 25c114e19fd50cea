// Tells a payment card's number by its digits, and its code by its place, whatever the language of their labels.

// Each network's first digits and lengths. The check digit alone would also pass one in ten of all other numbers.
const ISSUED = /^(?:3[47]\d{13}|3[0689]\d{12}|(?:2[2-7]|3[05689]|[4-6]\d|8[12])\d{14}(?:\d{3})?)$/;
const DIGITS = /^[\d\s-]+$/;
const BOX_LENGTHS = new Set([4, 5, 6]);

/** After the number come at most its other boxes, the holder, the month and the year. */
const FARTHEST_CODE = 7;

const heldOne = new WeakSet<Element>();

function isCardNumber(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  if (!ISSUED.test(digits)) return false;
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const weighted = Number(digits[at]) * ((digits.length - at) % 2 ? 1 : 2);
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}

/** What the row of boxes that `box` is in spells. */
function acrossBoxes(box: HTMLInputElement): string {
  const parent = box.parentElement;
  const row = parent?.querySelectorAll('input').length === 1 ? parent.parentElement : parent;
  const boxes = [...(row?.querySelectorAll('input') ?? [])].filter(({ maxLength }) => BOX_LENGTHS.has(maxLength));
  return boxes.slice(0, 4).includes(box)
    ? boxes
        .slice(0, 4)
        .map(({ value }) => value)
        .join('')
    : '';
}

/** A number that is being corrected still counts, until the field holds something other than digits. */
export function holdsCardNumber(field: HTMLInputElement, entry: string = field.value): boolean {
  if (!DIGITS.test(entry)) heldOne.delete(field);
  else if (isCardNumber(BOX_LENGTHS.has(field.maxLength) && entry.length <= 6 ? acrossBoxes(field) : entry))
    heldOne.add(field);
  return heldOne.has(field);
}

/** Whether `field` is made for three or four digits, or holds three, and follows a card's number. */
export function holdsCardCode(field: HTMLInputElement, entry: string = field.value): boolean {
  const hasRoomForCode = field.maxLength === 3 || field.maxLength === 4;
  if (!(hasRoomForCode ? /^\d{3,4}$/ : /^\d{3}$/).test(entry)) return false;
  const inputs = [...(field.form ?? (field.getRootNode() as ParentNode)).querySelectorAll('input')];
  const at = inputs.indexOf(field);
  const isForNumber = (input: HTMLInputElement): boolean =>
    /cc-number/i.test(input.autocomplete) || holdsCardNumber(input);
  return inputs.slice(Math.max(0, at - FARTHEST_CODE), at).some(isForNumber);
}
