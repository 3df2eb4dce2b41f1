import { z } from 'zod';
import { UserError } from '../errors.ts';
import { rowsOf } from '../readers/table.ts';
import { parseTime } from '../formats/clock.ts';

/** One recording or utterance of a corpus. Paths are as the manifest has them. */
export interface Entry {
  readonly id: string;
  readonly audio?: string;
  readonly text?: string;
  readonly seconds?: number;
  readonly turns?: string;
  readonly source?: string;
  readonly subtitleLanguage?: string;
}

/** The names that Bengali-Loop, asr-ja-bench, NeMo, Common Voice and Hugging Face give to each field. */
const FIELDS = {
  id: ['id', 'uttid', 'utteranceid', 'key'],
  audio: ['audiofilepath', 'audio', 'file', 'filename', 'path'],
  text: ['text', 'transcript', 'transcription', 'sentence'],
  seconds: ['duration', 'seconds'],
  turns: ['rttmfilepath', 'turnsfilepath'],
  source: ['source', 'channel'],
  subtitleLanguage: ['subtitlelanguage'],
};

const keyOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

export const stemOf = (path: string): string => path.replace(/^.*[\\/]/, '').replace(/(?<=.)\.[^.]*$/, '');

/** A text in its place says what is wrong. */
function entryOf(record: Record<string, unknown>): Entry | string {
  const values = new Map(Object.entries(record).map(([name, value]) => [keyOf(name), value]));
  const field = (name: keyof typeof FIELDS): string | undefined => {
    const value = FIELDS[name]
      .map((key) => values.get(key))
      .find((each) => typeof each === 'string' || typeof each === 'number');
    return value?.toString();
  };
  const audio = field('audio') || undefined;
  const id = field('id')?.trim() || (audio && stemOf(audio));
  const length = field('seconds')?.trim() || '0';
  const lengthMs = parseTime(length);
  if (lengthMs === undefined) return `the duration ${length} is not a number of seconds`;
  const seconds = Number(length) || lengthMs / 1000 || undefined;
  return id
    ? {
        id,
        audio,
        text: field('text'),
        seconds,
        turns: field('turns'),
        source: field('source'),
        subtitleLanguage: field('subtitleLanguage'),
      }
    : 'it has neither an id nor an audio_filepath';
}

/** The records of a JSON Lines file, each with its line. */
export function jsonLines<T>(name: string, text: string, shape: z.ZodType<T>): { line: number; record: T }[] {
  return text.split(/\r\n?|\n/).flatMap((row, index) => {
    try {
      return row.trim() ? { line: index + 1, record: shape.parse(JSON.parse(row)) } : [];
    } catch (error) {
      const fault =
        error instanceof z.ZodError
          ? `its ${error.issues[0].path.join('.') || 'content'} is missing or of the wrong type`
          : 'this is not JSON';
      throw new UserError(`${name}: line ${index + 1}: ${fault}.`);
    }
  });
}

export const asJsonLines = (records: readonly object[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Undefined if the table has no heading for a text beside one for an id or a file, as a table of times has not. */
function tableRecords(
  text: string,
  isTabbed: boolean,
): { line: number; record: Record<string, unknown> }[] | undefined {
  const has = (cells: readonly string[], ...names: string[]): boolean =>
    cells.some((cell) => names.includes(keyOf(cell)));
  const isHeader = ({ cells }: { cells: readonly string[] }): boolean =>
    has(cells, ...FIELDS.text) && has(cells, ...FIELDS.id, ...FIELDS.audio);
  // Corpora that are parted by tabs do not quote, and their sentences may begin with a quotation mark.
  const read = (delimiter: string, preview?: number) =>
    rowsOf(text, delimiter, {
      preview,
      fastMode: delimiter === '\t' && !/^"|\t"(?:[^"\t\n]|"")*""/.test(text),
    });
  const delimiter = ['\t', ';', ',', '|'].find((each) => read(each, 20).some(isHeader));
  if (delimiter === undefined) {
    const all = isTabbed ? read('\t') : [];
    // What stands above the first tab is a title.
    const rows = all.slice(
      Math.max(
        all.findIndex(({ cells }) => cells.length > 1),
        0,
      ),
    );
    const arePairs = rows.length > 0 && rows.every(({ cells }) => !cells.slice(2).some(Boolean));
    return arePairs
      ? rows.map(({ line, cells: [id, said = ''] }) => ({ line, record: { id, text: said } }))
      : undefined;
  }
  const rows = read(delimiter);
  const at = rows.findIndex(isHeader);
  const { cells: names } = rows[at];
  if (has(names, 'start', 'starttime')) return undefined;
  const isTotal = ({ cells }: (typeof rows)[number], index: number): boolean =>
    at + index + 2 === rows.length && /^totals?:?$/i.test(cells[0]);
  return rows
    .slice(at + 1)
    .filter((row, index) => !isTotal(row, index))
    .map(({ line, cells }) => {
      if (cells.slice(names.length).some(Boolean))
        throw new UserError(
          `line ${line}: it has more than ${names.length} cells; put the text in quotation marks.`,
        );
      return { line, record: Object.fromEntries(names.map((name, index) => [name, cells.at(index) ?? ''])) };
    });
}

/** Reads JSON Lines, a table with headings, or lines of an id, a tab and a text. Undefined if the file is none of these. */
export function readManifest(name: string, text: string): Entry[] | undefined {
  const extension = name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  let records;
  try {
    records =
      extension === 'csv' || extension === 'tsv' ? tableRecords(text, extension === 'tsv') : undefined;
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
  }
  if (extension === 'jsonl' || extension === 'ndjson')
    records = jsonLines(name, text, z.record(z.string(), z.unknown()));
  const lines = new Map<string, number>();
  return records?.map(({ line, record }) => {
    const entry = entryOf(record);
    if (typeof entry === 'string') throw new UserError(`${name}: line ${line}: ${entry}.`);
    const earlier = lines.get(entry.id);
    if (earlier !== undefined)
      throw new UserError(`${name}: line ${line}: the id ${entry.id} is on line ${earlier} too.`);
    lines.set(entry.id, line);
    return entry;
  });
}
