// The live view: the newest frame, or why there is none.

import { byId } from './dom';

const picture = byId<HTMLCanvasElement>('picture');
let newest: Blob | undefined;
let drawing = false;
let hasFrame = false;
let vacancy: [title: string, reason: string] | undefined;

function show(): void {
  const [title, reason] = vacancy ?? ['Waiting for the page', 'It appears as soon as the browser has drawn it.'];
  const live = hasFrame && !vacancy;
  byId('screen').hidden = !live;
  byId('vacant').hidden = live;
  byId('vacant-title').textContent = title;
  byId('vacant-reason').textContent = reason;
}

export function showVacancy(why: typeof vacancy): void {
  vacancy = why;
  show();
}

/** Frames that arrive while one is being decoded are skipped, except the last. */
export async function showFrame(jpeg: Blob): Promise<void> {
  newest = jpeg;
  if (drawing) return;
  drawing = true;
  try {
    for (let drawn: Blob | undefined; drawn !== newest;) {
      const bitmap = await createImageBitmap((drawn = newest));
      Object.assign(picture, { width: bitmap.width, height: bitmap.height });
      picture.getContext('2d')!.drawImage(bitmap, 0, 0);
      byId('stage').style.setProperty('--shape', String(bitmap.width / bitmap.height));
      bitmap.close();
    }
  } finally {
    drawing = false;
  }
  if (hasFrame) return;
  hasFrame = true;
  show();
}
