// File inputs. The files themselves come from the browser.

import { isDisabled } from '../aria/state';
import { meant } from './pointer';
import { Refusal } from './refusal';

export const fileInputOf = (element: Element): HTMLInputElement | undefined =>
  meant(element, 'input[type=file]') as HTMLInputElement | undefined;

export function prepareUpload(element: Element, files: number): boolean {
  const input = fileInputOf(element);
  if (input && isDisabled(input)) throw new Refusal('disabled');
  if (input && files > 1 && !input.multiple) throw new Refusal('invalid', 'takes one file');
  return !!input;
}
