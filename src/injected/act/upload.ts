// File inputs. The files themselves come from the browser.

import { isDisabled } from '../aria/state';
import { isPainted, isTiny, plainBox } from '../dom/geometry';
import type { FileField } from '../generated/calls';
import { announce } from './picker';
import { meant } from './pointer';
import { Refusal } from './refusal';

interface Upload {
  input: HTMLInputElement;
  /** The first file's, as the page was told of them. It may empty the input at once. */
  name?: string;
  told: Promise<unknown>;
}

/** The browser lists a folder before it gives it to the page. */
const FOLDER_TAKES_MS = 3000;

let upload: Upload;

export const fileInputOf = (element: Element): HTMLInputElement | undefined =>
  meant(element, 'input[type=file]') as HTMLInputElement | undefined;

export function watchInput(input: HTMLInputElement): FileField {
  const { promise: told, resolve } = Promise.withResolvers();
  const current: Upload = (upload = { input, told });
  const hear = (): void => resolve((current.name ??= input.files?.[0]?.name));
  for (const type of ['input', 'cancel']) input.addEventListener(type, hear, { capture: true, once: true });
  return { multiple: input.multiple, takesFolder: input.webkitdirectory };
}

export function prepareUpload(element: Element): FileField | undefined {
  const input = fileInputOf(element);
  if (input && isDisabled(input)) throw new Refusal('disabled');
  return input && watchInput(input);
}

export function clearFiles(): void {
  if (upload.input.value === '') return;
  upload.input.value = '';
  announce(upload.input, 'input', 'change');
}

export async function filesArrived(): Promise<boolean> {
  const { input, told } = upload;
  if (input.webkitdirectory) await Promise.race([told, new Promise((done) => setTimeout(done, FOLDER_TAKES_MS))]);
  return upload.name !== undefined || input.value !== '';
}

/** Whether a person would see "No file chosen" and no trace of the file. A hidden input is emptied once it is read. */
export function filesVanished(): boolean {
  const { input, name = '' } = upload;
  return input.value === '' && isPainted(input) && !isTiny(plainBox(input)) && !document.body.innerText.includes(name);
}
