// The browser can be given files for an input, but not for `showOpenFilePicker`. So during `upload` an input stands in.

import type { Channel } from '../channel';
import { apply, listen, prototypeOf, type Passed } from './natives';
import { wrap } from './stand-ins';

const HANDLE = prototypeOf('FileSystemFileHandle')!;

function handleOf(file: File): object {
  const permission = async (asked?: Passed): Promise<string> => (asked?.mode === 'readwrite' ? 'denied' : 'granted');
  const handle = {
    kind: 'file',
    name: file.name,
    getFile: async (): Promise<File> => file,
    isSameEntry: async (other: unknown): Promise<boolean> => other === handle,
    queryPermission: permission,
    requestPermission: permission,
    createWritable: () => Promise.reject(new DOMException('The file was given for reading.', 'NotAllowedError')),
  };
  return Object.setPrototypeOf(handle, HANDLE);
}

export function standInForPicker(channel: Channel): void {
  wrap(window, 'showOpenFilePicker', (native: Passed, self: unknown, args: Passed[]): unknown => {
    if (!channel.send('picker')) return apply(native, self, args);
    const input = Object.assign(document.createElement('input'), { type: 'file', multiple: !!args[0]?.multiple });
    return new Promise((chosen: (handles: object[]) => void): void => {
      listen(input, 'change', (): void => chosen([...input.files!].map(handleOf)));
      input.click();
    });
  });
}
