import { SAMPLE_RATE, setLevel, splice } from '../../core/audio.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { dot, mean, toUnit } from '../../core/numbers.ts';
import { Graph } from '../onnx/graph.ts';
import { floatsOf, tensorOf, openSession, runSingle, type Compute, type Session } from '../onnx/runtime.ts';
import { FRAME_SAMPLES, melEnergies, triangle } from '../onnx/spectrogram.ts';
import type { Printer } from './diarize.ts';
import { fitLength } from './voices.ts';

export const FILTER_BANDS = 80;
const PRE_EMPHASIS = 0.97;
const FLOAT_EPSILON = 2 ** -23;
/** The networks pool statistics over time, and need some frames to pool. */
const SHORTEST_CLIP_SAMPLES = SAMPLE_RATE / 2;
/** Ten seconds of one person are more alike than this in two recordings, and of two people seldom are. */
const SAME_PERSON_COSINE = 0.55;

interface Dialect {
  readonly window: (cosine: number) => number;
  readonly fullScale: number;
}

/** The two toolkits that publish speaker networks compute Kaldi's filter bank with different settings. */
export const DIALECTS = {
  threeDSpeaker: { window: (cosine) => (0.5 - 0.5 * cosine) ** 0.85, fullScale: 1 },
  weSpeaker: { window: (cosine) => 0.54 - 0.46 * cosine, fullScale: 32_768 },
} satisfies Record<string, Dialect>;

const toMel = (hertz: number): number => 1127 * Math.log(1 + hertz / 700);

/** `samples` [1, 1, n] → Kaldi's log filter bank [1, frames, 80], less each band's mean. */
export function filterBankGraph({ window, fullScale }: Dialect): Uint8Array {
  const graph = new Graph();
  const edge = (index: number): number =>
    toMel(20) + (index * (toMel(SAMPLE_RATE / 2) - toMel(20))) / (FILTER_BANDS + 1);
  const taper = Array.from({ length: FRAME_SAMPLES }, (_, time) =>
    window(Math.cos((2 * Math.PI * time) / (FRAME_SAMPLES - 1))),
  );
  const energies = melEnergies(graph, graph.input('samples', [1, 1, 'samples']), {
    fftSize: 512,
    bands: FILTER_BANDS,
    // Removing the mean, pre-emphasis and the window are all linear. Here they are applied in reverse order.
    shapeSinusoid(wave) {
      const tapered = wave.map((value, time) => value * taper[time] * fullScale);
      const emphasised = tapered.map(
        (value, time) => value - PRE_EMPHASIS * ((tapered.at(time + 1) ?? 0) + (time ? 0 : value)),
      );
      const offset = mean(emphasised);
      return emphasised.map((value) => value - offset);
    },
    bandWeight: (band, hertz) => triangle(toMel(hertz), edge(band), edge(band + 1), edge(band + 2)),
  });
  const logarithm = graph.op('Log', [graph.op('Max', [energies, graph.scalar(FLOAT_EPSILON)])]);
  const centred = graph.op('Sub', [logarithm, graph.op('ReduceMean', [logarithm], { axes: [2] })]);
  graph.output('features', graph.transpose(centred, 0, 2, 1));
  return graph.serialize();
}

export function isSpeakerNetwork({ inputMetadata }: Session): boolean {
  const [input] = inputMetadata;
  return (
    inputMetadata.length === 1 &&
    input.isTensor &&
    input.shape.length === 3 &&
    input.shape[2] === FILTER_BANDS
  );
}

/** Puts the filter bank in front of any network that goes from 80 bands to a voice print. */
export async function networkPrinter(network: Session, compute: Compute): Promise<Printer> {
  const isWeSpeaker = ['feats', 'input_features'].includes(network.inputNames[0]);
  const filterBank = await openSession(
    filterBankGraph(isWeSpeaker ? DIALECTS.weSpeaker : DIALECTS.threeDSpeaker),
    compute,
  );
  const printOf = async (clip: Float32Array): Promise<Float32Array> => {
    const samples = setLevel(fitLength(clip, Math.max(clip.length, SHORTEST_CLIP_SAMPLES)));
    const features = await runSingle(filterBank, tensorOf(samples, [1, 1, samples.length]));
    return floatsOf(await runSingle(network, features));
  };
  const print: Printer['print'] = (audio, voices, onProgress) => {
    let done = 0;
    return mapConcurrently(voices, 1, (voice) =>
      printOf(splice(audio, voice.clip)).finally(() => onProgress(++done / voices.length)),
    );
  };
  const compare: Printer['compare'] = async (some, others) => {
    const printsOf = (people: typeof some) =>
      mapConcurrently(people, 1, async (clips) =>
        toUnit(await printOf(Float32Array.from(clips.flatMap((clip) => [...clip])))),
      );
    const [first, second] = [await printsOf(some), await printsOf(others)];
    return first.map((one) => second.map((other) => dot(one, other) - SAME_PERSON_COSINE));
  };
  return { print, compare, proofMs: 0 };
}
