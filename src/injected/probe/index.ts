// The probe: runs in the page's own world, ahead of its scripts, and leaves no global behind.

import { Channel } from '../channel';
import { keepMarks } from './marks';
import { followReplies } from './replies';
import { followRequests } from './requests';
import { answerSettling } from './settle';
import { followTimers } from './timers';

/** The parameter of the function that this bundle is the body of. */
declare const token: string;

const channel = new Channel(token);
// A frame's first navigation can keep the window of its empty document, probe and all.
if (!channel.send('load')) {
  followTimers();
  followRequests();
  followReplies();
  keepMarks(channel);
  answerSettling(channel);
  channel.send('load');
}
