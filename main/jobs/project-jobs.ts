import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { assembleTranscript } from '../../core/assembly.ts';
import { draftOf, transcriptOf } from '../../core/editing/draft.ts';
import { asHeard, replacePassage } from '../../core/editing/passages.ts';
import { relabel } from '../../core/editing/relabel.ts';
import { UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Span } from '../../core/spans.ts';
import { endsSentence } from '../../core/text/words.ts';
import type { HeardWord, Transcript } from '../../core/transcript.ts';
import { scratchFile } from '../folders.ts';
import { decodeMedia } from '../media/decode.ts';
import type { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import { FindingsInMemory } from './findings.ts';
import type { Transcriber } from './transcriber.ts';

export interface JobContext {
  readonly project: Project;
  readonly cache: PlaybackCache;
  readonly transcriber: Transcriber;
  readonly reporter: Reporter;
  readonly signal?: AbortSignal;
}

/** Text without a full stop is shown all the same once this many words wait. */
const MOST_WAITING_WORDS = 120;

/** Adds a file to the project and transcribes it, unless that has been done. Gives the text with its corrections. */
export async function transcribeFile(context: JobContext, path: string): Promise<Transcript> {
  const { project, reporter } = context;
  const { recordingId } = await project.sources.admit(resolve(path), () => undefined);
  if (project.findings(recordingId).has('transcript'))
    reporter.notice(`${path}: the project already has its transcript, which is kept.`);
  await transcribeRecording(context, recordingId);
  for (const job of project.jobs.list())
    if (job.recordingId === recordingId && !job.range) project.jobs.remove(job.id);
  const { damage } = project.recordings.get(recordingId);
  if (damage) reporter.notice(damage);
  return transcriptOf(project.drafts.read(recordingId));
}

/** Transcribes a recording into its project, from wherever an earlier try stopped. The text is shown as it comes. */
export async function transcribeRecording(
  { project, cache, transcriber, reporter, signal }: JobContext,
  recordingId: number,
): Promise<void> {
  const findings = project.findings(recordingId);
  if (findings.has('transcript')) return;
  await transcriber.findModels();
  const audioPath = scratchFile('f32');
  try {
    const durationMs = await cache.decode(recordingId, audioPath, reporter.stage('Reading'), signal);
    const onText = (soFar: Recognised, isWhole: boolean): void =>
      project.drafts.append(recordingId, () => {
        // A command and the workstation may both be at this recording, and neither may repeat the other's words.
        const shown = findings.get('shown') ?? { words: 0, doubts: 0 };
        const waiting = soFar.words.slice(shown.words);
        const words = isWhole ? waiting : wholeSentences(waiting);
        findings.set('shown', {
          words: shown.words + words.length,
          doubts: Math.max(shown.doubts, soFar.doubts.length),
        });
        return draftOf(
          assembleTranscript(durationMs, { words, doubts: soFar.doubts.slice(shown.doubts) }, undefined),
        );
      });
    const transcript = await transcriber.analyse({ audioPath, durationMs, findings, onText });
    project.drafts.change(
      recordingId,
      'relabel',
      (draft) => {
        if (findings.has('transcript')) return draft;
        findings.set('transcript', transcript);
        findings.dropCheckpoints();
        project.recordings.update(recordingId, { language: transcript.language });
        return relabel(draft, transcript.turns);
      },
      true,
    );
  } finally {
    rmSync(audioPath, { force: true });
  }
}

function wholeSentences(words: readonly HeardWord[]): readonly HeardWord[] {
  const count = words.findLastIndex(({ text }) => endsSentence(text)) + 1;
  return words.length - count > MOST_WAITING_WORDS ? words : words.slice(0, count);
}

/** Hears one stretch again, and puts the result in place of its text as one edit. */
export async function transcribeRange(
  { project, transcriber, reporter, signal }: JobContext,
  recordingId: number,
  range: Span,
): Promise<void> {
  await transcriber.findModels();
  const audioPath = scratchFile('f32');
  try {
    const onProgress = reporter.stage('Reading');
    const path = await project.sources.verified(project.recordings.get(recordingId));
    const { durationMs } = await decodeMedia(path, audioPath, { onProgress, signal, range });
    const { paragraphs, doubts } = await transcriber.analyse({
      audioPath,
      durationMs,
      findings: new FindingsInMemory(),
    });
    const placed = <T extends Span>(span: T): T => ({
      ...span,
      startMs: span.startMs + range.startMs,
      endMs: span.endMs + range.startMs,
    });
    const words = paragraphs.flatMap(asHeard).map(placed);
    if (words.length === 0)
      throw new UserError('No words were heard in that passage, so its text was left as it is.');
    project.drafts.change(recordingId, 'retranscribe', (draft) =>
      replacePassage(draft, range, { words, doubts: doubts.map(placed) }),
    );
  } finally {
    rmSync(audioPath, { force: true });
  }
}
