/** A waveform is one byte for each stretch of this length. */
export const PEAK_MS = 10;

/** Three steps to the decibel, so that a very quiet tape keeps its shape. */
const STEPS_PER_DECADE = 60;

export const levelOf = (amplitude: number): number =>
  Math.max(0, Math.min(255, Math.round(255 + STEPS_PER_DECADE * Math.log10(amplitude))));

export const amplitudeOf = (level: number): number =>
  level === 0 ? 0 : 10 ** ((level - 255) / STEPS_PER_DECADE);
