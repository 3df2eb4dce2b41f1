import { UserError } from '../errors.ts';
import { range } from '../numbers.ts';

export interface Track {
  /** Zero if ffmpeg cannot decode it. */
  readonly channels: number;
  readonly layout: string;
  readonly codec: string;
  readonly language: string | null;
  readonly title: string;
}

export const CHANNEL_RULES = ['auto', 'mix', 'each', 'centre'] as const;

/** Tracks and channels count from 1. Without a track, a channel's number runs on through all the tracks. */
export interface AudioChoice {
  readonly track: number | null;
  readonly channel: (typeof CHANNEL_RULES)[number] | number;
}

export const AUTOMATIC: AudioChoice = { track: null, channel: 'auto' };

/** The most that ffmpeg's mixer takes. */
const MOST_CHANNELS = 64;

export interface Channel {
  /** Both count from 0. */
  readonly track: number;
  readonly place: number;
  readonly isCentre: boolean;
}

/** In every such layout, the centre follows left and right. */
const hasCentre = ({ layout }: Track): boolean =>
  /^(?:3\.[01]|[4-9]\.\d|22\.2|hexagonal|octagonal)/.test(layout);

export const channelsOf = (tracks: readonly Track[]): Channel[] =>
  tracks.flatMap((own, track) =>
    range(own.channels).map((place) => ({ track, place, isCentre: place === 2 && hasCentre(own) })),
  );

/** Of tracks that are tagged with different languages, only the first language's: the others are dubs. */
export function chosenChannels(tracks: readonly Track[], { track, channel }: AudioChoice): Channel[] {
  if (track !== null && track > tracks.length)
    throw new UserError(`there is no audio track ${track}; the file has ${tracks.length}`);
  const language = tracks.find((own) => own.channels > 0 && own.language !== null)?.language;
  const offered = channelsOf(tracks).filter((each) =>
    track === null
      ? channel !== 'auto' || [null, language].includes(tracks[each.track].language)
      : each.track === track - 1,
  );
  if (offered.length === 0)
    throw new UserError(`ffmpeg cannot decode its audio (${tracks[(track ?? 1) - 1].codec})`);
  if (typeof channel === 'number') {
    if (channel > offered.length)
      throw new UserError(`there is no channel ${channel}, only ${offered.length}`);
    return [offered[channel - 1]];
  }
  if (channel === 'centre') {
    const centre = offered.find(({ isCentre }) => isCentre);
    if (!centre) throw new UserError('there is no centre channel');
    return [centre];
  }
  if (offered.length > MOST_CHANNELS)
    throw new UserError(
      `it has ${offered.length} channels, and at most ${MOST_CHANNELS} are read at once; choose a track`,
    );
  return offered;
}
