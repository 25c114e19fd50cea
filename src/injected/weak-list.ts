/** A list that forgets what the page has let go of, so that a long-lived page stays flat. */
export class WeakList<Item extends object> {
  private items: WeakRef<Item>[] = [];
  private sweepAt = 1024;

  add(item: Item): void {
    if (this.items.push(new WeakRef(item)) < this.sweepAt) return;
    this.items = this.items.filter((each: WeakRef<Item>): boolean => each.deref() !== undefined);
    this.sweepAt = 1024 + 2 * this.items.length;
  }

  list(): Item[] {
    return this.items.flatMap((each: WeakRef<Item>): Item | [] => each.deref() ?? []);
  }

  take(): Item[] {
    const all = this.list();
    this.items = [];
    return all;
  }
}
