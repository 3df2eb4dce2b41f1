import { describe, expect, test } from 'vitest';
import { attribute } from '../../core/attribution.ts';
import { range } from '../../core/numbers.ts';
import { totalMs, union } from '../../core/spans.ts';
import { ANY_COUNT } from '../../core/turns.ts';
import { clusterVoices } from '../../native-models/diarization/clustering.ts';
import { countSpeakers, reconstruct } from '../../native-models/diarization/reconstruction.ts';
import { findVoices } from '../../native-models/diarization/voices.ts';
import { STEP_FRAMES, WINDOW_FRAMES } from '../../native-models/speech/segmentation.ts';
import { say } from '../support/words.ts';

const turn = (speakerId, startMs, endMs) => ({ speakerId, startMs, endMs });

describe("words' speakers", () => {
  const speakersOf = (words, turns) =>
    attribute(words, turns)
      .map((word) => word.speakerId)
      .join('');

  test("a sentence's last word stays with it when the turn ends early", () => {
    expect(
      speakersOf(say('Where were you then? At home, alone.'), [turn(1, 0, 880), turn(2, 880, 2100)]),
    ).toBe('1111222');
  });

  test("a sentence's first word stays with it when timed early", () => {
    const words = [...say('Not so well. Let'), ...say('me explain.', 2000)];
    expect(speakersOf(words, [turn(1, 0, 900), turn(2, 900, 1300), turn(1, 2000, 2600)])).toBe('111111');
  });

  test('a one-word answer, and an interruption in mid-sentence, get their own speaker', () => {
    expect(
      speakersOf(say('Was it? Yes. I see.'), [turn(1, 0, 600), turn(2, 600, 900), turn(1, 900, 1500)]),
    ).toBe('11211');
    expect(speakersOf(say('and then we wait a moment please'), [turn(1, 0, 900), turn(2, 900, 2100)])).toBe(
      '1112222',
    );
  });

  test('a word outside every turn goes to the nearest, and one without any turns still has a speaker', () => {
    expect(speakersOf(say('Right.', 8000), [turn(1, 0, 1000), turn(2, 9000, 9500)])).toBe('2');
    expect(speakersOf(say('Hello there.'), [])).toBe('11');
  });
});

describe('counting speakers', () => {
  /** Turns of three clips each. `shared` is what all people have in common, `noise` what no two clips do. */
  function recording(people, turns, { shared, noise }) {
    let seed = 7;
    const direction = () =>
      range(192).map(() => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5);
    const [room, own] = [direction(), range(people).map(direction)];
    const truth = range(3 * turns).map((clip) => Math.floor(clip / 3) % people);
    const voices = truth.map((_, clip) => ({
      runs: [{ window: Math.floor(clip / 2), local: people > 1 ? Math.floor(clip / 3) % 2 : 0 }],
      aloneMs: 3000,
    }));
    const prints = truth.map((person) =>
      Float32Array.from(
        direction(),
        (value, axis) => own[person][axis] + shared * room[axis] + noise * value,
      ),
    );
    return { truth, cluster: (count = ANY_COUNT) => clusterVoices(voices, prints, { count, proofMs: 0 }) };
  }
  const partition = (labels) => labels.map((label) => labels.indexOf(label));

  // Two people in the clean recording are more alike (0.53) than one person is to themselves in the noisy one (0.4).
  test.each([
    [2, { shared: 1.2, noise: 0.5 }],
    [2, { shared: 0.3, noise: 1.3 }],
    [1, { shared: 0.3, noise: 1.3 }],
    [40, { shared: 0.5, noise: 0.8 }],
  ])('%i in %o', (people, conditions) => {
    const { truth, cluster } = recording(people, 200, conditions);
    expect(partition(cluster())).toEqual(partition(truth));
  });

  test.each([
    [2, 2, 2],
    [6, 6, 6],
    [2, 9, 4],
    [5, Infinity, 5],
  ])('four people, told %d to %d', (least, most, found) => {
    expect(new Set(recording(4, 40, { shared: 0.5, noise: 0.8 }).cluster({ least, most })).size).toBe(found);
  });
});

describe('windows', () => {
  const windowOf = (startFrame, maskAt) => ({
    startFrame,
    talking: Uint8Array.from(range(WINDOW_FRAMES), (frame) => maskAt(startFrame + frame)),
  });

  test('are joined into overlapping turns, whatever numbers they give their speakers', () => {
    const [first, second] = [(frame) => Number(frame < 450), (frame) => Number(frame >= 400 && frame < 800)];
    const windows = [
      windowOf(0, (frame) => first(frame) + 2 * second(frame)),
      windowOf(STEP_FRAMES, (frame) => 4 * first(frame) + second(frame)),
    ];
    const labels = [
      [7, 8, -1],
      [8, -1, 7],
    ];
    const counts = countSpeakers(windows, () => 1);
    const turnsOf = (talkers) =>
      reconstruct(windows, (window, local) => labels[window][local], talkers, {
        weightOf: () => 1,
        edgeMs: (frame) => frame,
      });
    expect(turnsOf(counts)).toEqual([turn(7, 0, 450), turn(8, 400, 800)]);
    expect(turnsOf(counts.map((count) => Math.min(count, 1)))).toEqual([turn(7, 0, 450), turn(8, 450, 800)]);
  });

  test('pass each second of a monologue to the speaker network once', () => {
    const clips = findVoices(
      range(11).map((index) => windowOf(index * STEP_FRAMES, () => 1 << (index % 3))),
      59_000,
    ).flatMap((voice) => voice.clip);
    expect(totalMs(clips)).toBeGreaterThan(58_900);
    expect(totalMs(clips)).toBe(totalMs(union(clips)));
  });
});
