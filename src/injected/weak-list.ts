// The probe uses this too, so it calls nothing that a page could replace.

const Reference = WeakRef;
const deref: <Item extends object>(reference: WeakRef<Item>) => Item | undefined = Function.prototype.call.bind(
  WeakRef.prototype.deref,
);

/** A list that forgets what the page has let go of, so that a long-lived page stays flat. */
export class WeakList<Item extends object> {
  private items: WeakRef<Item>[] = [];
  private sweepAt = 1024;

  add(item: Item): void {
    this.items[this.items.length] = new Reference(item);
    if (this.items.length < this.sweepAt) return;
    this.drain((kept: Item): void => void (this.items[this.items.length] = new Reference(kept)));
    this.sweepAt = 1024 + 2 * this.items.length;
  }

  forEach(visit: (item: Item) => void, items: WeakRef<Item>[] = this.items): void {
    for (let at = 0; at < items.length; at++) {
      const item = deref(items[at]);
      if (item) visit(item);
    }
  }

  /** Visits each item, and leaves the list empty. */
  drain(visit: (item: Item) => void): void {
    const { items } = this;
    this.items = [];
    this.forEach(visit, items);
  }

  list(): Item[] {
    const all: Item[] = [];
    this.forEach((item: Item): void => void (all[all.length] = item));
    return all;
  }
}
