// Elements whose handlers a framework keeps to itself and serves from one listener higher up.

import type { Passed } from './natives';
import { mayReveal } from './reveals';

const PLAIN_ELEMENTS = 'div,span,li,label,p,tr,td,th,img,svg,path,circle,rect,g,i,section,article,a:not([href])';
const REACT_HANDLERS = ['onClick', 'onDoubleClick', 'onMouseDown', 'onPointerDown', 'onContextMenu', 'onDrop'];
/** Attributes by which a listener on the document picks its elements. Stimulus's `->` binds them itself. */
const DELEGATING = `[phx-click],[jsaction*="click:"],[data-href],[data-action]:not(form,[data-action*="->"]),[data-dismiss],[data-bs-dismiss],
  [data-toggle]:not([data-toggle=tooltip]),[data-bs-toggle]:not([data-bs-toggle=tooltip]),[tabindex="0"]:not(pre,code,[role],[contenteditable])`;
const LONGEST_CAPTION = 80;
const MOST_SCANNED = 20_000;
const MOST_ROOTS = 50;

const roots: WeakRef<ParentNode>[] = [];
const revealing = new WeakMap<Element, boolean>();
let reactKey: string | undefined;
let hearsDoubleClicks = false;
let hearsAllClicks = false;
let mayBeReact: WeakRef<ParentNode> | undefined;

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
    target.firstElementChild
  )
    roots.push(new WeakRef(target));
}

/** jQuery's `root.on('click', selector, handler)`. */
function delegatedBySelector(): Element[] {
  const jQuery = (window as Passed).jQuery;
  return roots.flatMap((each: WeakRef<ParentNode>): Element[] => {
    const root = each.deref();
    const events = root && jQuery?._data?.(root, 'events');
    return [...(events?.click ?? []), ...(events?.dblclick ?? [])].flatMap(({ selector }: Passed): Element[] => {
      try {
        return selector && !/^(\*|a|div|span|body)$/.test(selector) ? [...root!.querySelectorAll(selector)] : [];
      } catch {
        // jQuery has selectors of its own.
        return [];
      }
    });
  });
}

function delegatedByAttribute(): Element[] {
  const isSmall = (element: Element): boolean =>
    !element.getElementsByTagName('*')[20] && element.textContent!.trim().length <= LONGEST_CAPTION;
  return hearsAllClicks
    ? [...document.querySelectorAll(DELEGATING)].filter(
        (element: Element): boolean =>
          !element.matches('a[href],button,input,select,textarea,summary') &&
          (element.localName === 'tr' || isSmall(element)),
      )
    : [];
}

function revealsOnHover(element: Element, props: Passed): boolean {
  if (!props.onMouseEnter && !props.onMouseOver && !props.onPointerEnter) return false;
  if (!revealing.has(element)) revealing.set(element, mayReveal(element));
  return revealing.get(element)!;
}

/** React, Solid and Svelte leave each handler on its element, under a private name. */
function holdingHandlers(): Element[] {
  reactKey ??= Object.keys(mayBeReact?.deref()?.firstElementChild ?? {}).find((key: string): boolean =>
    key.startsWith('__reactProps$'),
  );
  if (reactKey === undefined && !(document as Passed)._$DX_DELEGATE && !(window as Passed).__svelte) return [];
  const found: Element[] = [];
  const all = document.querySelectorAll(PLAIN_ELEMENTS);
  for (let index = 0; index < all.length && index < MOST_SCANNED; index++) {
    const element: Passed = all[index];
    const props = reactKey && element[reactKey];
    if (
      props
        ? REACT_HANDLERS.some((name: string): boolean => props[name]) || revealsOnHover(element, props)
        : element.$$click || element.__click
    )
      found.push(element);
  }
  return found;
}

/** Where a listener for double clicks cannot be traced to its elements, it is most often for editing a row's caption. */
function rowCaptions(): Element[] {
  if (!hearsDoubleClicks || reactKey !== undefined) return [];
  return [...document.querySelectorAll<HTMLLabelElement>('li label:not([for])')].filter(
    ({ control }: HTMLLabelElement): boolean => !control,
  );
}

export function frameworkHearsMotionEnd(element: Passed): boolean {
  const props = reactKey && element[reactKey];
  return !!(props?.onAnimationEnd || props?.onTransitionEnd);
}

export const frameworkClickables = (): Element[] => [
  ...delegatedBySelector(),
  ...delegatedByAttribute(),
  ...holdingHandlers(),
  ...rowCaptions(),
];
