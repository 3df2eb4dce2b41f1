import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { readManifest, stemOf, type Entry } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import { readExtensionOf } from '../../core/formats/catalogue.ts';
import type { Note } from '../../core/formats/publication.ts';
import { groupBy } from '../../core/lists.ts';
import { decodeText, readTranscripts } from '../../core/readers/read.ts';
import { readStampedText } from '../../core/readers/table.ts';
import { saidIn, type Scored } from '../../core/scoring/said.ts';
import type { Turn } from '../../core/transcript.ts';
import { findFiles, isFolder } from '../media/find-media.ts';
import { readSmallFile } from '../read-small-file.ts';

export interface Item extends Scored {
  readonly id: string;
}

export type Wanted = 'text' | 'turns';

/** Where a folder has a recording in several formats, the first of these is taken. */
const PREFERRED: Record<Wanted, string[]> = {
  text: ['json', 'eaf', 'textgrid', 'stm', 'txt', 'vtt', 'srt', 'ctm', 'csv', 'tsv'],
  turns: ['rttm', 'csv', 'json', 'eaf', 'textgrid', 'stm', 'vtt', 'srt', 'tsv'],
};

export const readText = (path: string): string => decodeText(path, readSmallFile(path));

/** A manifest, or the one in a folder, with its paths made whole. Undefined if the file is of another kind. */
export function entriesIn(given: string): Entry[] | undefined {
  const path = isFolder(given)
    ? ['manifest.jsonl', 'manifest.tsv'].map((name) => join(given, name)).find(existsSync)
    : given;
  const whole = (own: string | undefined) => own && resolve(dirname(path ?? ''), own);
  return path === undefined || !/\.(?:jsonl|ndjson|csv|tsv)$/i.test(path)
    ? undefined
    : readManifest(path, readText(path))?.map((entry) => ({
        ...entry,
        audio: whole(entry.audio),
        turns: whole(entry.turns),
      }));
}

export function requireEntries(path: string): Entry[] {
  const entries = entriesIn(path);
  if (!entries?.length)
    throw new UserError(
      `${path}: this is not a manifest with lines such as {"id", "audio_filepath", "text"}.`,
    );
  return entries;
}

export function audioOf({ id, audio }: Entry): string {
  if (audio === undefined) throw new UserError(`${id}: the manifest gives no audio_filepath for it.`);
  return audio;
}

/** A manifest, a folder with one, or a folder with one for each subset. */
export function subsetsIn(path: string): { name: string; entries: Entry[] }[] {
  const isOne = !isFolder(path) || entriesIn(path) !== undefined;
  const files = isOne
    ? []
    : readdirSync(path)
        .filter((name) => /^[^.].*\.jsonl$/i.test(name))
        .sort();
  return (files.length > 0 ? files.map((name) => join(path, name)) : [path]).map((file) => ({
    name: isFolder(file)
      ? basename(resolve(file))
      : stemOf(file) === 'manifest'
        ? basename(dirname(resolve(file)))
        : stemOf(file),
    entries: requireEntries(file),
  }));
}

/** The file that the manifest names, else one beside the audio. */
export function turnFileOf({ audio, turns }: Entry): string | undefined {
  const beside = ['.rttm', '.turns.csv', '.csv'].map(
    (suffix) => audio && join(dirname(audio), stemOf(audio) + suffix),
  );
  return turns ?? beside.find((each) => each && existsSync(each));
}

export function turnsOf(entry: Entry, note: Note): readonly Turn[] | undefined {
  const path = turnFileOf(entry);
  return path === undefined ? undefined : itemsInFile(path, 'turns', note).at(0)?.turns;
}

function itemsInFile(path: string, wanted: Wanted, note: Note): Item[] {
  const entries = entriesIn(path);
  if (entries) {
    return entries.map((entry) => {
      const turns = wanted === 'turns' ? turnsOf(entry, note) : [];
      if (wanted === 'text' ? entry.text === undefined : !turns)
        throw new UserError(
          `${path}: ${entry.id} has no ${wanted === 'text' ? 'text' : 'RTTM or CSV beside its audio'}.`,
        );
      return { id: entry.id, said: [{ speaker: undefined, text: entry.text ?? '' }], turns: turns ?? [] };
    });
  }
  const id = stemOf(path).replace(/\.(?:turns|labels)$/, '');
  const plain = readExtensionOf(path) === 'txt' && wanted === 'text' ? readText(path) : undefined;
  if (plain !== undefined && !readStampedText(plain, () => undefined))
    return [{ id, said: [{ speaker: undefined, text: plain }], turns: [] }];
  const { imported, problems } = readTranscripts(path, readSmallFile(path));
  problems.forEach(note);
  return imported.map(({ recording, transcript }) => {
    const [hasText, hasTurns] = [transcript.paragraphs.length > 0, transcript.turns.length > 0];
    if (wanted === 'text' ? hasTurns && !hasText : hasText && !hasTurns)
      throw new UserError(`${path}: it has no ${wanted === 'text' ? 'text' : 'speakers'}.`);
    return {
      id: imported.length > 1 ? (recording ?? id) : id,
      recording,
      said: saidIn(transcript),
      turns: transcript.turns,
    };
  });
}

/** The recordings of a file, a manifest or a folder. In a folder, each is known by its file's stem. */
export async function itemsIn(
  path: string,
  wanted: Wanted,
  note: Note,
): Promise<(Item & { recording?: string })[]> {
  if (!isFolder(path)) return itemsInFile(path, wanted, note);
  const rank = (file: string): number => PREFERRED[wanted].indexOf(readExtensionOf(file) ?? '');
  const isOwn = (name: string): boolean =>
    rank(name) >= 0 &&
    !/^(?:manifest|report|benchmark|readme|licen[cs]e)\.|\.(?:provenance|info)\.json$|\.(?:nvivo|maxqda|ohms)\.txt$/i.test(
      name,
    ) &&
    (wanted === 'turns' || !name.endsWith('.turns.csv'));
  const files = (await findFiles(path, isOwn)).sort((a, b) => rank(a) - rank(b));
  if (files.length === 0 && entriesIn(path)) return itemsInFile(path, wanted, note);
  const items = [
    ...groupBy(files, (file) => stemOf(file).replace(/\.(?:turns|labels)$/, '')).values(),
  ].flatMap((namesakes) => {
    const best = namesakes.filter((file) => basename(file) === basename(namesakes[0]));
    // Files of one name in several subfolders are told apart by those.
    const prefixOf = (file: string): string =>
      best.length > 1 ? relative(path, dirname(file)).replaceAll(sep, '/') + '/' : '';
    return best.flatMap((file) =>
      itemsInFile(file, wanted, note).map((item) => ({ ...item, id: prefixOf(file) + item.id })),
    );
  });
  if (items.length === 0) throw new UserError(`${path}: there are no files with ${wanted} here.`);
  return items.sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
}

const LISTED = 5;
export const someOf = (names: readonly string[]): string =>
  names.slice(0, LISTED).join(', ') + (names.length > LISTED ? ` and ${names.length - LISTED} more` : '');

/** A reference without a hypothesis is all missed. Two single files are a pair whatever their names. */
export async function pairItems(referencePath: string, hypothesisPath: string, wanted: Wanted, note: Note) {
  const [references, hypotheses] = [
    await itemsIn(referencePath, wanted, note),
    await itemsIn(hypothesisPath, wanted, note),
  ];
  const keyOf = (id: string): string => id.normalize('NFC').replace(/\s+/g, '_');
  const byName = new Map(
    hypotheses.flatMap((item) =>
      item.recording === undefined ? [] : [[keyOf(item.recording), item] as const],
    ),
  );
  const byId = new Map(hypotheses.map((item) => [keyOf(item.id), item]));
  const isOnePair = references.length === 1 && hypotheses.length === 1;
  const pairs = references.map((reference) => ({
    reference,
    hypothesis: isOnePair
      ? hypotheses[0]
      : (byId.get(keyOf(reference.id)) ??
        byName.get(keyOf(reference.recording ?? reference.id)) ??
        byId.get(keyOf(reference.recording ?? ''))),
  }));
  const used = new Set(pairs.map(({ hypothesis }) => hypothesis));
  const missing = pairs.filter(({ hypothesis }) => !hypothesis).map(({ reference }) => reference.id);
  const extra = hypotheses.filter((item) => !used.has(item)).map(({ id }) => id);
  if (missing.length === references.length)
    throw new UserError(`The two sides have no name in common: ${someOf(missing)} against ${someOf(extra)}.`);
  if (missing.length > 0) note(`No hypothesis, so counted as all missed: ${someOf(missing)}.`);
  if (extra.length > 0) note(`No reference, so not scored: ${someOf(extra)}.`);
  return { pairs, missing, extra };
}
