import { rmSync } from 'node:fs';
import { SAMPLE_RATE } from '../../core/audio.ts';
import type { AudioChoice } from '../../core/channels/tracks.ts';
import type { ClipFormat } from '../../core/formats/catalogue.ts';
import { inSeconds } from '../../core/formats/clock.ts';
import { crop, lengthMs, type Span } from '../../core/spans.ts';
import { scratchFile } from '../folders.ts';
import { decodeMedia, type Reading } from './decode.ts';
import { withInput } from './evening.ts';
import { inputOf, runFfmpegOrFail } from './ffmpeg.ts';
import { mixing, silencing, soundCopyAt, trimmedTo } from './mixer.ts';

const ENCODINGS: Record<ClipFormat, string> = {
  mp3: '-q:a 2 -f mp3',
  wav: '-c:a pcm_s24le -rf64 auto -f wav',
  mp4: '-c:a aac -ar 48000 -b:a 192k -movflags +faststart -f mp4',
};

/** A stretch of the source itself, without its tags. What is `silenced` is blacked out too, as lips can be read. */
export function writeClip(
  path: string,
  { probe, mix, slips }: Reading,
  { span, format, silenced }: { span: Span; format: ClipFormat; silenced: readonly Span[] },
  target: string,
): Promise<void> {
  const withheld = crop(silenced, span);
  const isStereo = mix.played.length === 2 && mix.remarks.length === 0;
  const blends = isStereo ? mix.played.map((channel) => [{ ...channel, gain: 1 }]) : [mix.played];
  const hasPicture = format === 'mp4' && probe.hasPicture;
  const blackouts = withheld.map(
    ({ startMs, endMs }) =>
      `drawbox=t=fill:c=black:enable='between(t,${inSeconds(startMs - span.startMs)},${inSeconds(endMs - span.startMs)})'`,
  );
  const pictureFilters = [
    'yadif=deint=interlaced',
    'scale=2*trunc(iw/2):2*trunc(ih/2)',
    'format=yuv420p',
    ...blackouts,
  ];
  // A broadcast stream has no index, so the seek stops well short, and the picture is decoded from there.
  const leadMs = Math.min(span.startMs, 15_000);
  const trim = `trim=${inSeconds(leadMs)}:${inSeconds(leadMs + lengthMs(span))},setpts=PTS-${inSeconds(leadMs)}/TB`;
  const output = {
    blends,
    filters: [...silencing(withheld), ...trimmedTo(span)],
    options: [
      ...(hasPicture
        ? ['-map', '1:V:0', '-vf', [trim, ...pictureFilters].join(','), '-crf', '18', '-preset', 'veryfast']
        : []),
      ...['-ac', String(blends.length), ...ENCODINGS[format].split(' '), `file:${target}`],
    ],
  };
  const picture = hasPicture ? ['-ss', inSeconds(span.startMs - leadMs), ...inputOf(path)] : [];
  return withInput(path, probe, slips, undefined, (input) =>
    runFfmpegOrFail(mixing(input, [output], picture), `${path}: the clip cannot be made`),
  );
}

/** A playback copy with some stretches silenced. */
export const writeSilenced = (soundCopy: string, silenced: readonly Span[], target: string): Promise<void> =>
  runFfmpegOrFail(
    [...inputOf(soundCopy), '-af', silencing(silenced).join(','), ...soundCopyAt(target)],
    'The sound cannot be silenced',
  );

/** The whole recording as corpora have it: 16 kHz mono 16-bit WAV. */
export async function writeCorpusWav(
  path: string,
  target: string,
  silenced: readonly Span[],
  choice: AudioChoice,
) {
  const samples = scratchFile('f32');
  const decoded = await decodeMedia(path, samples, { choice, onProgress: () => undefined }).finally(() =>
    rmSync(samples, { force: true }),
  );
  const { probe, mix, slips } = decoded.reading;
  const output = {
    blends: [mix.played],
    filters: silencing(silenced),
    options: [
      ...`-ac 1 -ar ${SAMPLE_RATE} -c:a pcm_s16le -bitexact -rf64 auto -f wav`.split(' '),
      `file:${target}`,
    ],
  };
  await withInput(path, probe, slips, undefined, (input) =>
    runFfmpegOrFail(mixing(input, [output]), `${path}: the WAV file cannot be made`),
  );
  return decoded;
}
