import { mean, quantile, range } from '../numbers.ts';

export const METER_RATE = 8000;
export const FRAME_MS = 20;

const FRAME_SAMPLES = (METER_RATE * FRAME_MS) / 1000;
const BLOCK_FRAMES = 50;
/** One pole at about 250 Hz, so that hum does not hide the speech above it. */
const HUM_FILTER = 0.18;
const SILENCE = 1e-14;

/** Speech rises or falls by this much from one sound to the next. Tone, timecode and hiss never do. */
const CHANGE_DB = 4;
const CHANGE_FRAMES = 3;
const FEWEST_CHANGES = 8;
/** A telephone's echo comes up to this much later. */
const LONGEST_LAG_FRAMES = 15;
const MOST_COMPARED_FRAMES = 100_000;

/** Listens to several channels at once, and says how each behaves and how they belong together. */
export class ChannelMeter {
  /** Each channel's level in each frame, in decibels. */
  readonly levels: number[][];
  /** For each pair of channels, the correlation of their waves in each second in which it is strong. */
  private readonly agreements: number[][];
  private readonly hums: Float32Array;
  private readonly frame: Float32Array;
  private readonly products: Float64Array;
  private filled = 0;

  constructor(readonly count: number) {
    this.levels = range(count).map(() => []);
    this.agreements = range(count * count).map(() => []);
    this.hums = new Float32Array(count);
    this.frame = new Float32Array(count * FRAME_SAMPLES);
    this.products = new Float64Array(count * count);
  }

  /** Takes the next of the interleaved samples, however many. */
  hear(samples: Float32Array): void {
    for (let used = 0; used < samples.length;) {
      const part = samples.subarray(used, used + this.frame.length - this.filled);
      this.frame.set(part, this.filled);
      used += part.length;
      this.filled = (this.filled + part.length) % this.frame.length;
      if (this.filled === 0) this.measureFrame();
    }
  }

  /** The share of frames in which the level changes as speech does; zero where there are too few for a word. */
  liveliness(channel: number): number {
    const levels = this.levels[channel];
    let changes = 0;
    for (let frame = CHANGE_FRAMES; frame < levels.length; frame++)
      if (Math.abs(this.change(channel, frame)) > CHANGE_DB) changes++;
    return changes < FEWEST_CHANGES ? 0 : changes / levels.length;
  }

  levelDb(channel: number, fraction: number): number {
    return quantile(this.levels[channel], fraction);
  }

  /** Whether two channels hold the same sound, at whatever level, delay or polarity: their levels move together. */
  shareSound(a: number, b: number): boolean {
    const margin = LONGEST_LAG_FRAMES + CHANGE_FRAMES;
    const usable = this.levels[a].length - 2 * margin;
    const step = Math.ceil((usable * this.count) / MOST_COMPARED_FRAMES);
    const byChance = 3 / Math.sqrt(usable / step);
    // A clip this short proves nothing, and most channels belong together.
    if (usable < 2 * BLOCK_FRAMES) return true;
    return range(2 * LONGEST_LAG_FRAMES + 1).some((turn) => {
      const lag = turn % 2 ? (turn + 1) / 2 : -turn / 2;
      let [shared, ownA, ownB] = [0, SILENCE, SILENCE];
      for (let frame = margin; frame < margin + usable; frame += step) {
        const [x, y] = [this.change(a, frame), this.change(b, frame + lag)];
        shared += x * y;
        ownA += x * x;
        ownB += y * y;
      }
      return shared / Math.sqrt(ownA * ownB) > 0.15 + byChance;
    });
  }

  /** How the waves of channel `a` and a later one agree: whether they ever cancel, and from -1 to 1 on the whole. */
  polarity(a: number, b: number): { cancels: boolean; agreement: number } {
    const seconds = this.agreements[a * this.count + b];
    const opposed = seconds.filter((agreement) => agreement < 0).length;
    return {
      cancels: opposed > Math.min(1, seconds.length / 2),
      agreement: (mean(seconds) * seconds.length * BLOCK_FRAMES) / this.levels[a].length,
    };
  }

  /** Limited, as a step out of digital silence would outweigh all others. */
  private change(channel: number, frame: number): number {
    const levels = this.levels[channel];
    return Math.max(-12, Math.min(12, levels[frame] - levels[frame - CHANGE_FRAMES]));
  }

  private measureFrame(): void {
    const { count, frame, hums, products } = this;
    for (let channel = 0; channel < count; channel++) {
      let [hum, energy] = [hums[channel], 0];
      for (let index = channel; index < frame.length; index += count) {
        hum += HUM_FILTER * (frame[index] - hum);
        frame[index] -= hum;
        energy += frame[index] * frame[index];
      }
      // A float source can hold NaN.
      hums[channel] = Number.isFinite(hum) ? hum : 0;
      this.levels[channel].push(
        10 * Math.log10((Number.isFinite(energy) ? energy : 0) / FRAME_SAMPLES + SILENCE),
      );
    }
    // With more channels, fewer samples are compared, so that the work grows only as the channels do.
    for (let at = 0; at < frame.length; at += count * count)
      for (let a = 0; a < count; a++)
        for (let b = a; b < count; b++) products[a * count + b] += frame[at + a] * frame[at + b];
    if (this.levels[0].length % BLOCK_FRAMES === 0) this.measureBlock();
  }

  private measureBlock(): void {
    const { count, products } = this;
    for (let a = 0; a < count; a++) {
      for (let b = a + 1; b < count; b++) {
        const agreement =
          products[a * count + b] / Math.sqrt(products[a * count + a] * products[b * count + b]);
        if (Math.abs(agreement) > 0.5) this.agreements[a * count + b].push(agreement);
      }
    }
    products.fill(0);
  }
}
