import { rootMeanSquare, SAMPLE_RATE, SAMPLES_PER_MS, splice, type Audio } from '../audio.ts';
import { quantile, range } from '../numbers.ts';
import { lengthMs, spansOfFrames, subtract, type Span } from '../spans.ts';

const FRAME_MS = 10;
/** Levels are compared within stretches this long, so that a quiet speaker is not measured against a loud one. */
const STRETCH_MS = 4000;
/** Longer than the closure of a stop consonant. */
const SHORTEST_PAUSE_MS = 130;
const QUIET_BELOW_PEAK_DB = 12;
/** How far a pause may rise from the floor towards the peak. */
const QUIET_SHARE = 0.3;

/** Detectors bridge the breath between two phrases. Loudness finds it, for cutting chunks and trimming words. */
export function withoutPauses(audio: Audio, spans: readonly Span[]): Span[] {
  return spans.flatMap((span) => {
    const stretches = Math.ceil(lengthMs(span) / STRETCH_MS);
    const frameCount = Math.floor(lengthMs(span) / FRAME_MS);
    const edgeMs = (frame: number): number => span.startMs + frame * FRAME_MS;
    const edgeOf = (stretch: number): number => edgeMs(Math.round((stretch * frameCount) / stretches));
    const isQuiet = range(stretches).flatMap((stretch) =>
      quietFrames(splice(audio, [{ startMs: edgeOf(stretch), endMs: edgeOf(stretch + 1) }])),
    );
    const quiet = spansOfFrames(frameCount, (frame) => isQuiet[frame], edgeMs);
    return subtract(
      [span],
      quiet.filter((pause) => lengthMs(pause) >= SHORTEST_PAUSE_MS),
    );
  });
}

function quietFrames(samples: Float32Array): boolean[] {
  keepVoiceBand(samples);
  const size = FRAME_MS * SAMPLES_PER_MS;
  const levels = range(samples.length / size).map(
    (frame) => 20 * Math.log10(rootMeanSquare(samples.subarray(frame * size, (frame + 1) * size)) + 1e-9),
  );
  const peak = quantile(levels, 0.95);
  // Digital silence would put the floor far below the room's.
  const floor = Math.max(quantile(levels, 0.03), peak - 45);
  const limit = Math.min(floor + QUIET_SHARE * (peak - floor), peak - QUIET_BELOW_PEAK_DB);
  return levels.map((level) => level < limit);
}

/** Two poles at each edge of about 250–3000 Hz, which leaves out rumble and most hiss. */
function keepVoiceBand(samples: Float32Array): void {
  const [slow, quick] = [250, 3000].map((hertz) => 1 - Math.exp((-2 * Math.PI * hertz) / SAMPLE_RATE));
  for (let pass = 0; pass < 2; pass++) {
    let [rumble, smooth] = [samples[0], 0];
    for (let index = 0; index < samples.length; index++) {
      rumble += slow * (samples[index] - rumble);
      samples[index] = smooth += quick * (samples[index] - rumble - smooth);
    }
  }
}
