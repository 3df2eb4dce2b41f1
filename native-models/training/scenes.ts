import { rootMeanSquare, SAMPLES_PER_MS, splice, type Audio } from '../../core/audio.ts';
import { soloSpans } from '../../core/editing/speakers.ts';
import { groupBy } from '../../core/lists.ts';
import { range } from '../../core/numbers.ts';
import { intersect, lengthMs, totalMs, union, type Span } from '../../core/spans.ts';
import type { Turn } from '../../core/transcript.ts';
import { FRAME_MS, frameStartMs, LOCAL_SPEAKERS, WINDOW_FRAMES, WINDOW_MS } from '../speech/segmentation.ts';

export interface Labelled {
  readonly audio: Audio;
  readonly turns: readonly Turn[];
}

/** Ten seconds to learn from: for each frame, a bit mask of who talks. */
export interface Scene {
  readonly samples: Float32Array;
  readonly talking: Uint8Array;
}

const REAL_SHARE = 0.3;
const NOISY_SHARE = 0.6;
const OVERLAP_SHARE = 0.15;
/** A turn is taken with this much around it, so that its edges are those that the annotator heard. */
const MARGIN_MS = 300;

function masksOf(turns: readonly Turn[]): Uint8Array {
  const lanes = [
    ...groupBy(intersect(turns, [{ startMs: 0, endMs: WINDOW_MS }]), ({ speakerId }) => speakerId).values(),
  ];
  const longest = lanes.sort((a, b) => totalMs(b) - totalMs(a)).slice(0, LOCAL_SPEAKERS);
  return Uint8Array.from(range(WINDOW_FRAMES), (frame) => {
    const timeMs = frameStartMs(frame) + FRAME_MS / 2;
    return longest.reduce(
      (mask, lane, local) =>
        mask | (Number(lane.some(({ startMs, endMs }) => startMs <= timeMs && timeMs < endMs)) << local),
      0,
    );
  });
}

/** Makes scenes: windows as they were recorded, and turns shuffled into new conversations, often over noise. */
export function sceneMaker(
  recordings: readonly Labelled[],
  noises: readonly Audio[],
): (random: () => number) => Scene {
  const voices = recordings
    .flatMap(({ audio, turns }) =>
      [...groupBy(turns, ({ speakerId }) => speakerId).keys()].map((id) => ({
        audio,
        turns,
        solos: soloSpans(turns, id),
      })),
    )
    .filter(({ solos }) => solos.length > 0);
  // Annotators differ in how long a pause must be to end a turn, so the pauses are their own.
  const pausesMs = recordings.flatMap(({ turns }) => {
    const spoken = union(turns);
    return spoken.slice(1).map(({ startMs }, index) => startMs - spoken[index].endMs);
  });
  return (random) => {
    const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
    const windowIn = ({ durationMs }: Audio): Span => {
      const startMs = Math.floor(random() * Math.max(durationMs - WINDOW_MS, 0));
      return { startMs, endMs: startMs + WINDOW_MS };
    };
    const samples = new Float32Array(WINDOW_MS * SAMPLES_PER_MS);
    const mixIn = (sound: Float32Array, atMs: number, gain: number): void => {
      const offset = atMs * SAMPLES_PER_MS;
      for (let at = Math.max(-offset, 0); at < Math.min(sound.length, samples.length - offset); at++)
        samples[offset + at] += gain * sound[at];
    };
    const turns: Turn[] = [];
    if (random() < REAL_SHARE || voices.length === 0) {
      const { audio, turns: all } = pick(recordings);
      const window = windowIn(audio);
      mixIn(splice(audio, [window]), 0, 1);
      for (const turn of intersect(all, [window]))
        turns.push({ ...turn, startMs: turn.startMs - window.startMs, endMs: turn.endMs - window.startMs });
    } else {
      const cast = [...new Set(range(LOCAL_SPEAKERS).map(() => pick(voices)))];
      for (let atMs = Math.floor(5000 * random()) - 3000; atMs < WINDOW_MS;) {
        const speakerId = Math.floor(random() * cast.length);
        const { audio, solos, turns: all } = cast[speakerId];
        const solo = pick(solos);
        const span = { startMs: solo.startMs, endMs: Math.min(solo.endMs, solo.startMs + WINDOW_MS) };
        const wide = { startMs: Math.max(span.startMs - MARGIN_MS, 0), endMs: span.endMs + MARGIN_MS };
        const heard = totalMs(intersect(all, [wide])) > lengthMs(span) ? span : wide;
        mixIn(splice(audio, [heard]), atMs + heard.startMs - span.startMs, 2 ** (2 * random() - 1));
        turns.push({ speakerId, startMs: atMs, endMs: atMs + lengthMs(span) });
        atMs += Math.max(
          lengthMs(span) +
            Math.floor(
              random() < OVERLAP_SHARE
                ? -1000 * random()
                : (pausesMs.length > 0 ? pick(pausesMs) : 0) + 3000 * random() ** 6,
            ),
          100,
        );
      }
    }
    if (noises.length > 0 && random() < NOISY_SHARE) {
      const noise = pick(noises);
      const sound = splice(noise, [windowIn(noise)]);
      // From 5 to 25 dB under the speech.
      mixIn(
        sound,
        0,
        (10 ** (-0.25 - random()) * (rootMeanSquare(samples) || 0.05)) / (rootMeanSquare(sound) || 1),
      );
    }
    return { samples, talking: masksOf(turns) };
  };
}
