// Tells a payment card's number by its digits, and its code by its place, whatever the language of their labels.

// Each network's first digits and lengths. The check digit alone would also pass one in ten of all other numbers.
const ISSUED = /^(?:3[47]\d{13}|3[0689]\d{12}|(?:2[2-7]|3[05689]|[4-6]\d|8[12])\d{14}(?:\d{3})?)$/;
const DIGITS = /^[\d\s-]+$/;
const BOX_LENGTHS = new Set([4, 5, 6]);

/** After the number come at most its other boxes, the holder, the month and the year. */
const FARTHEST_CODE = 7;

const heldOne = new WeakSet<Element>();
/** For each field that has held a number, even if the page has since masked it: how long that card's code is. */
const codeLengths = new WeakMap<Element, number>();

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
  else {
    const number = BOX_LENGTHS.has(field.maxLength) && entry.length <= 6 ? acrossBoxes(field) : entry;
    if (isCardNumber(number)) {
      heldOne.add(field);
      codeLengths.set(field, /^\s*3[47]/.test(number) ? 4 : 3);
    }
  }
  return heldOne.has(field);
}

/** Every look asks this of each numeric field, so it goes back no further than it must. */
function inputsBefore(field: HTMLInputElement): HTMLInputElement[] {
  const root = field.form ?? field.getRootNode();
  const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_ELEMENT);
  const inputs: HTMLInputElement[] = [];
  walker.currentNode = field;
  while (inputs.length < FARTHEST_CODE && walker.previousNode()) {
    const { currentNode } = walker;
    if (currentNode instanceof HTMLInputElement && currentNode.type !== 'hidden') inputs.push(currentNode);
  }
  return inputs;
}

/** Whether `field` follows a card's number, and holds as many digits as its code has or is made for no more. */
export function holdsCardCode(field: HTMLInputElement, entry: string = field.value): boolean {
  if (!/^\d{3,4}$/.test(entry)) return false;
  return inputsBefore(field).some((input: HTMLInputElement): boolean => {
    const isForNumber = holdsCardNumber(input) || codeLengths.has(input) || /cc-number/i.test(input.autocomplete);
    return isForNumber && (field.maxLength === 4 || entry.length === (codeLengths.get(input) ?? 3));
  });
}
