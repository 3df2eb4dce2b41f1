import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { randomFrom } from '../../core/numbers.ts';
import { fileWith, newFolder } from '../support/paths.ts';
import { costOf, jsonOf } from './measure.ts';

export const LONG = ['interview', 'panel', 'drama', 'lecture'];

export const audioOf = (data, name) =>
  join(
    data,
    'speech',
    readdirSync(join(data, 'speech')).find((file) => [`${name}.flac`, `${name}.opus`].includes(file)),
  );
export const textOf = (data, name) => readFileSync(join(data, `speech/${name}.txt`), 'utf8');

/** A folder of manifests, so that each recording is reported by itself. */
export function manifestsOf(data, names) {
  const folder = newFolder();
  for (const id of names)
    fileWith(
      `${id}.jsonl`,
      asJsonLines([{ id, audio_filepath: audioOf(data, id), text: textOf(data, id) }]),
      folder,
    );
  return folder;
}

/** Prints the report of `tapescript bench`, and what the whole command cost. */
export async function bench(title, manifests, ...options) {
  const out = newFolder();
  console.log(`\n${title}`, await costOf(['bench', manifests, '--out', out, ...options]));
  console.log(/^(?:\|.*\n)+/m.exec(readFileSync(join(out, 'report.md'), 'utf8'))[0]);
}

/** The share of words that `align` puts inside their own turn, with a share of the text removed or altered. */
export async function alignedShare(data, name, spoiltShare, options) {
  const random = randomFrom(1);
  const said = readFileSync(join(data, `speech/${name}.turns.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap((turn) => turn.text.split(' ').map((word) => ({ ...turn, word })));
  const written = said.flatMap((each) =>
    random() >= spoiltShare
      ? each
      : random() < 0.5
        ? []
        : { ...each, word: said[Math.floor(random() * said.length)].word },
  );
  const script = fileWith('script.txt', written.map(({ word }) => word).join(' '));
  const { word_segments: words } = await jsonOf(
    'align',
    audioOf(data, name),
    script,
    '--no-diarize',
    '--format',
    'json',
    ...options,
  );
  const inside = written.filter(
    ({ start, end }, index) => words[index].start >= start - 0.25 && words[index].end <= end + 0.25,
  );
  return +((100 * inside.length) / written.length).toFixed(1);
}
