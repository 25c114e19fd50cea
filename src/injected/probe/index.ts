// The probe: runs in the page's own world, ahead of its scripts, and leaves no global behind.

import { Channel } from '../channel';
import { standInForPicker } from './file-picker';
import { keepMarks } from './handlers';
import { warnOfLargeBodies } from './large-bodies';
import { followExceptions } from './mishaps';
import { declinePrompts } from './prompts';
import { followReplies } from './replies';
import { followRequests } from './requests';
import { followScrolling } from './scrolling';
import { answerSettling } from './settle';
import { afterCall } from './stand-ins';
import { followTasks } from './tasks';
import { followTimers } from './timers';

/** The parameter of the function that this bundle is the body of. */
declare const token: string;

const channel = new Channel(token);
// A frame's first navigation can keep the window of its empty document, probe and all.
if (!channel.send('load')) {
  followTimers();
  followRequests();
  followReplies();
  followTasks();
  followScrolling();
  followExceptions();
  // A loop that only calls the browser passes no point at which the engine could stop it.
  for (const name of ['alert', 'confirm', 'prompt']) afterCall(window, name, (): void => {});
  warnOfLargeBodies(window);
  declinePrompts(channel, token);
  keepMarks(channel);
  standInForPicker(channel);
  answerSettling(channel, `settling ${token.slice(0, 6)}`);
  channel.send('load');
}
