// The roles and states that custom elements give themselves through ElementInternals, with no attribute to show.

import { Mark, type Channel } from '../channel';
import { WeakList } from '../weak-list';
import { apply, wrap, type Passed } from './natives';

const PROPERTIES = [
  'role',
  ...'Label Checked Pressed Selected Expanded Disabled ReadOnly Required Invalid ValueNow ValueMin ValueMax ValueText'
    .split(' ')
    .map((name: string): string => `aria${name}`),
];

const hosts = new WeakList<Element>();
const kept = new WeakMap<Element, { internals: Passed; reported?: string }>();

export function keepInternals(): void {
  wrap(HTMLElement.prototype, 'attachInternals', (native: Passed, self: Element, args: Passed[]): unknown => {
    const internals: unknown = apply(native, self, args);
    hosts.add(self);
    kept.set(self, { internals });
    return internals;
  });
}

export function reportInternals(channel: Channel): void {
  for (const host of hosts.list()) {
    const known = kept.get(host)!;
    if (!known.internals.role && known.reported === undefined) continue;
    const values: (string | null)[] = PROPERTIES.map((name: string): string | null => known.internals[name]);
    if (known.reported === values.join('\n')) continue;
    known.reported = values.join('\n');
    const attributes: Record<string, string | null> = {};
    PROPERTIES.forEach((name: string, at: number): void => {
      attributes[name.toLowerCase().replace('aria', 'aria-')] = values[at];
    });
    channel.send('defaults', attributes);
    channel.sendMark(host, Mark.Defaults);
  }
}
