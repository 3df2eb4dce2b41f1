import { parseTime } from '../formats/clock.ts';
import { groupBy, last, splitRuns } from '../lists.ts';
import { extent, type Span } from '../spans.ts';
import { endsSentence, separatorBetween } from '../text/words.ts';
import { faultOfTimes, type Complain, type Contents, type Passage, type TimedWord } from './passages.ts';

/** Reads each row of fields that white space parts. `read` gives a text where it finds a fault. */
export function readRows<T extends object>(
  text: string,
  complain: Complain,
  read: (fields: string[]) => T | string | undefined,
): T[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const row = /^\s*(?:;;|#|$)/.test(line) ? undefined : read(line.trim().split(/\s+/));
    if (typeof row === 'string') complain(index + 1, `${row}, so this row is left out`);
    return typeof row === 'object' ? row : [];
  });
}

/** The sum is rounded, and not its parts, so that a turn does not run into the next. */
function spanFrom(start: string, length: string): Span | string {
  const [startMs, lengthMs] = [parseTime(start), parseTime(length)];
  if (startMs === undefined || lengthMs === undefined)
    return faultOfTimes(start, length, startMs, lengthMs) ?? '';
  const exactMs = Math.round(1000 * (Number(start) + Number(length)));
  return { startMs, endMs: Number.isNaN(exactMs) ? startMs + lengthMs : exactMs };
}

const OTHER_RTTM_TYPES =
  /^(?:SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)$/i;
const isAbsent = (field: string): boolean => /^<NA>$/i.test(field);

export function readRttm(text: string, complain: Complain): Contents {
  const passages = readRows(text, complain, (fields): Passage | string | undefined => {
    if (OTHER_RTTM_TYPES.test(fields[0])) return undefined;
    if (fields[0].toUpperCase() !== 'SPEAKER' || fields.length < 8)
      return 'it is not of the form SPEAKER file 1 start length <NA> <NA> name';
    // Hand-made files have spaces in names, so the fields are found from the two that are absent.
    const absent = fields.findIndex(
      (field, index) => index >= 5 && isAbsent(field) && isAbsent(fields[index + 1] ?? ''),
    );
    const at = absent < 0 || absent === fields.length - 2 ? 5 : absent;
    const rest = fields.slice(at + 2);
    const speaker = rest.slice(0, rest.length > 3 ? -2 : 1).join(' ');
    const span = spanFrom(fields[at - 2], fields[at - 1]);
    if (typeof span === 'string') return span;
    if (isAbsent(speaker)) return 'it has no speaker';
    return span.endMs > span.startMs
      ? { ...span, speaker, text: '', recording: fields.slice(1, at - 3).join(' ') }
      : 'it has no length';
  });
  return { passages };
}

export function readStm(text: string, complain: Complain): Contents {
  const passages = readRows(
    text,
    complain,
    ([recording, , speaker, start = '', end = '', ...words]): Passage | string | undefined => {
      const [startMs, endMs] = [parseTime(start), parseTime(end)];
      const said = words.slice(/^<.*>$/.test(words.at(0) ?? '') ? 1 : 0).join(' ');
      if (
        /^(?:inter_segment_gap|excluded_region)$/i.test(speaker) ||
        /^ignore_time_segment_in_scoring$/i.test(said)
      )
        return undefined;
      const named = speaker === 'unknown' ? undefined : speaker;
      return (
        faultOfTimes(start, end, startMs, endMs) ?? {
          startMs: startMs ?? 0,
          endMs: endMs ?? 0,
          speaker: named,
          text: said,
          recording,
        }
      );
    },
  );
  return { passages };
}

const UTTERANCE_PAUSE_MS = 700;
const LONGEST_UTTERANCE_MS = 30_000;

/** Makes passages of words that come without any. */
export function passagesOfWords(words: readonly TimedWord[]): Passage[] {
  const runs = splitRuns(
    words.toSorted((a, b) => a.startMs - b.startMs),
    (word, run) =>
      endsSentence(last(run).text) ||
      word.startMs - last(run).endMs >= UTTERANCE_PAUSE_MS ||
      word.endMs - run[0].startMs > LONGEST_UTTERANCE_MS,
  );
  return runs.map((run) => ({
    ...extent(run),
    words: run,
    text: run
      .map(({ text }, index) => (index > 0 ? separatorBetween(run[index - 1].text, text) : '') + text)
      .join(''),
  }));
}

export function readCtm(text: string, complain: Complain): Contents {
  const words = readRows(text, complain, (fields) => {
    if (fields.length < 5) return 'it is not of the form file 1 start length word';
    const [recording, channel, start, length, word, confidence = ''] = fields;
    const span = spanFrom(start, length);
    const probability = Number.parseFloat(confidence.replace(',', '.'));
    return typeof span === 'string'
      ? span
      : {
          ...span,
          text: word,
          recording,
          channel,
          probability: probability >= 0 && probability <= 1 ? probability : undefined,
        };
  });
  const passages = [...groupBy(words, ({ recording }) => recording)].flatMap(([recording, own]) => {
    const sides = [...groupBy(own, ({ channel }) => channel)];
    return sides.flatMap(([channel, side]) =>
      passagesOfWords(side).map((passage) => ({
        ...passage,
        recording,
        speaker: sides.length > 1 ? channel : undefined,
      })),
    );
  });
  return { passages, areFragments: true };
}
