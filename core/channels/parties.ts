import { groupBy } from '../lists.ts';
import { argmax, quantile } from '../numbers.ts';
import { spansOfFrames } from '../spans.ts';
import type { Turn } from '../transcript.ts';
import { FRAME_MS, type ChannelMeter } from './meter.ts';
import { linkedSets, soundsOf } from './mix.ts';
import { strideMsOf } from './stacking.ts';
import type { Channel } from './tracks.ts';

/** A channel is judged by its loudest frame this near, so that it is not lost between two syllables. */
const REACH_FRAMES = 10;
/** Two channels whose balance shifts by less than this hear the same person. */
const SAME_PARTY_DB = 6;

function balanceShiftDb(meter: ChannelMeter, a: number, b: number): number {
  const [loudA, loudB] = [a, b].map((index) => meter.levelDb(index, 0.95) - 10);
  const balances = meter.levels[a].flatMap((level, frame) =>
    level > loudA || meter.levels[b][frame] > loudB ? level - meter.levels[b][frame] : [],
  );
  return quantile(balances, 0.99) - quantile(balances, 0.01);
}

/**
 * Takes each track for one person, or where there is one track, each channel. Gives the times, among the stacked
 * sources, at which any speech is that person's: all of their own source, or where microphones hear each other,
 * the times at which theirs is the nearest to its own full level.
 */
export function partiesOf(channels: readonly Channel[], meter: ChannelMeter, durationMs: number): Turn[] {
  const sounds = soundsOf(meter);
  const live = sounds.flat().sort((a, b) => a - b);
  const isByTrack = groupBy(live, (index) => channels[index].track).size > 1;
  const parties = linkedSets(live, (a, b) =>
    isByTrack ? channels[a].track === channels[b].track : balanceShiftDb(meter, a, b) < SAME_PARTY_DB,
  );
  return sounds.flatMap((sound, source) => {
    const fullDb = sound.map((index) => meter.levelDb(index, 0.99));
    const speakerIds = sound.map((index) => 1 + parties.findIndex((party) => party.includes(index)));
    const loudest = meter.levels[0].map((_, frame) => {
      const near = (index: number) =>
        meter.levels[index].slice(Math.max(frame - REACH_FRAMES, 0), frame + REACH_FRAMES);
      return speakerIds[argmax(sound.map((index, place) => Math.max(...near(index)) - fullDb[place]))];
    });
    const edgeMs = (frame: number): number => source * strideMsOf(durationMs) + frame * FRAME_MS;
    return [...new Set(speakerIds)].flatMap((speakerId) =>
      spansOfFrames(loudest.length, (frame) => loudest[frame] === speakerId, edgeMs).map((span) => ({
        ...span,
        speakerId,
      })),
    );
  });
}
