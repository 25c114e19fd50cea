// Looks for an option in a list that the page draws itself: among those drawn, by searching, or by scrolling.

import { plainBox } from '../dom/geometry';
import { focusedElement } from '../dom/roots';
import { attribute, flatClosest, flatContains, matches } from '../dom/tree';
import type { Closing, SearchField, Seeking } from '../generated/calls';
import { identifyAlone } from '../see/refs';
import { ancestorsOf, canScroll, DOWN, isPage, lengthOf, move, overflowOf, rangeOf, showsIn } from './bring';
import { namedBy, startedBy, theOne, type Choice } from './options';
import { meant, stateOf } from './pointer';
import { Popup, type Drawn } from './popup';
import { Refusal, unsuitable } from './refusal';

interface Selecting {
  list: Element;
  opener?: Element;
  popup: Popup;
  opened: boolean;
}

/** One pass over a list that draws only the rows in view. */
interface Sweep {
  wanted: string;
  seen: Map<string, Choice>;
  turns: number;
  /** How the list stood before the last turn. */
  stood?: string;
  stalls: number;
  centred?: boolean;
}

const OPENERS = '[role=combobox],[aria-haspopup]:not([aria-haspopup=false])';
const OPENER_CLASS = /(dropdown|select|combobox|picker)([-_]*(trigger|toggle|control|value))?$/i;
const TO_THE_TOP = -10_000_000;
const MOST_TURNS = 1000;
/** Frames that a list gets to draw its new rows. */
const MOST_STALLS = 12;

let selecting: Selecting;
let sweep: Sweep;

/** An opener with no ARIA at all: its class says so, or that of the wrapper which it begins. */
function byClass(element: Element): Element | undefined {
  const wrapper = element.previousElementSibling ? null : element.parentElement;
  const classes = [element, wrapper].map((each: Element | null): string => each?.classList[0] ?? '');
  // The list may be drawn inside the wrapper.
  return classes.some((name: string): boolean => OPENER_CLASS.test(name))
    ? (element.firstElementChild ?? element)
    : undefined;
}

/** Refuses anything that is no list, so that `select` never presses an ordinary button. */
export function beginSelecting(list: Element): void {
  const opener = matches(list, '[role=listbox]')
    ? undefined
    : (meant(list, OPENERS) ?? meant(list, '[aria-expanded]') ?? byClass(list));
  if (matches(list, 'input[list]')) throw new Refusal('unsuitable', 'takes any text, and only suggests some; use fill');
  if (!opener && !meant(list, '[role=listbox]')) throw unsuitable(list, 'is not a list; use click');
  selecting = { list, opener, popup: new Popup(list, opener), opened: false };
}

function isOpen({ opener, popup, opened }: Selecting): boolean {
  const expanded = opener && attribute(opener, 'aria-expanded');
  if (expanded === 'true' || !opener) return true;
  return expanded === null && (opened ? popup.options() : popup.declaredOptions()).length > 0;
}

/** Returns whether the list has to be clicked first. */
export function prepareToOpen(): boolean {
  if (isOpen(selecting)) return false;
  selecting.popup.noteWhatShows();
  return (selecting.opened = true);
}

export function beginSeeking(wanted: string): void {
  sweep = { wanted, seen: new Map(), turns: 0, stalls: 0 };
}

function searchField({ list, opener, popup }: Selecting): SearchField | undefined {
  const field = focusedElement();
  if (!opener || !(field instanceof HTMLInputElement) || !matches(field, ':read-write')) return undefined;
  return flatContains(list, field) || popup.isNew(field) ? { id: identifyAlone(field), value: field.value } : undefined;
}

function paneOf({ element }: Drawn): Element | undefined {
  const { list, opener } = selecting;
  const isOfList = (each: Element): boolean =>
    !isPage(each) &&
    (opener ? !flatContains(each, opener) : each === list || flatContains(list, each) || each === list.parentElement);
  const panes = ancestorsOf(element).filter((each) => isOfList(each) && overflowOf(each, DOWN) !== 'visible');
  return (
    panes.find((each: Element): boolean => canScroll(each, DOWN)) ??
    panes.find((each: Element): boolean => rangeOf(each, DOWN) > lengthOf(plainBox(element), DOWN)) ??
    panes.at(-1)
  );
}

/** A list that the page clips moves when its script hears the wheel. */
function turn(pane: Element, { element }: Drawn, by: number): void {
  const from = pane.scrollTop;
  const wheel = new WheelEvent('wheel', { deltaY: by, bubbles: true, cancelable: true, composed: true });
  if (canScroll(pane, DOWN) || (element.dispatchEvent(wheel) && pane.scrollTop === from)) move(pane, DOWN, by);
}

/** Goes to the top, then puts the last row drawn where the first was. Returns false at the end. */
function moveOn(options: Drawn[]): boolean {
  const [first, last] = [options[0], options.at(-1)!];
  const pane = first && paneOf(last);
  if (!pane || sweep.turns >= MOST_TURNS) return false;
  const [opening, firstBox, lastBox] = [pane, first.element, last.element].map(plainBox);
  const isAtEnd = pane.scrollTop >= rangeOf(pane, DOWN) - 1;
  const isBehind = firstBox.top > opening.bottom || (lastBox.top < opening.top + 1 && !isAtEnd);
  if (sweep.turns > 0 && isBehind && sweep.stalls++ < MOST_STALLS) return true;
  const stands = `${pane.scrollTop} ${lastBox.top} ${last.label}`;
  if (stands === sweep.stood) return false;
  sweep.stood = sweep.turns > 0 ? stands : undefined;
  sweep.stalls = 0;
  const stride = isBehind ? lengthOf(opening, DOWN) / 2 : lastBox.top - opening.top;
  turn(pane, last, sweep.turns++ === 0 ? TO_THE_TOP : stride);
  return true;
}

const isMarked = ({ element }: Drawn): boolean =>
  stateOf(element) === 'checked' ||
  !!element.querySelector('input:checked') ||
  !!element.closest('[aria-selected=true]');

/** Some lists mark as selected whichever option the keys have reached, so that alone does not tell. */
function isChosen(option: Drawn): boolean {
  const { element, label } = option;
  if (!isMarked(option)) return false;
  if (!element.closest('[role=option][aria-selected=true]') || element.closest('[aria-multiselectable=true]'))
    return true;
  const field = flatClosest(selecting.opener, (each: Element): boolean => !matches(each, 'input'));
  const parts = field && !flatContains(field, element) ? [...field.querySelectorAll('*')] : [];
  return parts.some((part: Element): boolean => part.textContent === label);
}

function offer(option: Drawn): Seeking {
  if (isChosen(option)) return 'alreadyChosen';
  const pane = paneOf(option);
  // Scrolling may draw the rows again, so it comes before the option gets its number.
  if (!pane || sweep.centred || showsIn(pane, option.element, DOWN)) return { found: identifyAlone(option.element) };
  sweep.centred = true;
  turn(pane, option, plainBox(option.element).top - plainBox(pane).top);
  return 'notYet';
}

export function seekOption(maySearch: boolean): Seeking {
  const { wanted, seen } = sweep;
  const options = selecting.popup.options();
  const whole = namedBy(options, wanted);
  if (whole.length > 0) return offer(theOne(whole, options, wanted));
  const search = maySearch && searchField(selecting);
  if (search) return { search };
  for (const option of options) seen.set(`${option.group}\n${option.label}`, option);
  if (moveOn(options)) return 'notYet';
  // Only now is it known that no option has the whole label, and how many start with it.
  const all = [...seen.values()];
  const { label } = theOne(startedBy(all, wanted), all, wanted);
  if (label === wanted) throw new Refusal('absent', `no longer shows the option ${JSON.stringify(label)}`);
  beginSeeking(label);
  return 'notYet';
}

/** The ways to close what was opened, best first. After a success that is a list which stays open for more choices. */
export function waysToClose(succeeded: boolean): Closing[] {
  const { opener, popup, opened } = selecting;
  const options = opened && isOpen(selecting) ? popup.options() : undefined;
  if (!options || (succeeded && !namedBy(options, sweep.wanted).some(isMarked))) return [];
  // A list that does not keep Escape to itself would take its dialog along.
  return opener!.closest('dialog,[role=dialog],[popover]') ? ['click', 'escape'] : ['escape', 'click', 'outside'];
}

/** A real click beside the list could land on something. This one is on nothing but the page. */
export function clickOutside(): void {
  (focusedElement() as HTMLElement | null)?.blur();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    document.documentElement.dispatchEvent(new PointerEvent(type, { bubbles: true }));
}
