import { deepStrictEqual, ok } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum } from '../../core/numbers.ts';
import { countSpeakers, reconstruct } from '../../native-models/diarization/reconstruction.ts';
import { FRAME_MS, LOCAL_SPEAKERS, WINDOW_FRAMES } from '../../native-models/speech/segmentation.ts';

function readNpy(folder, name, TypedArray) {
  const file = readFileSync(join(folder, `pipeline_${name}.npy`));
  return new TypedArray(Uint8Array.from(file.subarray(10 + file.readUInt16LE(8))).buffer);
}

/** Counting and reconstruction, against the values of pyannote's community-1 at its own 1 s step. Throws if they differ. */
export function checkAgainstPyannote(folder) {
  const activity = readNpy(folder, 'segmentation_data', Float32Array);
  const labels = readNpy(folder, 'hard_clusters', Int8Array);
  const windows = range(labels.length / LOCAL_SPEAKERS).map((window) => ({
    startFrame: Math.round((window * 1000) / FRAME_MS),
    talking: Uint8Array.from(range(WINDOW_FRAMES), (frame) =>
      sum(
        range(LOCAL_SPEAKERS).map(
          (local) => activity[(window * WINDOW_FRAMES + frame) * LOCAL_SPEAKERS + local] << local,
        ),
      ),
    ),
  }));
  const counts = countSpeakers(windows, () => 1);
  const expectedCounts = readNpy(folder, 'speaker_counting_data', Uint8Array);
  // pyannote pads the end with frames that no window covers.
  deepStrictEqual(
    [...expectedCounts],
    range(expectedCounts.length).map((frame) => counts[frame] ?? 0),
  );

  const labelOf = (window, local) => labels[window * LOCAL_SPEAKERS + local];
  const turns = reconstruct(windows, labelOf, counts, { weightOf: () => 1, edgeMs: (frame) => frame });
  const expected = readNpy(folder, 'discrete_diarization_data', Float32Array);
  const speakers = expected.length / expectedCounts.length;
  const actual = new Float32Array(expected.length);
  for (const { speakerId, startMs: from, endMs: to } of turns) {
    for (let frame = from; frame < to; frame++) actual[frame * speakers + speakerId] = 1;
  }
  const differing = range(expected.length).filter((index) => actual[index] !== expected[index]);
  ok(
    differing.length === 0,
    `reconstruction differs in frames ${differing.map((index) => Math.floor(index / speakers))}`,
  );
  return `counting and reconstruction agree in all ${expectedCounts.length} frames`;
}
