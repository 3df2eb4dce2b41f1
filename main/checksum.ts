import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** A file's digest in hexadecimal: SHA-256, unless another hash has been begun. */
export async function checksumOf(path: string, hash: Hash = createHash('sha256')): Promise<string> {
  for await (const bytes of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(bytes as Buffer);
  return hash.digest('hex');
}
