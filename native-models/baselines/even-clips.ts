import type { Audio } from '../../core/audio.ts';
import { range, toUnit } from '../../core/numbers.ts';
import type { OnProgress } from '../../core/progress.ts';
import { lengthMs, type Span } from '../../core/spans.ts';
import { joinTurns, numberedInOrder, type Diarization, type SpeakerCount } from '../../core/turns.ts';
import { fitCount } from '../diarization/clustering.ts';
import type { Printer } from '../diarization/diarize.ts';
import { agglomerateInBlocks } from '../diarization/linkage.ts';

/** Bengali-Loop gives no settings. The clips are those of Kaldi's recipe. */
const CLIP_MS = 1500;
const STEP_MS = 750;
const LEAST_COSINE = 0.35;

/** Bengali-Loop's lighter baselines: a voice print for each clip of the detected speech, and average linkage. */
export async function diarizeEvenClips(
  audio: Audio,
  speech: readonly Span[],
  { printer, count }: { printer: Printer; count: SpeakerCount },
  onProgress: OnProgress,
): Promise<Diarization> {
  const pieces = speech.flatMap((span) => {
    const steps = Math.max(Math.round(lengthMs(span) / STEP_MS), 1);
    const edge = (step: number): number => span.startMs + Math.round((step * lengthMs(span)) / steps);
    return range(steps).map((step) => {
      const own = { startMs: edge(step), endMs: edge(step + 1) };
      const marginMs = Math.round((CLIP_MS - lengthMs(own)) / 2);
      const heard = {
        startMs: Math.max(own.startMs - marginMs, span.startMs),
        endMs: Math.min(own.endMs + marginMs, span.endMs),
      };
      return { own, clip: [heard] };
    });
  });
  const prints = await printer.print(audio, pieces, onProgress);
  const singles = prints.map((print, index) => ({ members: [index], mean: toUnit(print), weight: 1 }));
  const turns = fitCount(agglomerateInBlocks(singles, LEAST_COSINE), count).flatMap(
    ({ members }, speakerId) => members.map((member) => ({ ...pieces[member].own, speakerId })),
  );
  const joined = joinTurns(turns);
  return numberedInOrder({ overlapping: joined, exclusive: joined });
}
