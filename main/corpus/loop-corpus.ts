import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { AUTOMATIC, type AudioChoice } from '../../core/channels/tracks.ts';
import { inOneLine, withNumbersSpelt } from '../../core/corpus/cleaning.ts';
import { asJsonLines, jsonLines } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import type { Span } from '../../core/spans.ts';
import { prepareFolder } from '../export/bulk.ts';
import { writeCorpusWav } from '../media/excerpts.ts';
import { makeWhole, writeWhole } from '../write-whole.ts';
import { readText } from './items.ts';

const PARTS = { audio: 'wav', transcripts: 'txt', timed: 'json', turns: 'csv' };
type Part = keyof typeof PARTS;

const row = z.looseObject({ id: z.string() });
type Row = z.infer<typeof row>;

export const pathIn = (part: Part, id: string): string => `${part}/${id}.${PARTS[part]}`;

/** A corpus in Bengali-Loop's layout. Rows and fields that its manifest already has are kept. */
export class LoopCorpus {
  readonly rows = new Map<string, Row>();
  private readonly manifest: string;

  constructor(
    private readonly folder: string,
    private readonly spellsNumbers: boolean,
  ) {
    prepareFolder(folder);
    this.manifest = join(folder, 'manifest.jsonl');
    if (existsSync(this.manifest))
      for (const { record } of jsonLines(this.manifest, readText(this.manifest), row))
        this.rows.set(record.id, record);
  }

  write(part: Part, id: string, content: string): string {
    writeWhole(this.place(part, id), content);
    return pathIn(part, id);
  }

  /** Gives the text for the manifest. */
  writeTranscript(id: string, paragraphs: readonly string[]): string {
    const lines = this.spellsNumbers ? paragraphs.map(withNumbersSpelt) : paragraphs;
    this.write('transcripts', id, lines.map((line) => `${line}\n`).join(''));
    return inOneLine(lines);
  }

  /** Undefined if `source` is the corpus's own file, which is never written to. */
  async writeAudio(
    id: string,
    source: string,
    silenced: readonly Span[] = [],
    choice: AudioChoice = AUTOMATIC,
  ) {
    const target = this.place('audio', id);
    if (resolve(target) !== resolve(source))
      return makeWhole(target, (draft) => writeCorpusWav(source, draft, silenced, choice));
    if (silenced.length > 0)
      throw new UserError(`${source} has passages off the record, so it must be exported to another folder.`);
    return undefined;
  }

  /** Fields that are undefined are left as they were. */
  add(id: string, seconds: number, fields: Record<string, unknown>): void {
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    this.rows.set(id, {
      id,
      ...this.rows.get(id),
      audio_filepath: pathIn('audio', id),
      duration: seconds,
      ...given,
    });
    writeWhole(this.manifest, asJsonLines([...this.rows.values()]));
  }

  private place(part: Part, id: string): string {
    const path = join(this.folder, pathIn(part, id));
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }
}
