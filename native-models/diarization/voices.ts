import { groupBy, last, splitRuns } from '../../core/lists.ts';
import { argmax, range } from '../../core/numbers.ts';
import { crop, spansOfFrames, totalMs, union, type Span } from '../../core/spans.ts';
import {
  FRAME_MS,
  frameStartMs,
  LOCAL_SPEAKERS,
  STEP_FRAMES,
  WINDOW_FRAMES,
  type LocalWindow,
} from '../speech/segmentation.ts';

/** Frames [from, to) of the recording, in which one window hears one of its local speakers without a pause. */
export interface Run {
  readonly window: number;
  readonly local: number;
  readonly from: number;
  readonly to: number;
}

/** A few seconds of one person's unbroken speech: what gets a voice print, and then a speaker. */
export interface Voice {
  readonly runs: readonly Run[];
  readonly clip: readonly Span[];
  /** The clip's length, or zero if the person is only ever heard under someone else. */
  readonly aloneMs: number;
}

export type Pair = readonly [number, number];

/** Voices, by index, that one window takes for the same person, and for different people. */
export interface Relations {
  readonly same: readonly Pair[];
  readonly different: readonly Pair[];
}

const framesIn = (timeMs: number): number => Math.round(timeMs / FRAME_MS);
/** Segmentation misses a change between similar voices. Such changes fall in pauses, so voices end at pauses. */
const PAUSE_FRAMES = framesIn(200);
const LONGEST_FRAMES = framesIn(5000);
const SHORTEST_ALONE_MS = 250;
const MARGIN_FRAMES = Math.floor((WINDOW_FRAMES - STEP_FRAMES) / 2);

/**
 * Cuts the speech into voices. Each window speaks for its middle, and the middles tile the recording, so
 * each second is in one clip. pyannote passes it through its speaker network up to thirty times.
 */
export function findVoices(windows: readonly LocalWindow[], durationMs: number): Voice[] {
  const utterances: Run[][] = [];
  let reaching: Run[][] = [];
  windows.forEach(({ startFrame }, window) => {
    const from = startFrame + (window === 0 ? 0 : MARGIN_FRAMES);
    const to = startFrame + (window === windows.length - 1 ? WINDOW_FRAMES : MARGIN_FRAMES + STEP_FRAMES);
    const open = reaching;
    reaching = [];
    for (const run of runsWithin(windows, window, from, to)) {
      const agreements = run.from === from ? open.map((runs) => agreement(windows, last(runs), run)) : [];
      const best = argmax(agreements);
      const utterance = agreements[best] > 0.5 ? open.splice(best, 1)[0] : [];
      if (utterance.push(run) === 1) utterances.push(utterance);
      if (run.to === to) reaching.push(utterance);
    }
  });
  return utterances
    .flatMap(cutEvenly)
    .map((runs) => voiceOf(runs, windows, durationMs))
    .filter((voice) => voice.clip.length > 0);
}

const maskAt = ({ startFrame, talking }: LocalWindow, frame: number): number => talking[frame - startFrame];

function runsWithin(windows: readonly LocalWindow[], window: number, from: number, to: number): Run[] {
  const { startFrame, talking } = windows[window];
  return range(LOCAL_SPEAKERS).flatMap((local) => {
    const heard = range(WINDOW_FRAMES).filter((frame) => talking[frame] & (1 << local));
    return splitRuns(heard, (frame, run) => frame - last(run) > PAUSE_FRAMES)
      .map((run) => ({
        window,
        local,
        from: Math.max(startFrame + run[0], from),
        to: Math.min(startFrame + last(run) + 1, to),
      }))
      .filter((run) => run.to > run.from);
  });
}

/** The share of two neighbouring windows' speech, around where they meet, that both give to these speakers. */
function agreement(windows: readonly LocalWindow[], earlier: Run, later: Run): number {
  let [both, either] = [0, 0];
  for (let frame = later.from - MARGIN_FRAMES / 2; frame < later.from + MARGIN_FRAMES / 2; frame++) {
    const [before, after] = [earlier, later].map(
      ({ window, local }) => (maskAt(windows[window], frame) >> local) & 1,
    );
    both += before & after;
    either += before | after;
  }
  return both / Math.max(either, 1);
}

function cutEvenly(utterance: readonly Run[]): Run[][] {
  const [start, length] = [utterance[0].from, last(utterance).to - utterance[0].from];
  const count = Math.ceil(length / LONGEST_FRAMES);
  const edge = (piece: number): number => start + Math.round((piece * length) / count);
  return range(count).map((piece) =>
    utterance
      .filter((run) => run.to > edge(piece) && run.from < edge(piece + 1))
      .map((run) => ({
        ...run,
        from: Math.max(run.from, edge(piece)),
        to: Math.min(run.to, edge(piece + 1)),
      })),
  );
}

function voiceOf(runs: readonly Run[], windows: readonly LocalWindow[], durationMs: number): Voice {
  const where = (test: (mask: number, own: number) => boolean): Span[] => {
    const spans = runs.flatMap(({ window, local, from, to }) =>
      spansOfFrames(
        to - from,
        (frame) => test(maskAt(windows[window], from + frame), 1 << local),
        (frame) => frameStartMs(from + frame),
      ),
    );
    return crop(union(spans), { startMs: 0, endMs: durationMs });
  };
  const alone = where((mask, own) => mask === own);
  return totalMs(alone) >= SHORTEST_ALONE_MS
    ? { runs, clip: alone, aloneMs: totalMs(alone) }
    : { runs, clip: where((mask, own) => (mask & own) > 0), aloneMs: 0 };
}

/** For each window, the runs in its middle with the index of each one's voice. */
export function runsByWindow(voices: readonly Voice[]): Map<number, (Run & { voice: number })[]> {
  return groupBy(
    voices.flatMap(({ runs }, voice) => runs.map((run) => ({ ...run, voice }))),
    (run) => run.window,
  );
}

export function relate(voices: readonly Voice[]): Relations {
  const [same, different] = [new Map<string, Pair>(), new Map<string, Pair>()];
  for (const runs of runsByWindow(voices).values()) {
    for (const a of runs) {
      for (const b of runs) {
        if (a.voice < b.voice)
          (a.local === b.local ? same : different).set(`${a.voice} ${b.voice}`, [a.voice, b.voice]);
      }
    }
  }
  return { same: [...same.values()], different: [...different.values()] };
}

/** Cuts a clip to `length` samples, or repeats it until it has them. */
export function fitLength(samples: Float32Array, length: number): Float32Array {
  const fitted = new Float32Array(length);
  for (let offset = 0; offset < length; offset += samples.length)
    fitted.set(samples.subarray(0, length - offset), offset);
  return fitted;
}
