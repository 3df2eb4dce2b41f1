import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { Plda } from '../../native-models/baselines/vbx.ts';
import { readNpy } from '../../native-models/checkpoint/npy.ts';
import { withArchive } from '../archive.ts';

const ARRAYS = { 'xvec_transform.npz': ['mean1', 'lda', 'mean2'], 'plda.npz': ['mu', 'tr', 'psi'] };

export async function readPlda(folder: string): Promise<Plda> {
  const arrays: Record<string, Float64Array> = {};
  for (const [file, names] of Object.entries(ARRAYS)) {
    const path = join(folder, file);
    await withArchive(path, async (archive) => {
      for (const name of names)
        arrays[name] = readNpy(`${path}: ${name}`, (await archive.get(`${name}.npy`)?.()) ?? Buffer.alloc(0));
    });
  }
  const { mean1, lda, mean2, mu, tr, psi } = arrays;
  const size = mu.length;
  if (
    lda.length !== mean1.length * size ||
    tr.length !== size ** 2 ||
    mean2.length !== size ||
    psi.length !== size
  )
    throw new UserError(`${folder}: the arrays of its PLDA do not fit each other.`);
  return { mean1, lda, mean2, mu, tr, psi };
}
