import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';

/** A file's digest in hexadecimal: SHA-256, unless another hash has been begun. */
export async function checksumOf(path: string, hash: Hash = createHash('sha256')): Promise<string> {
  for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(bytes as Buffer);
  return hash.digest('hex');
}

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

const SAMPLES = 16;
const SAMPLE_BYTES = 1 << 16;

/** Tells one recording from another by its size and a megabyte from all over it, without reading a whole tape. */
export async function fingerprintOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const hash = createHash('sha256').update(String(size));
    for (let index = 0; index < SAMPLES; index++) {
      const position = Math.floor((Math.max(size - SAMPLE_BYTES, 0) * index) / (SAMPLES - 1));
      hash.update((await file.read({ buffer: Buffer.alloc(SAMPLE_BYTES), position })).buffer);
    }
    return hash.digest('hex').slice(0, 32);
  } finally {
    await file.close();
  }
}
