import { rmSync } from 'node:fs';
import { assembleTranscript } from '../../core/assembly.ts';
import { byTime, draftOf, EMPTY_DRAFT, markOf } from '../../core/editing/draft.ts';
import { asHeard, replacePassage, withOtherText } from '../../core/editing/passages.ts';
import { relabel } from '../../core/editing/relabel.ts';
import { UserError } from '../../core/errors.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Span } from '../../core/spans.ts';
import { endsSentence } from '../../core/text/words.ts';
import { movedBy, type HeardWord } from '../../core/transcript.ts';
import { scratchFile } from '../folders.ts';
import { decodeRange } from '../media/decode.ts';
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

/** Transcribes a recording into its project, from wherever an earlier try stopped. The text is shown as it comes. */
export async function transcribeRecording(
  { project, cache, transcriber, reporter, signal }: JobContext,
  recordingId: number,
): Promise<void> {
  const findings = project.findings(recordingId);
  const isDone = (): boolean => findings.has('transcript') && !findings.has('replaces');
  if (isDone()) return;
  await transcriber.findModels();
  const audioPath = scratchFile('f32');
  try {
    const decoded = await cache.decode(recordingId, audioPath, reporter.stage('Reading'), signal);
    // Words of several sources do not come in order of time.
    const isShownAtOnce = decoded.reading.mix.sources.length === 1 && !findings.has('replaces');
    const onText = (soFar: Recognised, isWhole: boolean): void =>
      project.drafts.append(recordingId, () => {
        if (isDone()) return EMPTY_DRAFT;
        // A command and the workstation may both be at this recording, and neither may repeat the other's words.
        const shown = findings.get('shown') ?? { words: 0, doubts: 0 };
        const waiting = soFar.words.slice(shown.words);
        const words = isWhole ? waiting : wholeSentences(waiting);
        findings.set('shown', {
          words: shown.words + words.length,
          doubts: Math.max(shown.doubts, soFar.doubts.length),
        });
        return draftOf(
          assembleTranscript(
            decoded.durationMs,
            { words, doubts: soFar.doubts.slice(shown.doubts) },
            undefined,
          ),
        );
      });
    const { transcript, step } = await transcriber.analyse({
      audioPath,
      decoded,
      findings,
      onText: isShownAtOnce ? onText : undefined,
    });
    project.drafts.change(
      recordingId,
      isShownAtOnce ? 'relabel' : 'retranscribe',
      (draft) => {
        if (isDone()) return draft;
        findings.addSteps(step);
        findings.set('transcript', transcript);
        findings.dropCheckpoints();
        project.recordings.update(recordingId, { language: transcript.language });
        if (!isShownAtOnce) return withOtherText(draft, draftOf(transcript));
        const damage = transcript.doubts.filter(({ kind }) => kind === 'damage').map(markOf);
        return relabel({ ...draft, marks: [...draft.marks, ...damage].sort(byTime) }, transcript.turns);
      },
      !findings.has('replaces'),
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
  { project, cache, transcriber, reporter, signal }: JobContext,
  recordingId: number,
  range: Span,
): Promise<void> {
  await transcriber.findModels();
  const audioPath = scratchFile('f32');
  try {
    const onProgress = reporter.stage('Reading');
    await cache.soundOf(recordingId);
    const recording = project.recordings.get(recordingId);
    if (!recording.reading) throw new UserError('The sound has not been read yet.');
    const path = await project.sources.verified(recording);
    const decoded = await decodeRange(path, audioPath, recording.reading, range, { onProgress, signal });
    const { transcript, step } = await transcriber.analyse({
      audioPath,
      decoded,
      findings: new FindingsInMemory(),
    });
    const { paragraphs, doubts } = movedBy(transcript, range.startMs);
    const words = paragraphs.flatMap(asHeard);
    if (words.length === 0)
      throw new UserError('No words were heard in that passage, so its text was left as it is.');
    project.drafts.change(recordingId, 'retranscribe', (draft) => {
      const settings = { ...step.settings, from: range.startMs / 1000, to: range.endMs / 1000 };
      project.findings(recordingId).addSteps({ ...step, action: 'transcribed again', settings });
      return replacePassage(draft, range, { words, doubts });
    });
  } finally {
    rmSync(audioPath, { force: true });
  }
}
