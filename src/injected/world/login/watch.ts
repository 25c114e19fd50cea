// Reports passwords being typed and sign-in forms being submitted, while a capture is installed.

import { focusedElement } from '../../dom/roots';
import { noteSecret } from '../../dom/secret';
import { matches } from '../../dom/tree';
import { refreshMarks } from '../action';
import { accountOf, isPasswordField, loginFields, offeredPasswords } from './form';

/** Rust adds it to this world alone. */
declare const reportLogin: ((json: string) => void) | undefined;

const SUBMITS = 'button,[role=button],input[type=submit],input[type=image],input[type=button],a';

/** The password field that was last typed into. */
let typedInto: HTMLInputElement | undefined;

function noteInput(): void {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement) || !isPasswordField(field)) return;
  noteSecret((typedInto = field));
  reportLogin!('{"kind":"typed"}');
}

function noteSubmission(): void {
  refreshMarks();
  const password = typedInto?.isConnected ? typedInto.value : '';
  const username = password ? accountOf(typedInto!) : loginFields().username?.value.trim();
  if (password || username) reportLogin!(JSON.stringify({ kind: 'submitted', origin, username, password }));
}

/** Many forms are sent by a script, and fire no submit event. */
export function watchLogins(): void {
  const on = <Type extends keyof WindowEventMap>(type: Type, heard: (event: WindowEventMap[Type]) => unknown): void =>
    addEventListener(
      type,
      (event: WindowEventMap[Type]): unknown => typeof reportLogin === 'function' && event.isTrusted && heard(event),
      true,
    );
  on('input', noteInput);
  on('submit', noteSubmission);
  on(
    'keydown',
    ({ key }: KeyboardEvent): unknown =>
      key === 'Enter' && focusedElement() instanceof HTMLInputElement && noteSubmission(),
  );
  on(
    'click',
    (event: MouseEvent): unknown =>
      event.composedPath().some((each: EventTarget): boolean => each instanceof Element && matches(each, SUBMITS)) &&
      noteSubmission(),
  );
}

/** Whether this document gives no sign that signing in to `loginOrigin` is unfinished or has failed. */
export function isPastLogin(loginOrigin: string): boolean {
  if (window === top) {
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (document.readyState === 'loading' || location.protocol === 'chrome-error:' || load?.responseStatus >= 400)
      return false;
  }
  refreshMarks();
  return origin !== loginOrigin || offeredPasswords().length === 0;
}
