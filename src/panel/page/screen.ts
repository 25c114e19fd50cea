// The live view: the newest picture, or why there is none.

import { byId } from './dom';

const picture = byId<HTMLCanvasElement>('picture');
let newest: Blob | undefined;
let drawing = false;
let hasPicture = false;
let vacancy: [title: string, reason: string] | undefined;

function show(): void {
  const [title, reason] = vacancy ?? ['Waiting for the page', 'It appears as soon as the browser has drawn it.'];
  const live = hasPicture && !vacancy;
  byId('screen').hidden = !live;
  byId('vacant').hidden = live;
  byId('vacant-title').textContent = title;
  byId('vacant-reason').textContent = reason;
}

export function showVacancy(why: typeof vacancy): void {
  vacancy = why;
  show();
}

/** Pictures that arrive while one is being decoded are skipped, except the last. */
export async function showPicture(jpeg: Blob): Promise<void> {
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
  if (hasPicture) return;
  hasPicture = true;
  show();
}
