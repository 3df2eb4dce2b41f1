import { basename, dirname, parse } from 'node:path';
import type { Outcome } from '../../core/api/views.ts';
import { byTime, draftOf, type Draft } from '../../core/editing/draft.ts';
import { withOtherText } from '../../core/editing/passages.ts';
import { withTurnsOf } from '../../core/editing/relabel.ts';
import { UserError } from '../../core/errors.ts';
import { READ_EXTENSIONS, readExtensionOf } from '../../core/formats/catalogue.ts';
import { clockTime } from '../../core/formats/clock.ts';
import { foldedName } from '../../core/formats/file-names.ts';
import { groupBy } from '../../core/lists.ts';
import { decodeText, readTranscripts, type Imported } from '../../core/readers/read.ts';
import { offsetMsOf } from '../../core/timecode.ts';
import { movedBy, type Transcript } from '../../core/transcript.ts';
import { fingerprintOf } from '../checksum.ts';
import { findFiles } from '../media/find-media.ts';
import { probeMedia } from '../media/probe.ts';
import { readSmallFile } from '../read-small-file.ts';
import { SOFTWARE } from '../software.ts';
import type { Project } from './project.ts';
import type { StoredRecording } from './recordings.ts';
import { readStampedText } from '../../core/readers/table.ts';

/** Rounded times, and a last cue that lingers, may pass the end by this much. */
const OVERRUN_MS = 3000;

/** A recording that has not been decoded gets its checksum, length and timecode now. */
async function described(project: Project, recordingId: number): Promise<StoredRecording> {
  const recording = project.recordings.get(recordingId);
  if (recording.durationMs > 0) return recording;
  const { statedMs, hasPicture, timecode } = await probeMedia(await project.sources.verified(recording));
  project.recordings.update(recordingId, {
    durationMs: statedMs,
    hasPicture,
    timecode: recording.timecode ?? timecode,
  });
  return project.recordings.get(recordingId);
}

const namesOf = ({ name, path }: StoredRecording): string[] =>
  [name, parse(path).name].map((each) => foldedName(each).replace(/\s+/g, '_'));

/**
 * Puts a file's text in place of a recording's, or if it has only turns, its speakers, as one edit that can be undone.
 * Gives what the user should know.
 */
export async function importTranscript(
  project: Project,
  recordingId: number,
  file: { name: string; bytes: Uint8Array; tiers?: readonly string[] },
): Promise<string[]> {
  const { imported, problems } = readTranscripts(file.name, file.bytes, file);
  const recording = await described(project, recordingId);
  const isNamed = (each: Imported): boolean =>
    namesOf(recording).includes(foldedName(each.recording ?? '').replace(/\s+/g, '_'));
  const own = imported.length === 1 ? imported[0] : imported.find(isNamed);
  if (!own)
    throw new UserError(
      `${file.name}: it is of ${imported.length} recordings, and none is called ${recording.name}.`,
    );
  const transcript = fitted(own.prose, recording, file.name, problems);
  const hasText = transcript.paragraphs.length > 0;
  if (!hasText && transcript.turns.length === 0 && !own.origin)
    throw new UserError(`${file.name}: it holds no text and no turns.`);

  const findings = project.findings(recordingId);
  // A machine's result stays open to regrouping. An annotator's paragraphs and speakers are theirs.
  const other = own.origin ? draftOf(transcript) : settled(draftOf(transcript));
  project.drafts.change(recordingId, 'import', (draft) => {
    findings.addSteps(...(own.origin ? [own.origin.step] : []), {
      action: 'imported',
      software: SOFTWARE,
      settings: { format: readExtensionOf(file.name) },
    });
    if (!hasText && !own.origin?.step.models?.recognition) return withTurnsOf(draft, other);
    if (!findings.has('transcript')) findings.set('transcript', transcript);
    findings.dropCheckpoints();
    project.jobs.removeWhole(recordingId);
    project.recordings.update(recordingId, { language: transcript.language });
    return withOtherText(draft, other);
  });
  project.tell({ kind: 'library' });
  return problems;
}

/** Such a file is not imported, but aligned. */
export const isUntimed = (name: string, bytes: Uint8Array): boolean =>
  /\.docx$/i.test(name) ||
  (readExtensionOf(name) === 'txt' && !readStampedText(decodeText(name, bytes), () => undefined));

const settled = (draft: Draft): Draft => ({
  ...draft,
  paragraphs: draft.paragraphs.map((paragraph) => ({ ...paragraph, assigned: paragraph.speakerId !== null })),
  turns: draft.turns.map((turn) => ({ ...turn, assigned: true })).sort(byTime),
});

/** Broadcast subtitles count from the tape's timecode, and are moved to the start of the file. */
function fitted(
  transcript: Transcript,
  { durationMs, timecode }: StoredRecording,
  name: string,
  notes: string[],
): Transcript {
  const spans = [...transcript.turns, ...transcript.paragraphs.flatMap(({ words }) => words)];
  const firstMs = spans.reduce((least, { startMs }) => Math.min(least, startMs), Infinity);
  const lastMs = spans.reduce((most, { endMs }) => Math.max(most, endMs), 0);
  if (durationMs === 0 || lastMs <= durationMs + OVERRUN_MS) return transcript;
  const offsetMs = timecode ? Math.round(offsetMsOf(timecode)) : 0;
  if (firstMs >= offsetMs && lastMs - offsetMs <= durationMs + OVERRUN_MS) {
    notes.push(`${name}: its times were taken as timecode, and moved back by ${clockTime(offsetMs)}.`);
    return movedBy(transcript, -offsetMs);
  }
  const mismatch = `${name}: it runs from ${clockTime(firstMs)} to ${clockTime(lastMs)}, and the recording ends at ${clockTime(durationMs)}`;
  if (firstMs >= durationMs)
    throw new UserError(`${mismatch}. If its times are timecode, set the recording's start timecode first.`);
  notes.push(`${mismatch}.`);
  return transcript;
}

/**
 * Gives each recording that has no text its transcript from a folder: the JSON that was made from its very content,
 * else the richest file of its name. Where two could be meant, neither is taken.
 */
export async function importFolder(
  project: Project,
  folder: string,
  tiers?: readonly string[],
): Promise<Outcome> {
  const outcome = { done: 0, notes: [] as string[], failures: [] as string[] };
  const rank = (path: string): number =>
    READ_EXTENSIONS.findIndex((extension) => extension === readExtensionOf(path));
  const isTranscript = (name: string): boolean => rank(name) >= 0 && !name.endsWith('.provenance.json');
  const files = (await findFiles(folder, isTranscript))
    .filter(isTranscript)
    .sort((a, b) => rank(a) - rank(b));
  if (files.length === 0) throw new UserError(`${folder}: there are no transcripts here.`);
  const fingerprintIn = (path: string): string | undefined =>
    readExtensionOf(path) === 'json'
      ? /"origin":\s*\{\s*"fingerprint":\s*"(\w+)"/.exec(Buffer.from(readSmallFile(path)).toString())?.[1]
      : undefined;
  const byFingerprint = groupBy(files, fingerprintIn);
  const byName = groupBy(byFingerprint.get(undefined) ?? [], (path) =>
    foldedName(parse(path).name.replace(/\.(?:turns|labels)$/, '')),
  );
  const recordings = project.recordings.list().reverse();
  const stemOf = ({ path }: StoredRecording): string => foldedName(parse(path).name);
  const namesakes = groupBy(recordings, stemOf);

  for (const recording of recordings.filter(({ hasText, isTranscribed }) => !hasText && !isTranscribed)) {
    const media = await project.sources.locate(recording);
    const named = [
      ...(byName.get(foldedName(basename(recording.path))) ?? []),
      ...(byName.get(stemOf(recording)) ?? []),
    ];
    const isClear = namesakes.get(stemOf(recording))?.length === 1 && new Set(named.map(dirname)).size <= 1;
    const file =
      (media === undefined ? undefined : byFingerprint.get(await fingerprintOf(media))?.[0]) ??
      named.find((path) => isClear || basename(dirname(path)) === basename(dirname(recording.path)));
    try {
      if (file === undefined)
        outcome.notes.push(
          `${recording.path}: ${named.length > 0 ? 'several transcripts or recordings have its name' : 'no transcript was found for it'}.`,
        );
      else {
        outcome.notes.push(
          ...(await importTranscript(project, recording.id, {
            name: file,
            bytes: readSmallFile(file),
            tiers,
          })),
        );
        outcome.done++;
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      outcome.failures.push(error.message);
    }
  }
  return outcome;
}
