import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UserError } from '../errors.ts';
import type { Cue, Origin } from '../formats/publication.ts';
import { groupBy, splitRuns } from '../lists.ts';
import { flowTogether, isSameVoice, joinedText } from '../paragraphs.ts';
import type { Transcript } from '../transcript.ts';
import { readEaf } from './eaf.ts';
import { readJson } from './json.ts';
import { readCtm, readRttm, readStm } from './nist.ts';
import { transcriptFrom, type Complain, type Contents } from './passages.ts';
import { readSubtitles } from './subtitles.ts';
import { readStampedText, readTable } from './table.ts';
import { readTextGrid } from './textgrid.ts';
import { READ_EXTENSIONS, readExtensionOf } from '../formats/catalogue.ts';
import { LANGUAGE_CODES } from '../text/languages.ts';

type Reader = (text: string, complain: Complain, tiers: readonly string[]) => Contents | undefined;

const READERS: Record<(typeof READ_EXTENSIONS)[number], Reader> = {
  json: readJson,
  eaf: readEaf,
  textgrid: readTextGrid,
  vtt: (text, complain) => readSubtitles(text, complain, true),
  srt: (text, complain) => readSubtitles(text, complain, false),
  stm: readStm,
  ctm: readCtm,
  rttm: readRttm,
  csv: readTable,
  tsv: readTable,
  txt: readStampedText,
};

export interface Imported {
  /** Which recording it is of, if the file says. */
  readonly recording: string | undefined;
  /** With a paragraph for each of the file's own units. */
  readonly transcript: Transcript;
  /** With paragraphs that read well. */
  readonly prose: Transcript;
  readonly cues: readonly Cue[] | undefined;
  readonly origin: Origin | undefined;
}

export function decodeText(name: string, bytes: Uint8Array): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Told below.
  }
  throw new UserError(
    `${name}: it is not text in UTF-8, or in UTF-16 with a byte-order mark. Save it again as UTF-8.`,
  );
}

/** One transcript for each recording in a file, and what had to be left out. A file with nothing good in it is an error. */
export function readTranscripts(
  name: string,
  bytes: Uint8Array,
  { tiers = [], language }: { tiers?: readonly string[]; language?: string } = {},
): { imported: Imported[]; problems: string[] } {
  const extension = readExtensionOf(name);
  if (!extension) throw new UserError(`${name}: only ${READ_EXTENSIONS.join(', ')} files can be read.`);
  const text = decodeText(name, bytes);
  const problems: string[] = [];
  let contents;
  try {
    contents = READERS[extension](
      text,
      (line, fault) => problems.push(`${name}: ${line === undefined ? '' : `line ${line}: `}${fault}.`),
      tiers,
    );
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${name}: ${error.message}.`) : error;
  }
  if (!contents)
    throw new UserError(`${name}: line 1: the text has no times, such as [00:01:02] before each paragraph.`);
  if (contents.passages.length + (contents.turns?.length ?? 0) === 0 && problems.length > 0)
    throw new UserError(
      `${problems[0].replace(/, (?:so|and) [^,]* left out\.$/, '.')} Nothing in the file could be read.`,
    );
  const byRecording = [...groupBy(contents.passages, ({ recording }) => recording)];
  const imported = (byRecording.length > 0 ? byRecording : [[undefined, []] as const]).map(
    ([recording, passages]): Imported => {
      const { transcript, numbers } = transcriptFrom({
        ...contents,
        passages,
        language: language && LANGUAGE_CODES.includes(language) ? language : contents.language,
      });
      const { paragraphs } = transcript;
      const numbered = () =>
        splitRuns(
          paragraphs.keys(),
          (index, [first]) =>
            numbers[index] !== numbers[first] || !isSameVoice(paragraphs[index], paragraphs[first]),
        ).map((run) => ({ ...paragraphs[run[0]], ...joinedText(run.map((index) => paragraphs[index])) }));
      const joined = !numbers.includes(undefined)
        ? numbered()
        : contents.areFragments
          ? flowTogether(paragraphs)
          : paragraphs;
      const prose = { ...transcript, paragraphs: joined };
      // Where words have times of their own, nothing is lost by joining.
      const areTimed =
        paragraphs.some(({ words }) => words.some(({ estimated }) => !estimated)) &&
        !numbers.includes(undefined);
      return {
        recording,
        transcript: areTimed ? prose : transcript,
        prose,
        cues: contents.cues,
        origin: contents.origin,
      };
    },
  );
  return { imported, problems };
}
