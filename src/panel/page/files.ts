// Files that the person gives to the page, and links to those that the browser has saved.

import { byId, make, notify } from './dom';
import { send, type Point, type SavedFile } from './socket';

const LARGEST_MIB = 256;

async function upload(file: File): Promise<number> {
  if (file.size > LARGEST_MIB * 2 ** 20) throw new Error(`${file.name} is larger than ${LARGEST_MIB} MiB`);
  const response = await fetch(`given/${encodeURIComponent(file.name)}`, { method: 'POST', body: file });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Drops them `at` a point, or else answers the page's chooser. */
export async function giveFiles(files: File[], at?: Point): Promise<void> {
  try {
    const numbers: number[] = [];
    for (const file of files) numbers.push(await upload(file));
    send({ files: { numbers, at } });
  } catch (failure) {
    notify(`No file was sent: ${(failure as Error).message}.`);
  }
}

export function showSaved(files: SavedFile[]): void {
  for (const { number, name } of files)
    byId('saved').prepend(Object.assign(make('a', '', name), { href: `saved/${number}`, download: name }));
}
