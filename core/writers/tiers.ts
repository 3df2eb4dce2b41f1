import { escapeAttribute, escapeMarkup, type Publication } from '../formats/publication.ts';
import { inSeconds } from '../formats/clock.ts';
import { byStart, subtract } from '../spans.ts';
import { tiersOf, WORD_TIER, type Interval } from './utterances.ts';

/** Praat's long form. Every tier runs from the start to the end, with empty intervals in its gaps. */
export function writeTextGrid(publication: Publication): string {
  const tiers = tiersOf(publication).flatMap(({ name, utterances }) => {
    const words = utterances.flatMap((utterance) => utterance.words);
    // An empty label would be a gap.
    const labelled = utterances.map((utterance) => ({ ...utterance, text: utterance.text || name }));
    return [
      { name, intervals: labelled },
      ...(words.length > 0 ? [{ name: name + WORD_TIER, intervals: words }] : []),
    ];
  });
  const endMs = Math.max(
    publication.transcript.durationMs,
    1,
    ...tiers.map(({ intervals }) => intervals.at(-1)?.endMs ?? 0),
  );
  const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  const bounds = (indent: string, fromMs: number, toMs: number): string =>
    `${indent}xmin = ${inSeconds(fromMs)}\n${indent}xmax = ${inSeconds(toMs)}\n`;
  // Praat opens no file without a tier.
  const items = (tiers.length > 0 ? tiers : [{ name: 'transcript', intervals: [] }]).map(
    ({ name, intervals }, tier) => {
      const filled = [...intervals, ...subtract([{ startMs: 0, endMs, text: '' }], intervals)].sort(byStart);
      const rows = filled.map(
        (interval, index) =>
          `        intervals [${index + 1}]:\n${bounds(' '.repeat(12), interval.startMs, interval.endMs)}            text = ${quoted(interval.text)}\n`,
      );
      const head = `    item [${tier + 1}]:\n        class = "IntervalTier"\n        name = ${quoted(name)}\n${bounds(' '.repeat(8), 0, endMs)}`;
      return `${head}        intervals: size = ${rows.length}\n${rows.join('')}`;
    },
  );
  return `File type = "ooTextFile"\nObject class = "TextGrid"\n\n${bounds('', 0, endMs)}tiers? <exists>\nsize = ${items.length}\nitem []:\n${items.join('')}`;
}

const MIME_TYPES: Partial<Record<string, string>> = {
  wav: 'audio/x-wav',
  mp4: 'video/mp4',
  mpg: 'video/mpeg',
  mov: 'video/quicktime',
};

/** EAF 3.0. The recording is linked by its name alone: ELAN looks beside the file, and a path would tell where it is kept. */
export function writeEaf(publication: Publication): string {
  const slots: { timeMs: number; id: number }[] = [];
  const slotAt = (timeMs: number): string => `ts${slots.push({ timeMs, id: slots.length + 1 })}`;
  let count = 0;
  const tierOf = (attributes: string, intervals: readonly Interval[]): string => {
    const annotations = intervals.map(
      ({ startMs, endMs, text }) =>
        `    <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a${++count}" TIME_SLOT_REF1="${slotAt(startMs)}" TIME_SLOT_REF2="${slotAt(endMs)}">` +
        `<ANNOTATION_VALUE>${escapeMarkup(text)}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n`,
    );
    return `  <TIER ${attributes}>\n${annotations.join('')}  </TIER>\n`;
  };
  const tiers = tiersOf(publication).map(({ name, speaker, utterances }) => {
    const id = escapeAttribute(name);
    const participant = speaker === undefined ? '' : ` PARTICIPANT="${id}"`;
    const words = utterances.flatMap((utterance) => utterance.words);
    return (
      tierOf(`TIER_ID="${id}" LINGUISTIC_TYPE_REF="utterance"${participant}`, utterances) +
      (words.length > 0
        ? tierOf(
            `TIER_ID="${id}${WORD_TIER}" LINGUISTIC_TYPE_REF="word" PARENT_REF="${id}"${participant}`,
            words,
          )
        : '')
    );
  });
  const { mediaName } = publication;
  const url = escapeAttribute((mediaName ?? '').replace(/[%#?]/g, encodeURIComponent));
  const type = MIME_TYPES[url.slice(url.lastIndexOf('.') + 1).toLowerCase()] ?? 'audio/*';
  return `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="${new Date().toISOString().slice(0, 19)}Z" FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
${mediaName === undefined ? '' : `    <MEDIA_DESCRIPTOR MEDIA_URL="file:///${url}" RELATIVE_MEDIA_URL="./${url}" MIME_TYPE="${type}"/>\n`}    <PROPERTY NAME="lastUsedAnnotationId">${count}</PROPERTY>
  </HEADER>
  <TIME_ORDER>
${slots
  .sort((a, b) => a.timeMs - b.timeMs)
  .map(({ id, timeMs }) => `    <TIME_SLOT TIME_SLOT_ID="ts${id}" TIME_VALUE="${timeMs}"/>\n`)
  .join('')}  </TIME_ORDER>
${tiers.join('')}  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="utterance" TIME_ALIGNABLE="true" GRAPHIC_REFERENCES="false"/>
  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="word" TIME_ALIGNABLE="true" CONSTRAINTS="Included_In" GRAPHIC_REFERENCES="false"/>
  <CONSTRAINT STEREOTYPE="Included_In" DESCRIPTION="Timed annotations inside their parent's, with gaps allowed"/>
</ANNOTATION_DOCUMENT>
`;
}
