import type { Span } from '../spans.ts';
import { clockTime } from './clock.ts';

/** Leaves room for a suffix within the 255 bytes that most file systems allow. */
const LONGEST_BYTES = 200;

/** A name that Windows, macOS and Linux all take, and that leads out of no folder. */
export function safeFileName(name: string): string {
  const plain = name
    .replace(/[<>:"/\\|?*\p{Cc}]|^\.|^$/gu, '_')
    .replace(/^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i, '_');
  return plain.slice(0, new TextEncoder().encodeInto(plain, new Uint8Array(LONGEST_BYTES)).read);
}

/** Many file systems ignore case and Unicode form. */
export const foldedName = (name: string): string => name.normalize('NFC').toLowerCase();

export const clipName = (name: string, { startMs, endMs }: Span): string =>
  `${name} ${[startMs, endMs].map((timeMs) => clockTime(timeMs).replaceAll(':', '.')).join('-')}`;
