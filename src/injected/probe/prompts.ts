// Declines what would put up a prompt of the browser that blocks all input, and that the protocol cannot answer.

import type { Channel } from '../channel';
import { apply, classOf, execute, listen, ofWindow, Promise, prototypeOf, type Passed } from './natives';
import { wrap } from './stand-ins';

const DOMException = classOf('DOMException');
const reject = Promise.reject.bind(Promise);
const { debug } = console;
/** The browser opens these itself, or hands them on without asking. */
const NEEDS_NO_PROMPT = /^(?:https?|about|blob|data|file|filesystem|javascript|mailto|chrome[\w-]*):/;

/** Rust hears of each as a console message that starts with `token`. */
export function declinePrompts(channel: Channel, token: string): void {
  let isActing = false;
  // Input between our actions is a person's, who can answer a prompt.
  let isAttended = false;
  channel.on('arm', (): void => {
    isActing = true;
    isAttended = false;
  });
  channel.on('release', (): void => {
    isActing = false;
  });
  const noteInput = ({ isTrusted }: Event): void => {
    if (isTrusted) isAttended = !isActing;
  };
  listen(window, 'pointerdown', noteInput);
  listen(window, 'keydown', noteInput);

  const decline = (owner: string, name: string, what: string, prompts: (options: Passed) => boolean): void =>
    wrap(prototypeOf(owner), name, (native: Passed, self: unknown, args: Passed[]): unknown => {
      if (isAttended || !prompts(args[0])) return apply(native, self, args);
      debug(token, what);
      return reject(new DOMException('The request was cancelled.', 'NotAllowedError'));
    });
  // A conditional request only adds to a field's suggestions.
  const asksForPasskey = (options: Passed): boolean => !!options?.publicKey && options.mediation !== 'conditional';
  decline('CredentialsContainer', 'get', 'passkey', asksForPasskey);
  decline('CredentialsContainer', 'create', 'passkey', asksForPasskey);
  decline('MediaDevices', 'getDisplayMedia', 'screen', (): boolean => true);

  const navigation = ofWindow<EventTarget>('navigation')();
  // Electron asks its application instead, whose own schemes are pages.
  if (/\bElectron\//.test(navigator.userAgent)) return;
  listen(navigation, 'navigate', (event: Passed): void => {
    const { url } = event.destination;
    if (isAttended || execute(NEEDS_NO_PROMPT, url)) return;
    event.preventDefault();
    debug(token, 'application');
  });
}
