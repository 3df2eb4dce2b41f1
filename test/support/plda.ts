import { zipSync } from 'fflate';
import { range } from '../../core/numbers.ts';
import { fileWith, newFolder } from './paths.ts';

/** A PLDA that only scales its prints. */
export function plainPlda(size) {
  const diagonal = (value) => Float64Array.from(range(size * size), (at) => (at % (size + 1) ? 0 : value));
  const zeros = new Float64Array(size);
  return {
    mean1: zeros,
    mean2: zeros,
    mu: zeros,
    lda: diagonal(1),
    tr: diagonal(2),
    psi: zeros.map(() => 4),
  };
}

function npy(values) {
  const header =
    `{'descr': '<f8', 'fortran_order': False, 'shape': (${values.length},), }`.padEnd(117) + '\n';
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1'),
    Buffer.from(values.buffer),
  ]);
}

export function pldaFolder(size) {
  const folder = newFolder();
  const archive = zipSync(
    Object.fromEntries(Object.entries(plainPlda(size)).map(([name, values]) => [`${name}.npy`, npy(values)])),
  );
  for (const name of ['plda.npz', 'xvec_transform.npz']) fileWith(name, archive, folder);
  return folder;
}
