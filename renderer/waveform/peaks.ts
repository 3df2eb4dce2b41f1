import { quantile, range } from '../../core/numbers.ts';
import { amplitudeOf, PEAK_MS } from '../../core/peaks.ts';

/** Each layer has one peak for this many of the one below. */
const FAN = 8;
const LEVEL_SAMPLES = 5000;

function coarser(peaks: Uint8Array): Uint8Array {
  const layer = new Uint8Array(Math.ceil(peaks.length / FAN));
  for (let index = 0; index < peaks.length; index++) {
    const place = Math.floor(index / FAN);
    if (peaks[index] > layer[place]) layer[place] = peaks[index];
  }
  return layer;
}

/** A waveform at any zoom. A column costs the same on ten hours as on one minute. */
export class Peaks {
  private readonly layers: Uint8Array[];
  private readonly heights: number[];

  constructor(finest: Uint8Array) {
    const layers = (this.layers = [finest]);
    while (layers[layers.length - 1].length > LEVEL_SAMPLES) layers.push(coarser(layers[layers.length - 1]));
    // A quiet tape fills the height too, and one click does not flatten it.
    const loud = amplitudeOf(quantile(layers[layers.length - 1], 0.98)) || 1;
    this.heights = range(256).map((level) => Math.min(amplitudeOf(level) / loud, 1) ** 0.7);
  }

  /** From 0 to 1. */
  heightIn(startMs: number, endMs: number): number {
    const count = (endMs - startMs) / PEAK_MS;
    const depth = Math.min(Math.floor(Math.log(Math.max(count, 1)) / Math.log(FAN)), this.layers.length - 1);
    const [layer, stepMs] = [this.layers[depth], PEAK_MS * FAN ** depth];
    const first = Math.floor(startMs / stepMs);
    const end = Math.min(Math.max(Math.floor(endMs / stepMs), first + 1), layer.length);
    let level = 0;
    for (let index = first; index < end; index++) level = Math.max(level, layer[index]);
    return this.heights[level];
  }
}
