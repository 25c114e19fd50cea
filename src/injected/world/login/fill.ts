// Puts a saved login into this document. Each origin check shares its task with the insertion.

import { announce } from '../../act/picker';
import { Refusal } from '../../act/refusal';
import { focusedElement } from '../../dom/roots';
import { noteSecret } from '../../dom/secret';
import type { FoundLogin } from '../../generated/calls';
import { refreshMarks } from '../action';
import { codeFields } from './code';
import { accountOf, isPasswordField, loginFields } from './form';

const BOX_PAUSE_MS = 20;

export function findLogin(): FoundLogin | undefined {
  refreshMarks();
  const { username, password } = loginFields();
  const code = codeFields(!username && !password);
  if (!username && !password && !code.length) return undefined;
  const focused = [username, password, ...code].includes(focusedElement() as HTMLInputElement);
  return {
    origin,
    asks: password ? 'password' : username ? 'username' : 'code',
    hasCode: code.length > 0,
    username: password ? accountOf(password) : (username?.value.trim() ?? ''),
    focused,
  };
}

function insert(field: HTMLInputElement, text: string, expectedOrigin: string): void {
  const forPassword = isPasswordField(field);
  // The page's focus handlers run here, so every check comes after.
  field.focus();
  field.select();
  if (origin !== expectedOrigin) throw new Refusal('stale', 'now belongs to another origin');
  if (focusedElement() !== field || isPasswordField(field) !== forPassword)
    throw new Refusal('unsuitable', 'did not keep the focus in its field');
  if (field.maxLength >= 0 && text.length > field.maxLength)
    throw new Refusal('invalid', 'has a field that is too short for the saved login');
  // A named element can shadow the document's own methods.
  if (field.readOnly || !Document.prototype.execCommand.call(document, 'insertText', false, text))
    throw new Refusal('readonly');
  announce(field, 'change');
}

/** Returns whether the form then asks for a password. */
export function fillUsername(expectedOrigin: string, name: string): boolean {
  const { username } = loginFields();
  if (username && name && username.value !== name) insert(username, name, expectedOrigin);
  return !!loginFields().password;
}

export function fillPassword(expectedOrigin: string, secret: string): void {
  const { password } = loginFields();
  if (!password) throw new Refusal('stale', 'no longer asks for a password');
  noteSecret(password);
  insert(password, secret, expectedOrigin);
}

export async function fillCode(expectedOrigin: string, code: string): Promise<void> {
  const { username, password } = loginFields();
  const fields = (): HTMLInputElement[] => codeFields(!username && !password);
  const parts = fields().length > 1 ? [...code] : [code];
  if (fields().length !== parts.length)
    throw new Refusal('invalid', `does not ask for a code of ${code.length} digits`);
  for (const [at, part] of parts.entries()) {
    // The page may redraw its boxes after each digit, and unlock the next.
    const field = fields()[at];
    if (!field) throw new Refusal('stale', 'no longer asks for a code');
    noteSecret(field);
    insert(field, part, expectedOrigin);
    if (at < parts.length - 1)
      await new Promise((later: (value: void) => void): number => setTimeout(later, BOX_PAUSE_MS));
  }
}
