import { inputOf, runFfmpegOrFail, type FfmpegWatch } from './ffmpeg.ts';

/**
 * A small, silent copy of a video in VP8, which every build of Chromium plays. It keeps the source's clock,
 * and has a key frame every second so that a click on a word finds its picture at once.
 */
export async function copyPicture(path: string, target: string, watch: FfmpegWatch): Promise<void> {
  await runFfmpegOrFail(
    [
      ...[...inputOf(path), '-map', '0:V:0', '-map_metadata', '-1'],
      ...[
        '-vf',
        'yadif=deint=interlaced,fps=25:start_time=0,scale=2*trunc(180*dar):360,setsar=1,format=yuv420p',
      ],
      ...['-c:v', 'libvpx', '-deadline', 'realtime', '-cpu-used', '16', '-b:v', '400k', '-g', '25'],
      ...['-f', 'webm', `file:${target}`],
    ],
    `${path}: the picture cannot be read`,
    watch,
  );
}
