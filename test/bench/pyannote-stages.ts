import { deepStrictEqual, ok } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum, toUnit } from '../../core/numbers.ts';
import { readTranscripts } from '../../core/readers/read.ts';
import { scoreTurns } from '../../core/scoring/speaker-errors.ts';
import { ANY_COUNT } from '../../core/turns.ts';
import { readPlda } from '../../main/engine/plda-files.ts';
import { linkCentroids } from '../../native-models/baselines/centroids.ts';
import {
  labelVoices,
  LINKAGE_CUT,
  localVoices,
  turnsOfLabels,
} from '../../native-models/baselines/community.ts';
import { pldaFeatures, vbx } from '../../native-models/baselines/vbx.ts';
import { readNpy } from '../../native-models/checkpoint/npy.ts';
import { countSpeakers, reconstruct } from '../../native-models/diarization/reconstruction.ts';
import { FRAME_MS, LOCAL_SPEAKERS, WINDOW_FRAMES } from '../../native-models/speech/segmentation.ts';

const inOrderOfAppearance = (labels) => [...labels].map((label) => [...new Set(labels)].indexOf(label));
const furthest = (ours, theirs) => Math.max(...ours.map((value, index) => Math.abs(value - theirs[index])));

/** Every stage after the networks, against the values of pyannote's community-1. Throws if they differ. */
export async function checkAgainstPyannote(folder) {
  const bytesOf = (name) => readFileSync(join(folder, `pipeline_${name}`));
  const golden = (name) => readNpy(name, bytesOf(`${name}.npy`));
  const [activity, labels, embeddings] = ['segmentation_data', 'hard_clusters', 'embeddings_data'].map(
    golden,
  );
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
  const plda = await readPlda(folder);
  const voices = localVoices(windows, Infinity);
  const places = voices.map(({ window, local }) => window * LOCAL_SPEAKERS + local);
  const prints = places.map((place) =>
    Float32Array.from(embeddings.subarray(256 * place, 256 * (place + 1))),
  );
  const clean = prints.filter((_, index) => voices[index].isClean);
  deepStrictEqual(
    clean.flatMap((print) => [...print]),
    [...golden('train_embeddings')],
  );

  const first = linkCentroids(clean.map(toUnit), LINKAGE_CUT);
  const theirFirst = [...golden('ahc_clusters')];
  deepStrictEqual(first, inOrderOfAppearance(theirFirst));
  const features = clean.map((print) => pldaFeatures(plda, print));
  // pyannote diagonalises again, which may turn an axis round.
  const featureGap = furthest(
    features.flatMap((row) => [...row].map(Math.abs)),
    golden('plda_features').map(Math.abs),
  );
  const { shares, priors } = vbx(features, plda.psi, theirFirst);
  const vbxGap = Math.max(
    furthest(
      shares.flatMap((row) => [...row]),
      golden('vbx_gamma'),
    ),
    furthest(priors, golden('vbx_pi')),
  );
  ok(featureGap < 1e-4 && vbxGap < 1e-4, `PLDA differs by ${featureGap}, and VBx by ${vbxGap}`);
  const found = labelVoices(voices, prints, plda, ANY_COUNT);
  deepStrictEqual(inOrderOfAppearance(found), inOrderOfAppearance(places.map((place) => labels[place])));

  const counts = countSpeakers(windows, () => 1);
  const expectedCounts = golden('speaker_counting_data');
  // pyannote pads the end with frames that no window covers.
  deepStrictEqual(
    [...expectedCounts],
    range(expectedCounts.length).map((frame) => counts[frame] ?? 0),
  );
  const labelOf = (window, local) => labels[window * LOCAL_SPEAKERS + local];
  const turns = reconstruct(windows, labelOf, counts, { weightOf: () => 1, edgeMs: (frame) => frame });
  const expected = golden('discrete_diarization_data');
  const actual = new Float64Array(expected.length);
  for (const { speakerId, startMs: from, endMs: to } of turns)
    for (let frame = from; frame < to; frame++)
      actual[(frame * expected.length) / expectedCounts.length + speakerId] = 1;
  deepStrictEqual(actual, expected);

  const reference = readTranscripts('a.rttm', bytesOf('expected.rttm')).imported[0].transcript.turns;
  const hypothesis = turnsOfLabels(windows, voices, found, Infinity).overlapping;
  const { der } = scoreTurns([{ id: '', reference, hypothesis }], { collarMs: 0, overlap: 'score' });
  return { prints: prints.length, frames: expectedCounts.length, featureGap, vbxGap, der };
}
