// From the words after `emulate`, in any order, to its options.

import type { EmulateOptions } from '../../../index.js';

type Reading = (parts: string[], earlier: EmulateOptions) => EmulateOptions;

const TRAITS: [RegExp, Reading][] = [
  [/^(light|dark)$/i, ([word]) => ({ colorScheme: word.toLowerCase() as 'light' | 'dark' })],
  [/^(?:(off)|on)line$/i, ([, off]) => ({ offline: !!off })],
  [/^reduced-motion$/i, () => ({ reducedMotion: true })],
  [/^(\d+)[x×](\d+)$/i, ([, width, height]) => ({ viewport: { width: +width, height: +height } })],
  [/^(-?\d+\.?\d*),(-?\d+\.?\d*)$/, ([, north, east]) => ({ geolocation: { latitude: +north, longitude: +east } })],
  [
    /^(notifications|clipboard-(read|write))$/,
    ([word], { permissions = [] }) => ({ permissions: [...permissions, word] }),
  ],
  [/^UTC$|^[a-z]+\/\S+$/i, ([timezone]) => ({ timezone })],
  [/^[a-z]{2,3}(-[a-z\d]{2,4})+$/i, ([locale]) => ({ locale })],
];

/** The words that are nothing else name the device, so `iPhone SE` needs no quotes. */
export function emulationOf(words: string[]): EmulateOptions {
  const options: EmulateOptions = {};
  for (const word of words.flatMap((each: string): string[] => each.trim().split(/\s+/))) {
    const [pattern, read] = TRAITS.find(([each]: [RegExp, Reading]): boolean => each.test(word)) ?? [];
    if (pattern && read) Object.assign(options, read(pattern.exec(word)!, options));
    else options.device = options.device ? `${options.device} ${word}` : word;
  }
  return options;
}
