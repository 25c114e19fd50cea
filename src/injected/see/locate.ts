// Finds the elements that a selector, or a name and role, stands for.

import { isDisabled } from '../aria/state';
import { areaOf, drawnBox, isVisible } from '../dom/geometry';
import { queryAll } from '../dom/roots';
import { flatClosest, matches } from '../dom/tree';
import type { Located, Match, Wanted } from '../generated/calls';
import { addContexts, areInterchangeable } from './context';
import { fold, type Folded } from './fold';
import { inside, type Whereabouts } from './inside';
import { BAR, isControl, isPhrase, type Bit, type Control, type Line } from './lines';
import { beginsWord, firstFound, folded, holdsWords } from './matching';
import { named, remembered, type Named } from './naming';
import { isRun, leavesOf, Reason, type Block, type Candidate } from './outline';
import { placesOf, type Place } from './places';
import { elementWithId, identify, reasonFor } from './refs';
import { Rows } from './rows';
import { forgetCaches, isListed, surveyPage } from './survey';

type Found = Control & Whereabouts;

const MOST_REPORTED = 8;
const NOTHING: Located = { matches: [], count: 0, whole: true, similar: [], invalid: false, behind: false };
const DIALOGS = 'dialog,[role=dialog],[role=alertdialog]';
const FIELDS =
  'input:not([type=button],[type=submit]),textarea,select,[contenteditable],[role=textbox],[role=combobox],[role=listbox],[role=slider],[role=spinbutton],[role=checkbox],[role=switch],[role=radio]';

let foundDisabled = new WeakSet<Element>();

/** A person calls "✉ Inbox (10)" Inbox. A lone letter in front is an icon too. */
const withoutTrimmings = (name: string): string =>
  name.replace(/^(?:[^\p{L}\p{N}]+|[b-hj-z] )|(?: \(?\d+\)?)?[^\p{L}\p{N}]*$/gu, '');
const isShown = (element: Element): boolean => isVisible(element) && areaOf(drawnBox(element)) > 0;

export function report(all: Named[]): Match[] {
  const rows = new Rows();
  return all.map(({ element, role, name }: Named): Match => ({
    id: identify(element, name, reasonFor(element), rows),
    role,
    name,
    shown: isShown(element),
  }));
}

function reportControls(outline: Folded, controls: Control[]): Match[] {
  const [rows, places] = [new Rows(), controls.length > 0 ? placesOf(outline) : new Map<Control, Place>()];
  addContexts(outline, new Set(controls));
  return controls.map((control: Control): Match => {
    const { element, role, name, ownName, context, candidate } = control;
    return {
      id: identify(element, ownName, candidate.reason, rows, { place: places.get(control) }),
      role,
      name,
      context,
      shown: true,
    };
  });
}

/** The first few, or as many from either end as it takes to reach the `nth`. */
const wantedOf = <Item>(all: Item[], { nth }: Wanted): Item[] =>
  nth && nth < 0 ? all.slice(nth) : all.slice(0, Math.max(MOST_REPORTED, nth ?? 0));

function narrowed(elements: Element[], phrase: string, max: number): Element[] {
  const outline = fold(surveyPage(), max);
  const places = new Map<Element, Whereabouts>();
  outline.lines.forEach(({ block, bits }: Line, line: number): void => {
    for (let each: Block | undefined = block; each && !places.has(each.element); each = each.parent)
      places.set(each.element, { block: each, line });
    for (const { element, candidate } of bits.filter(isControl)) places.set(element, { block: candidate.block, line });
  });
  const placed = elements.flatMap((element: Element): (Whereabouts & { element: Element }) | [] => {
    const holder = flatClosest(element, (each: Element): boolean => places.has(each));
    return holder ? { ...places.get(holder)!, element } : [];
  });
  return inside(outline, phrase, placed).map(({ element }): Element => element);
}

function bySelector(selector: string, wanted: Wanted, max: number): Located {
  let all: Element[];
  try {
    all = queryAll(selector);
  } catch {
    return { ...NOTHING, invalid: true };
  }
  if (wanted.in) all = narrowed(all, wanted.in, max);
  all = firstFound(all, [isShown, (): boolean => true]);
  const chosen = wantedOf(all, wanted);
  const matches = report(chosen.map((element: Element): Named => named(element, reasonFor(element), max)));
  if (all.length > 1 && !wanted.nth) {
    const outline = fold(surveyPage(), max);
    const controls = new Map(
      [...outline.controls.values()].map((control: Control): [Element, Control] => [control.element, control]),
    );
    addContexts(outline, new Set(chosen.flatMap((element: Element): Control | [] => controls.get(element) ?? [])));
    matches.forEach((match: Match, at: number): void => void (match.context = controls.get(chosen[at])?.context));
  }
  return { ...NOTHING, matches, count: all.length };
}

/** Among equals, what can be used wins over what cannot, and what is on show over what hovering would show. */
function likeliest(all: Found[], { toFill }: Wanted): Found[] {
  const preferences: ((each: Found) => boolean)[] = [
    ({ element }): boolean => !toFill || matches(element, FIELDS),
    ({ role, candidate }): boolean =>
      role !== 'heading' && candidate.reason !== Reason.Pane && candidate.reason !== Reason.Picture,
    ({ candidate }): boolean => !candidate.onHover,
    // A row holds the text of the link in it.
    ({ element }): boolean =>
      !all.some(
        (other: Found): boolean => other.element !== element && Node.prototype.contains.call(element, other.element),
      ),
  ];
  for (const prefers of all.length > MOST_REPORTED * 4 ? preferences.slice(0, -1) : preferences)
    all = firstFound(all, [prefers, (): boolean => true]);
  return all.length > 1 && areInterchangeable(all) ? all.slice(0, 1) : all;
}

/** The controls that stand right after `phrase`, whatever the page has named them. */
const captioned = ({ lines }: Folded, phrase: string): Control[] =>
  lines.flatMap(({ bits }: Line): Control[] =>
    bits.flatMap((bit: Bit, at: number): Control | [] => {
      const next = bits[at + 1];
      return isPhrase(bit) && next && isControl(next) && withoutTrimmings(folded(bit.text.split(BAR)[0])) === phrase
        ? next
        : [];
    }),
  );

function byName(name: string, wanted: Wanted, max: number): Located {
  const [phrase, role] = [folded(name), wanted.role?.trim().toLowerCase()];
  const outline = fold(surveyPage(), max);
  const all = outline.lines.flatMap(({ bits }: Line, line: number): Found[] =>
    bits
      .filter(isControl)
      .filter(({ candidate }: Control): boolean => isListed(candidate))
      .map((control: Control): Found => Object.assign(control, { block: control.candidate.block, line })),
  );
  const textOf = ({ block }: Found): string =>
    leavesOf(block)
      .filter(isRun)
      .map(({ text }): string => text)
      .join(' ');
  const said = new Map(
    all.map((each: Found): [Found, string[]] => [
      each,
      [
        each.name,
        ...(each.block.kids.length > 0 && each.candidate.reason !== Reason.Pane ? [each.ownName, textOf(each)] : []),
      ].map(folded),
    ]),
  );
  // A row was a clickable before it was seen to have neighbours.
  const fitting = all.filter(
    (each: Found): boolean =>
      (!role || each.role === role || (role === 'clickable' && each.role === 'row')) &&
      said.get(each)!.some((text: string): boolean => phrase === '' || holdsWords(text, phrase)),
  );

  const isWhole = (each: Found): boolean =>
    phrase === '' ||
    said.get(each)!.some((text: string): boolean => text === phrase || withoutTrimmings(text) === phrase);
  const usable = firstFound(fitting, [
    ({ role, element }): boolean => (wanted.toFill ? matches(element, FIELDS) : role !== 'heading'),
    (): boolean => true,
  ]);
  const inPlace = (some: Found[]): Found[] => (wanted.in && some.length > 0 ? inside(outline, wanted.in, some) : some);
  // A heading of that very name is still meant, unless a control has it as its first words.
  const whole = inPlace(
    firstFound(fitting.filter(isWhole), [
      (each: Found): boolean => usable.includes(each),
      (): boolean =>
        !usable.some(
          (each: Found): boolean => !isWhole(each) && (wanted.toFill || said.get(each)![0].startsWith(phrase)),
        ),
    ]),
  );
  const found = likeliest(
    whole.length > 0
      ? firstFound(whole, [
          (each: Found): boolean => name !== '' && each.name === name,
          (each: Found): boolean => phrase !== '' && said.get(each)!.includes(phrase),
          (): boolean => true,
        ])
      : inPlace(usable),
    wanted,
  );
  if (found.length === 0 && wanted.toFill && !role) found.push(...inPlace(captioned(outline, phrase) as Found[]));
  if (found.length > 0)
    return {
      ...NOTHING,
      matches: reportControls(outline, wantedOf(found, wanted)),
      count: found.length,
      whole: whole.length > 0,
    };

  // Where the words are plain text, the controls of their row are what can be acted on.
  const isInRowThatSays = ({ line }: Found): boolean =>
    outline.lines[line].bits.some((bit: Bit): boolean => isPhrase(bit) && holdsWords(folded(bit.text), phrase));
  const nearMisses = firstFound(all, [
    (each: Found): boolean =>
      phrase === '' || said.get(each)!.some((text: string): boolean => beginsWord(text, phrase)),
    isInRowThatSays,
  ]);
  const { modal } = outline.survey;
  const isBehind = (each: Candidate): boolean =>
    isListed(each) && holdsWords(folded(remembered(each, max).name), phrase);
  const dialog =
    modal &&
    (matches(modal.element, DIALOGS) ? modal.element : (modal.element.querySelector(DIALOGS) ?? modal.element));
  const title = all.find((each: Found): boolean => each.role === 'heading')?.name ?? '';
  const cover =
    dialog &&
    report([named(dialog, Reason.Control, max)]).map((match: Match): Match => ({
      ...match,
      role: 'dialog',
      name: dialog.ariaLabel ?? title,
    }))[0];
  return {
    ...NOTHING,
    similar: reportControls(outline, nearMisses.slice(0, MOST_REPORTED)),
    modal: cover,
    behind: fitting.length === 0 && !!modal?.behind.some(isBehind),
  };
}

export function locate(wanted: Wanted, max: number): Located {
  forgetCaches();
  const located = wanted.selector ? bySelector(wanted.selector, wanted, max) : byName(wanted.name ?? '', wanted, max);
  const elements = located.matches.flatMap(({ id }: Match): Element | [] => elementWithId(id) ?? []);
  foundDisabled = new WeakSet(elements.filter(isDisabled));
  return located;
}

/** Whatever has enabled it may also have made the name or the selector mean another. Says so once. */
export const wasEnabledSinceLookup = (element: Element): boolean =>
  foundDisabled.delete(element) && !isDisabled(element);
