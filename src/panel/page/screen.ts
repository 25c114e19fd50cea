// The live view: the newest picture, or why there is none.

import { byId } from './dom';
import type { Point } from './socket';

const picture = byId<HTMLCanvasElement>('picture');
let newest: Blob | undefined;
let viewport: Point | undefined;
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

export function setViewport(size: Point): void {
  viewport = size;
}

/** The point of the page that is shown under a pointer or a finger. */
export function inPage({ clientX, clientY }: MouseEvent | Touch): Point {
  const box = picture.getBoundingClientRect();
  const size = viewport ?? { x: picture.width, y: picture.height };
  return {
    x: ((clientX - box.left) / (box.width || 1)) * size.x,
    y: ((clientY - box.top) / (box.height || 1)) * size.y,
  };
}

export function clearPicture(): void {
  picture.getContext('2d')!.clearRect(0, 0, picture.width, picture.height);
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
