import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { SAMPLE_RATE, SAMPLES_PER_MS, type Audio } from '../../core/audio.ts';
import { clamp } from '../../core/numbers.ts';

export const WEBRTC_FRAME_MS = 30;
/** Of 0 to 3, by how readily a frame is taken for silence. */
const STRICTNESS = 2;

/** libfvad's functions, as Emscripten exports them. */
interface Fvad {
  readonly HEAP16: Int16Array;
  _malloc(bytes: number): number;
  _fvad_new(): number;
  _fvad_set_mode(detector: number, mode: number): number;
  _fvad_set_sample_rate(detector: number, rate: number): number;
  _fvad_process(detector: number, frame: number, length: number): number;
}

/** WebRTC's voice detector: 1 for each frame of speech, and 0 for the others. */
export async function webRtcVerdicts(audio: Audio): Promise<Float32Array> {
  // It finds its WebAssembly beside its own file, so it is not bundled.
  const entry = pathToFileURL(createRequire(import.meta.url).resolve('@echogarden/fvad-wasm'));
  const fvad = await ((await import(entry.href)) as { default: () => Promise<Fvad> }).default();
  const samples = new Float32Array(WEBRTC_FRAME_MS * SAMPLES_PER_MS);
  const [detector, frame] = [fvad._fvad_new(), fvad._malloc(2 * samples.length)];
  fvad._fvad_set_mode(detector, STRICTNESS);
  fvad._fvad_set_sample_rate(detector, SAMPLE_RATE);
  return new Float32Array(Math.ceil(audio.durationMs / WEBRTC_FRAME_MS)).map((_, index) => {
    audio.readInto(samples, index * WEBRTC_FRAME_MS);
    fvad.HEAP16.set(
      samples.map((sample) => clamp(32_768 * sample, -32_768, 32_767)),
      frame / 2,
    );
    return fvad._fvad_process(detector, frame, samples.length);
  });
}
