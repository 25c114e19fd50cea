// Finds the options that a page has drawn for one of its lists, whether or not it gives them a role.

import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { isDisabled } from '../aria/state';
import { isPainted, isRendered, isTiny, isVisible, plainBox } from '../dom/geometry';
import { referencedBy } from '../dom/label';
import { queryAll } from '../dom/roots';
import { attribute, flatChildren, flatClosest, flatContains, flatParent, matches, textContent } from '../dom/tree';
import type { Choice } from './options';

export interface Drawn extends Choice {
  element: Element;
}

const POPUPS = '[role=listbox],[role=menu],[role=tree]';
const ACTIONS = 'a[href],button,label';
const LONGEST_LABEL = 1000;

const hasOptionRole = (element: Element): boolean =>
  /^(option|menuitem|treeitem)/.test(attribute(element, 'role') ?? '');
const hasText = (node: Node): boolean => textContent(node).trim() !== '';
const isShut = (element: Element): boolean =>
  isRendered(element)
    ? isTiny(plainBox(element)) && getComputedStyle(element).overflow !== 'visible'
    : getComputedStyle(element).display !== 'contents';

/** The elements in `root` that are drawn, in order. */
function* drawnIn(root: Element): Generator<Element> {
  if (isShut(root)) return;
  if (isVisible(root)) yield root;
  for (const child of flatChildren(root)) if (child instanceof Element) yield* drawnIn(child);
}

/** The outermost element that says no more than the line that `holder` is on. */
function rowOf(holder: Element, place: Element): Element {
  const isWhole = (each: Element, parent: Element | undefined = flatParent(each)): boolean =>
    !parent ||
    each === place ||
    parent === place ||
    matches(each, ACTIONS) ||
    (getComputedStyle(each).display !== 'inline' && textContent(parent).trim() !== textContent(each).trim());
  return flatClosest(holder, isWhole)!;
}

/** Where some rows look as if they could be clicked, the others are headings. */
function rowsIn(place: Element): Element[] {
  const holders = [...drawnIn(place)].filter((each: Element): boolean =>
    flatChildren(each).some((child: Node): boolean => child instanceof Text && hasText(child)),
  );
  const invites = (each: Element): boolean =>
    !!each.closest(ACTIONS) || /pointer|not-allowed/.test(getComputedStyle(each).cursor);
  const inviting = holders.filter(invites);
  return [...new Set((inviting.length > 0 ? inviting : holders).map((each: Element): Element => rowOf(each, place)))];
}

function described(option: Element): Drawn {
  const group = flatClosest(option, (each: Element): boolean => attribute(each, 'role') === 'group');
  // An option may be no more than the padding around a link.
  const inner = [...option.querySelectorAll(ACTIONS)].find(
    (each: Element): boolean => hasText(each) && textContent(each).trim() === textContent(option).trim(),
  );
  return {
    element: inner ?? option,
    label: nameOf(option, roleOf(option), LONGEST_LABEL, true),
    group: group ? nameOf(group, 'group', LONGEST_LABEL, false) : '',
    value: attribute(option, 'data-value') ?? attribute(option, 'value') ?? undefined,
    disabled: isDisabled(option) || getComputedStyle(option).cursor === 'not-allowed',
  };
}

const withRoles = (places: Element[]): Element[] => [
  ...new Set(places.flatMap((place: Element): Element[] => [...drawnIn(place)].filter(hasOptionRole))),
];

export class Popup {
  private shownBefore?: WeakSet<Element>;

  /** `opener` is missing for a list that is always open. */
  constructor(
    private readonly list: Element,
    private readonly opener: Element | undefined,
  ) {}

  /** What the opener says it controls. That may be a copy for screen readers, of no size, inside the real list. */
  private declared(): Element[] {
    const { opener } = this;
    const named = opener ? [...referencedBy(opener, 'aria-controls'), ...referencedBy(opener, 'aria-owns')] : [];
    return [...new Set(named)]
      .flatMap((each: Element): Element | [] => (isVisible(each) && isShut(each) ? (flatParent(each) ?? []) : each))
      .filter((each: Element): boolean => isVisible(each) && !flatContains(each, opener!));
  }

  /** So that a list with no tie to its opener can be told by its appearing. */
  noteWhatShows(): void {
    this.shownBefore = new WeakSet(queryAll('*').filter((each) => isPainted(each) && !isShut(each)));
  }

  isNew = (element: Element): boolean =>
    !!this.shownBefore && !this.shownBefore.has(element) && isPainted(element) && !isShut(element);

  private appeared(): Element[] {
    const isOutermost = (each: Element): boolean => !flatClosest(flatParent(each), this.isNew);
    return queryAll('*').filter((each) => this.isNew(each) && isOutermost(each) && !flatContains(this.opener!, each));
  }

  /** Only from where the markup says that they are. */
  declaredOptions(): Element[] {
    const declared = this.declared();
    const options = withRoles([this.list, ...declared]);
    return options.length > 0 ? options : (this.opener ? declared : [this.list]).flatMap(rowsIn);
  }

  private foundOptions(): Element[] {
    const declared = this.declaredOptions();
    if (declared.length > 0 || !this.opener || this.declared().length > 0) return declared;
    if (!this.shownBefore) {
      const open = queryAll(POPUPS).filter((each: Element): boolean => isPainted(each) && !isShut(each));
      return open.length === 1 ? withRoles(open) : [];
    }
    const appeared = this.appeared();
    const options = withRoles(appeared);
    return options.length > 0 ? options : appeared.flatMap(rowsIn);
  }

  options(): Drawn[] {
    return this.foundOptions().map(described);
  }
}
