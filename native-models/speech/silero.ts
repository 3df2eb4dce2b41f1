import { SAMPLE_RATE, SAMPLES_PER_MS, type Audio } from '../../core/audio.ts';
import type { OnProgress } from '../../core/progress.ts';
import { floatsOf, tensorOf, intTensor, type Session } from '../onnx/runtime.ts';

export const SILERO_FRAME_MS = 32;
const FRAME_SAMPLES = SILERO_FRAME_MS * SAMPLES_PER_MS;
/** Each frame is preceded by the end of the one before. */
const CONTEXT_SAMPLES = 64;
const FRAMES_PER_REPORT = 1000;

export const isSilero = (session: Session): boolean =>
  session.inputNames.toSorted().join() === 'input,sr,state';

/** Silero VAD v5 or v6: the probability of speech in each frame. */
export async function sileroProbabilities(
  session: Session,
  audio: Audio,
  onProgress: OnProgress,
): Promise<Float32Array> {
  const probabilities = new Float32Array(Math.ceil(audio.durationMs / SILERO_FRAME_MS));
  const samples = new Float32Array(CONTEXT_SAMPLES + FRAME_SAMPLES);
  const fixed = { input: tensorOf(samples, [1, samples.length]), sr: intTensor([SAMPLE_RATE], []) };
  const [probabilityName, stateName] = session.outputNames;
  let state = tensorOf(new Float32Array(2 * 128), [2, 1, 128]);
  for (let frame = 0; frame < probabilities.length; frame++) {
    audio.readInto(samples.copyWithin(0, FRAME_SAMPLES).subarray(CONTEXT_SAMPLES), frame * SILERO_FRAME_MS);
    const outputs = await session.run({ ...fixed, state });
    probabilities[frame] = floatsOf(outputs[probabilityName])[0];
    state = outputs[stateName];
    if (frame % FRAMES_PER_REPORT === 0) onProgress(frame / probabilities.length);
  }
  return probabilities;
}
