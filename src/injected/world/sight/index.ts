// What the probe needs to see of the page. It is read here, where no script of the page's can interfere.

import type { Change, Channel, Content, Lull, Sight } from '../../channel';
import { noteAppearances } from '../../see/news';
import { controlInUse, stopWatching, watchChanges, watchInput } from './changes';
import { contentShown, forgetContent, signOfLoading } from './content';
import { followMotion, forgetMotion, ignoreCurrentMotion, newMotion, skipMotion } from './motion';
import { forgetSigns, noteAltered, signOfAction } from './signs';

let watching = false;

function watch(channel: Channel, loading: boolean): void {
  watching = true;
  watchChanges((change: Change, records: MutationRecord[]): void => {
    forgetContent();
    if (!channel.send('changed', change) || loading) return;
    noteAltered(records);
    noteAppearances(records);
  });
}

export function watchAction(channel: Channel): void {
  ignoreCurrentMotion();
  watchInput((typed: boolean): void => void channel.send('input', { typed }));
  watch(channel, false);
}

export function answerProbe(channel: Channel): void {
  const isHeard = (target: Element): boolean => channel.sendNode('hearsMotionEnd', target);
  channel.on('skipMotion', (lull: Lull): boolean => skipMotion(lull, isHeard));
  channel.on('released', (): void => {
    watching = false;
    stopWatching();
    forgetSigns();
    forgetMotion();
  });
  channel.on('content', (): Content => {
    // Watching the parser itself would slow large pages down.
    if (!watching) watch(channel, true);
    return contentShown();
  });
  channel.on('sight', ({ loading }): Sight => {
    const animations = newMotion();
    const motion = followMotion(animations, {
      inViewOnly: loading && contentShown() === 'full',
      isHeard,
      ended: (index: number): void => void channel.send('motionEnded', index),
    });
    return { ...motion, sign: loading ? signOfLoading() : signOfAction(animations, controlInUse()) };
  });
}
