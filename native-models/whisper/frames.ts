import { range } from '../../core/numbers.ts';
import type { Graph, Value } from '../onnx/graph.ts';
import { AUDIO_POSITIONS, POSITION_MS } from './config.ts';

/** Of a window's 1,500 frames, int8 keeps this many rows after its early layers. */
export const MERGED_ROWS = 1000;

/** An encoded window. */
export interface Encoded {
  /** [rows, width] */
  readonly values: Float32Array;
  /** The first frame of each row. Rows beyond these only fill the window, with copies of its padding. */
  readonly starts: readonly number[];
  /** Much of its padding was only sampled. */
  readonly isThinned: boolean;
}

const MARGIN_FRAMES = 100;
const PADDING_STEP = 8;

/**
 * The `frames` to encode. Whisper loops unless silence follows the audio to the window's end, but a sample of it will
 * do, if attention sees each sampled frame as often as those it stands for. `early` and `late` list what it sees
 * before and after the merge.
 */
export function framesToEncode(audioMs: number, rows: number): Record<'frames' | 'early' | 'late', number[]> {
  const end = Math.ceil(audioMs / POSITION_MS) + MARGIN_FRAMES;
  const frames = range(AUDIO_POSITIONS).filter(
    (frame) => frame < end || (AUDIO_POSITIONS - 1 - frame) % PADDING_STEP === 0,
  );
  const repeatedTo = (length: number): number[] =>
    range(length).map((place) =>
      place < frames.length ? place : end + ((place - end) % (frames.length - end)),
    );
  return { frames, early: repeatedTo(AUDIO_POSITIONS), late: repeatedTo(rows) };
}

/** Averages those pairs of neighbours in `x` whose `features` are most alike, until at most `most` rows are left. */
export function mergeFrames(
  graph: Graph,
  x: Value,
  features: Value,
  most: number,
): { merged: Value; starts: Value } {
  const slice = (value: Value, from: number, to = AUDIO_POSITIONS): Value =>
    graph.op('Slice', [value, graph.ints(from), graph.ints(to)]);
  const frames = graph.op('Shape', [x], { end: 1 });
  const count = graph.op('Min', [frames, graph.ints(most)]);
  const changes = graph.op('Sub', [slice(features, 1), slice(features, 0, -1)]);
  const steps = graph.op('Pad', [
    graph.op('ReduceSumSquare', [changes], { axes: [1], keepdims: 0 }),
    graph.ints(1, 0),
  ]);
  // Every other frame begins a row whatever it holds, so that a row is never longer than two.
  const forced = graph.vector(Float32Array.from(range(AUDIO_POSITIONS), (frame) => (frame % 2 ? 0 : 1e9)));
  const merits = graph.op('Add', [steps, graph.op('Slice', [forced, graph.ints(0), frames])]);
  const [, chosen] = graph.opWithOutputs(2, 'TopK', [merits, count]);
  const [starts] = graph.opWithOutputs(2, 'TopK', [chosen, count], { largest: 0 });
  const lasts = graph.op('Sub', [graph.op('Concat', [slice(starts, 1), frames], { axis: 0 }), graph.ints(1)]);
  const both = graph.op(
    'Add',
    [starts, lasts].map((places) => graph.op('Gather', [x, places])),
  );
  return { merged: graph.op('Mul', [both, graph.scalar(0.5)]), starts };
}

/** From attention to rows, [heads, rows], to attention to frames, [heads, 1500]. */
export function byFrame(attention: Float32Array, starts: readonly number[], rows: number): Float32Array {
  const heads = attention.length / rows;
  const spread = new Float32Array(heads * AUDIO_POSITIONS);
  for (let head = 0; head < heads; head++) {
    for (let row = 0; row < starts.length; row++) {
      const end = row + 1 < starts.length ? starts[row + 1] : AUDIO_POSITIONS;
      const share = attention[head * rows + row] / (end - starts[row]);
      for (let frame = starts[row]; frame < end; frame++) spread[head * AUDIO_POSITIONS + frame] = share;
    }
  }
  return spread;
}
