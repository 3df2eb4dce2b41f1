import Papa from 'papaparse';
import { clockTime, inSeconds } from '../formats/clock.ts';
import { blocksOf, labelOf, stampOf, type Publication } from '../formats/publication.ts';
import { byStart, lengthMs } from '../spans.ts';
import { speakerName, textOf } from '../transcript.ts';
import { firstSpeakerKeepsOverlap } from '../turns.ts';
import { inTenths } from './documents.ts';
import { utterancesOf } from './utterances.ts';

/** A spreadsheet would run such a cell. An apostrophe before it keeps it text. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;

/** Excel needs the byte-order mark to read Bengali and Japanese. Without text, the table is of the turns. */
export function writeCsv(publication: Publication): string {
  const { paragraphs, turns } = publication.transcript;
  if (paragraphs.length === 0 && turns.length > 0) return writeBengaliLoop(publication);
  const rows = utterancesOf(publication).map(({ startMs, endMs, speaker, text }) => [
    stampOf(publication, startMs, '.'),
    stampOf(publication, endMs, '.'),
    speaker ?? '',
    text,
  ]);
  return `\ufeff${Papa.unparse([['start', 'end', 'speaker', 'text'], ...rows], { escapeFormulae: FORMULA })}\r\n`;
}

/** The paper's rules: whole seconds, speakers numbered as they first appear, and an overlap to whoever began first. */
export function writeBengaliLoop({ transcript }: Publication): string {
  const rounded = (timeMs: number): number => 1000 * Math.round(timeMs / 1000);
  const turns = firstSpeakerKeepsOverlap(transcript.turns)
    .map((turn) => ({ ...turn, startMs: rounded(turn.startMs), endMs: rounded(turn.endMs) }))
    .filter((turn) => lengthMs(turn) > 0);
  const order = [...new Set(turns.map(({ speakerId }) => speakerId))];
  const rows = turns.map(
    ({ startMs, endMs, speakerId }) =>
      `${clockTime(startMs)},${clockTime(endMs)},${order.indexOf(speakerId) + 1}\n`,
  );
  return `start_time,end_time,speaker_id\n${rows.join('')}`;
}

/** Timespan, speaker and content. NVivo has tenths of a second, and wants each span after the one before. */
export function writeNvivo(publication: Publication): string {
  const cell = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);
  const blocks = blocksOf(publication);
  let freeMs = 0;
  const rows = blocks.map(({ words, speaker, text }, index) => {
    const startMs = Math.max(100 * Math.floor(words[0].startMs / 100), freeMs);
    const endMs = Math.min(
      words[words.length - 1].endMs + 99,
      blocks.at(index + 1)?.words[0].startMs ?? Infinity,
    );
    freeMs = Math.max(100 * Math.floor(endMs / 100), startMs + 100);
    return `${inTenths(startMs)}-${inTenths(freeMs)}\t${cell(speaker ?? '')}\t${cell(text)}\n`;
  });
  return rows.join('');
}

export const writeAudacity = (publication: Publication): string =>
  utterancesOf(publication)
    .sort(byStart)
    .map(
      ({ startMs, endMs, speaker, text }) =>
        `${inSeconds(startMs)}\t${inSeconds(endMs)}\t${text ? labelOf(speaker) + text : (speaker ?? '')}\n`,
    )
    .join('');

/** Spaces part the fields of NIST's formats, so no field may hold one. */
const field = (text: string): string => text.replace(/\s+/g, '_');

export function writeRttm({ transcript, name }: Publication): string {
  const rows = transcript.turns.map((turn) => {
    const speaker = field(speakerName(transcript, turn.speakerId) ?? '<NA>');
    return `SPEAKER ${field(name)} 1 ${inSeconds(turn.startMs)} ${inSeconds(lengthMs(turn))} <NA> <NA> ${speaker} <NA> <NA>\n`;
  });
  return rows.join('');
}

export const writeCtm = ({ transcript, name }: Publication): string =>
  transcript.paragraphs
    .flatMap((paragraph) => paragraph.words.map((word) => ({ ...word, text: textOf(paragraph, [word]) })))
    .sort((a, b) => a.startMs - b.startMs)
    .map(
      (word) =>
        `${field(name)} 1 ${inSeconds(word.startMs)} ${inSeconds(lengthMs(word))} ${word.text.replace(/\s/g, '')} ${word.probability.toFixed(3)}\n`,
    )
    .join('');

/** The label field is always written, or a text that began with `<` would be taken for it. */
export const writeStm = (publication: Publication): string =>
  utterancesOf(publication)
    .filter(({ text }) => text)
    .sort(byStart)
    .map(
      ({ startMs, endMs, speaker, text }) =>
        `${field(publication.name)} 1 ${field(speaker ?? 'unknown')} ${inSeconds(startMs)} ${inSeconds(endMs)} <o> ${text}\n`,
    )
    .join('');
