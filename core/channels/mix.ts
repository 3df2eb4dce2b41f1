import { groupBy } from '../lists.ts';
import { sum } from '../numbers.ts';
import type { ChannelMeter } from './meter.ts';
import { channelsOf, type AudioChoice, type Channel, type Track } from './tracks.ts';

/** A sum of channels. */
export type Blend = readonly (Channel & { readonly gain: number })[];

/** What is done about an awkward file. `{which}` counts channels through all tracks, or else tracks. */
export const REMARKS = {
  unused: 'Left out as silence, tone, hiss or timecode: channel {which}.',
  inverted: 'Inverted, and mixed so that it does not cancel: channel {which}.',
  centre: 'The centre channel is favoured over the music and effects around it.',
  apart: 'Heard one by one, as they hold different sound: channels {which}.',
  tracks: 'Mixed together: tracks {which}.',
  skipped: 'Not transcribed, being in another language or unreadable: track {which}.',
} as const;

export interface Remark {
  readonly kind: keyof typeof REMARKS;
  readonly which: string;
}

export const wordRemark = ({ kind, which }: Remark): string => REMARKS[kind].replace('{which}', which);

export interface Mix {
  /** Each is recognised by itself, so that neither music nor another talker buries it. */
  readonly sources: readonly Blend[];
  readonly played: Blend;
  readonly remarks: readonly Remark[];
}

/** Far enough from 1 that no polarity cancels, even one that changes along the tape. */
const OPPOSED_GAIN = 0.4;
/** Low enough to unbury the dialogue, and high enough to keep what is said only there. */
const AROUND_CENTRE_GAIN = 0.18;

const scaled = (blend: Blend): Blend => {
  const total = sum(blend.map(({ gain }) => Math.abs(gain)));
  return blend.map((channel) => ({ ...channel, gain: channel.gain / total }));
};

export function evenMix(channels: readonly Channel[]): Mix {
  const blend = scaled(channels.map((channel) => ({ ...channel, gain: 1 })));
  return { sources: [blend], played: blend, remarks: [] };
}

/** Sets of items that are linked, directly or through others, in the order of their first items. */
export function linkedSets(
  items: readonly number[],
  areLinked: (a: number, b: number) => boolean,
): number[][] {
  let sets: number[][] = [];
  for (const item of items) {
    const linked = sets.filter((set) => set.some((other) => areLinked(other, item)));
    sets = [...sets.filter((set) => !linked.includes(set)), [...linked.flat(), item].sort((a, b) => a - b)];
  }
  return sets.sort(([a], [b]) => a - b);
}

/** The metered channels that may hold speech, in sets that hold the same sound. */
export function soundsOf(meter: ChannelMeter): number[][] {
  const lively = [...meter.levels.keys()].filter((index) => meter.liveliness(index) > 0);
  const peaksDb = lively.map((index) => meter.levelDb(index, 1));
  // Codecs fill an empty channel with a faint, restless noise.
  const floorDb = Math.min(Math.max(...peaksDb) - 50, -80);
  return linkedSets(
    lively.filter((_, place) => peaksDb[place] > floorDb),
    (a, b) => meter.shareSound(a, b),
  );
}

/** How to hear and play the `channels` that `meter` has listened to, so that no speech in any of them is lost. */
export function planMix(tracks: readonly Track[], channels: readonly Channel[], meter: ChannelMeter): Mix {
  const sounds = soundsOf(meter);
  if (sounds.length === 0) return evenMix(channels);
  const all = channelsOf(tracks);
  const numbersOf = (indices: readonly number[]): number[] =>
    indices.map(
      (index) => 1 + all.findIndex(({ track }) => track === channels[index].track) + channels[index].place,
    );

  const inverted: number[] = [];
  const sources = sounds.map((sound) => {
    const centre = sound.find((index) => channels[index].isCentre);
    const gains = new Map<number, number>();
    for (const index of sound) {
      const opposite = [...gains.keys()].find((earlier) => meter.polarity(earlier, index).cancels);
      let gain = centre === undefined || index === centre ? 1 : AROUND_CENTRE_GAIN;
      if (opposite !== undefined && index !== centre) {
        const louderDb = Math.max(meter.levelDb(index, 0.95) - meter.levelDb(opposite, 0.95), 0);
        const sign =
          Math.sign(gains.get(opposite) ?? 1) * (meter.polarity(opposite, index).agreement < 0 ? -1 : 1);
        gain *= sign * OPPOSED_GAIN * 10 ** (-louderDb / 20);
        inverted.push(index);
      }
      gains.set(index, gain);
    }
    return scaled([...gains].map(([index, gain]) => ({ ...channels[index], gain })));
  });

  // Timecode with drop-outs is searched for speech like any other sound, but nobody wants to hear it.
  const topDb = Math.max(...sounds.map(([first]) => meter.levelDb(first, 0.99)));
  const isDin = ([first]: number[]): boolean =>
    meter.liveliness(first) < 0.02 && meter.levelDb(first, 0.5) > topDb - 15;
  const audible = sources.filter((_, index) => !isDin(sounds[index]) || sounds.every(isDin));

  const used = sounds.flat();
  const mixedTracks = sources.flatMap((blend) => {
    const own = [...groupBy(blend, ({ track }) => track + 1).keys()];
    return own.length > 1 ? own : [];
  });
  const hasCentre = sources.some((blend) => blend.length > 1 && blend.some(({ isCentre }) => isCentre));
  const remarks: Remark[] = [
    {
      kind: 'unused',
      which: numbersOf([...channels.keys()].filter((index) => !used.includes(index))).join(', '),
    },
    { kind: 'inverted', which: numbersOf(inverted).join(', ') },
    { kind: 'centre', which: hasCentre ? '3' : '' },
    {
      kind: 'apart',
      which: sounds.length > 1 ? sounds.map((sound) => numbersOf(sound).join('+')).join(', ') : '',
    },
    { kind: 'tracks', which: mixedTracks.join(', ') },
  ];
  return { sources, played: scaled(audible.flat()), remarks: remarks.filter(({ which }) => which) };
}

/** No track is passed over in silence, unless the user has chosen another. */
export function skippedTracks(
  tracks: readonly Track[],
  channels: readonly Channel[],
  choice: AudioChoice,
): Remark[] {
  const skipped = tracks.flatMap(({ language, codec }, index) =>
    channels.some(({ track }) => track === index) ? [] : `${index + 1} (${language ?? codec})`,
  );
  const isChosen = choice.track !== null || choice.channel === 'centre' || typeof choice.channel === 'number';
  return skipped.length > 0 && !isChosen ? [{ kind: 'skipped', which: skipped.join(', ') }] : [];
}
