// Notices when a page throws elements away and, in the same task or frame, draws others that look the same.

import { attribute, firstElement, flatParent, isConnected, tagOf, textContent } from '../dom/tree';

/** What left and came within this time is one redraw. */
const FRAME_MS = 20;
const COUNTS = '[class*=count i]:not([class*=account i],[class*=discount i]),[class*=unread i],[class*=badge i]';
const MARKUP = ['role', 'type', 'name', 'aria-label', 'title', 'placeholder'];

/** "Inbox 6" is the same control as "Inbox 5", if the page marks the number as a count. */
export function withoutCount(element: Element, text: string): string {
  const count = /\d\W*$/.test(text) && firstElement(element) && Element.prototype.querySelector.call(element, COUNTS);
  return count && /^\W*\d+\W*$/.test(textContent(count)) ? text.replace(/\W*\d+\W*$/, '') : text.trim();
}

/** An element by its markup, and by the text of the row that is `up` levels above it. */
function likenessOf(element: Element, up: number): string {
  let row: Element | undefined = element;
  for (let level = 0; level < up; level++) row = row && flatParent(row);
  const text = withoutCount(element, textContent(element));
  const markup = MARKUP.map((name: string): string | null => attribute(element, name));
  return [...markup, text || attribute(element, 'class')?.split(' ', 1)[0], row && up > 0 ? textContent(row) : ''].join(
    '\n',
  );
}

/** One side of a redraw. */
class Drawing {
  readonly roots = new Set<Element>();
  private readonly indexes = new Map<string, Map<string, Element[]>>();

  /** In document order. */
  lookingLike(element: Element, up: number): Element[] {
    const tag = tagOf(element);
    const within = (root: Element): Element[] => [
      ...(tagOf(root) === tag ? [root] : []),
      ...Element.prototype.getElementsByTagName.call(root, tag),
    ];
    const index =
      this.indexes.get(`${tag} ${up}`) ??
      Map.groupBy(new Set([...this.roots].flatMap(within)), (each: Element): string => likenessOf(each, up));
    this.indexes.set(`${tag} ${up}`, index);
    return index.get(likenessOf(element, up)) ?? [];
  }
}

export class Redraw {
  readonly old = new Drawing();
  readonly fresh = new Drawing();

  tookAway(element: Element): boolean {
    return this.old.roots.has(Node.prototype.getRootNode.call(element) as Element);
  }

  /** The element that has taken the place of `gone`, and the others that `gone` could be mistaken for. */
  successorOf(gone: Element, up: number): { heir: Element; twins: Element[] } | undefined {
    // An app may draw several times over; what came and went again counts for nothing.
    const drawn = this.fresh.lookingLike(gone, up);
    const before = this.old
      .lookingLike(gone, up)
      .filter((each: Element): boolean => each === gone || !drawn.includes(each));
    const after = drawn.filter(isConnected);
    const heir = before.length === after.length ? after[before.indexOf(gone)] : undefined;
    return heir && { heir, twins: before.filter((each: Element): boolean => each !== gone) };
  }
}

export class Redraws {
  private current: Redraw | undefined;
  private timer = 0;
  private readonly observer = new MutationObserver((records: MutationRecord[]): void => this.note(records));

  constructor(private readonly follow: (redraw: Redraw) => void) {}

  watch(): void {
    this.observer.observe(document, { subtree: true, childList: true });
  }

  private note(records: MutationRecord[]): void {
    for (const { removedNodes, addedNodes } of records) {
      for (const [nodes, side] of [
        [removedNodes, 'old'],
        [addedNodes, 'fresh'],
      ] as const) {
        for (const node of nodes) {
          if (!(node instanceof Element)) continue;
          if (!this.current) this.timer = setTimeout((): void => this.finish(), FRAME_MS);
          (this.current ??= new Redraw())[side].roots.add(node);
        }
      }
    }
  }

  /** Ends the redraw that is under way, so that it can be relied on now. */
  finish(): void {
    this.note(this.observer.takeRecords());
    const redraw = this.current;
    if (!redraw) return;
    this.current = undefined;
    clearTimeout(this.timer);
    if (redraw.old.roots.size > 0 && redraw.fresh.roots.size > 0) this.follow(redraw);
  }
}
