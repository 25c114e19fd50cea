// The roles and states that custom elements give themselves through ElementInternals, with no attribute to show.

import type { Channel } from '../channel';
import { Mark } from '../mark';
import { WeakList } from '../weak-list';
import { each, own, WeakMap } from './natives';
import { afterCall } from './stand-ins';

const roleOf = own<string | null>('ElementInternals', 'role');
const STATES =
  'Label Checked Pressed Selected Expanded Disabled ReadOnly Required Invalid ValueNow ValueMin ValueMax ValueText'
    .split(' ')
    .map((name: string) => ({ name: `aria-${name.toLowerCase()}`, read: own('ElementInternals', `aria${name}`) }));

const hosts = new WeakList<Element>();
const kept = new WeakMap<Element, { internals: ElementInternals; reported?: string }>();

export function keepInternals(): void {
  afterCall(
    HTMLElement.prototype,
    'attachInternals',
    (host: Element, _: unknown, internals: ElementInternals): void => {
      hosts.add(host);
      kept.set(host, { internals });
    },
  );
}

export function reportInternals(channel: Channel): void {
  hosts.forEach((host: Element): void => {
    const known = kept.get(host)!;
    const role = roleOf(known.internals);
    if (!role && known.reported === undefined) return;
    const attributes: Record<string, string | null> = { role };
    let all = `${role}`;
    each(STATES, ({ name, read }): void => void (all += `\n${(attributes[name] = read(known.internals))}`));
    if (known.reported === all) return;
    known.reported = all;
    channel.send('defaults', attributes);
    channel.sendNode('mark', host, Mark.Defaults);
  });
}
