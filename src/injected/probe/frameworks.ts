// Elements whose handlers a framework keeps to itself and serves from one listener higher up.

import { NATIVE_CONTROLS } from '../selectors';
import {
  deref,
  each,
  execute,
  isElement,
  keys,
  List,
  matches,
  orElse,
  own,
  selectAll,
  startsWith,
  textOf,
  trim,
  WeakMap,
  WeakRef,
  type Passed,
} from './natives';
import { mayReveal } from './reveals';

type Found = (element: Element) => void;

const PLAIN_ELEMENTS = 'div,span,li,label,p,tr,td,th,img,svg,path,circle,rect,g,i,section,article,a:not([href])';
/** Attributes by which a listener on the document picks its elements. Stimulus's `->` binds them itself. */
const DELEGATING = `:is([phx-click],[jsaction*="click:"],[data-href],[data-action]:not(form,[data-action*="->"]),[data-dismiss],[data-bs-dismiss],
  [data-toggle]:not([data-toggle=tooltip]),[data-bs-toggle]:not([data-bs-toggle=tooltip]),[tabindex="0"]:not(pre,code,[role],[contenteditable])):not(${NATIVE_CONTROLS})`;
const LONGEST_CAPTION = 80;
const LARGEST_CAPTION = 20;
const MOST_SCANNED = 20_000;
const MOST_ROOTS = 50;
const descendantsOf = own<HTMLCollection>('Element', 'getElementsByTagName');
const controlOf = own<Element | null>('HTMLLabelElement', 'control');
const symbolsOf = Object.getOwnPropertySymbols;
const nameOf = own<string | undefined>('Symbol', 'description');

const roots = new List<WeakRef<ParentNode>>();
const revealing = new WeakMap<Element, boolean>();
let reactKey: string | undefined;
let svelteKey: symbol | undefined;
let hearsDoubleClicks = false;
let hearsAllClicks = false;
let mayBeReact: WeakRef<ParentNode> | undefined;

export function keyStarting(prefix: string, owner: object): string | undefined {
  let found: string | undefined;
  each(keys(owner), (key: string): void => void (startsWith(key, prefix) && (found = key)));
  return found;
}

export function noteFrameworkRoot(target: Passed, type: string): void {
  hearsDoubleClicks ||= type === 'dblclick';
  hearsAllClicks ||=
    type === 'click' && ((target ?? window) === window || target === document || target === document.body);
  if (!target?.querySelectorAll) return;
  // React listens for every event at its root, and few others listen for this one.
  if (type === 'contextmenu' && reactKey === undefined) mayBeReact = new WeakRef(target);
  else if (
    (type === 'click' || type === 'dblclick') &&
    roots.length < MOST_ROOTS &&
    (window as Passed).jQuery &&
    (target === document || (isElement(target) && target.firstElementChild))
  )
    roots.push(new WeakRef(target));
}

/** jQuery's `root.on('click', selector, handler)`. */
function delegatedBySelector(found: Found): void {
  roots.forEach((reference: WeakRef<ParentNode>): void => {
    const root = deref(reference);
    const events = root && (window as Passed).jQuery?._data?.(root, 'events');
    const select = ({ selector }: Passed): void => {
      // jQuery has selectors of its own.
      if (selector && !execute(/^(\*|a|div|span|body)$/, selector))
        orElse((): void => each(selectAll(root!, selector), found), undefined);
    };
    each(events?.click ?? [], select);
    each(events?.dblclick ?? [], select);
  });
}

function delegatedByAttribute(found: Found): void {
  if (!hearsAllClicks) return;
  each(selectAll(document, DELEGATING), (element: Element): void => {
    const isSmall = !descendantsOf(element, '*')[LARGEST_CAPTION] && trim(textOf(element)).length <= LONGEST_CAPTION;
    if (isSmall || matches(element, 'tr')) found(element);
  });
}

function revealsOnHover(element: Element, props: Passed): boolean {
  if (!props.onMouseEnter && !props.onMouseOver && !props.onPointerEnter) return false;
  if (!revealing.has(element)) revealing.set(element, mayReveal(element));
  return revealing.get(element)!;
}

const hearsPointer = (props: Passed): unknown =>
  props.onClick ||
  props.onDoubleClick ||
  props.onMouseDown ||
  props.onPointerDown ||
  props.onContextMenu ||
  props.onDrop;

/** Svelte has kept them under `__click`, and later in a table under a symbol. */
function svelteHandler(element: Passed): unknown {
  if (!svelteKey) each(symbolsOf(element), (key: symbol): void => void (nameOf(key) === 'events' && (svelteKey = key)));
  return element.__click || (svelteKey && element[svelteKey]?.click);
}

/** React, Solid and Svelte leave each handler on its element, under a private name. */
function holdingHandlers(found: Found): void {
  reactKey ??= keyStarting('__reactProps$', (mayBeReact && deref(mayBeReact)?.firstElementChild) ?? {});
  const hasSvelte = !!(window as Passed).__svelte;
  if (reactKey === undefined && !(document as Passed)._$DX_DELEGATE && !hasSvelte) return;
  const all = selectAll(document, PLAIN_ELEMENTS);
  for (let index = 0; index < all.length && index < MOST_SCANNED; index++) {
    const element: Passed = all[index];
    const props = reactKey && element[reactKey];
    if (
      props
        ? hearsPointer(props) || revealsOnHover(element, props)
        : element.$$click || (hasSvelte && svelteHandler(element))
    )
      found(element);
  }
}

/** Where a listener for double clicks cannot be traced to its elements, it is most often for editing a row's caption. */
function rowCaptions(found: Found): void {
  if (!hearsDoubleClicks || reactKey !== undefined) return;
  each(selectAll(document, 'li label:not([for])'), (label: Element): void => void (controlOf(label) || found(label)));
}

export function frameworkHearsMotionEnd(element: Passed): boolean {
  const props = reactKey && element[reactKey];
  return !!(props?.onAnimationEnd || props?.onTransitionEnd);
}

export function findFrameworkClickables(found: Found): void {
  each([delegatedBySelector, delegatedByAttribute, holdingHandlers, rowCaptions], (find): void =>
    orElse((): void => find(found), undefined),
  );
}
