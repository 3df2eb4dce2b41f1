import type { Command } from 'commander';
import { printable } from '../../core/editing/withholding.ts';
import { clockTime } from '../../core/formats/clock.ts';
import { timecodeAt } from '../../core/timecode.ts';
import { probeMedia } from '../media/probe.ts';

export function addInfoCommand(program: Command): void {
  program
    .command('info')
    .description("list a recording's length, timecode and audio tracks")
    .argument('<file>', 'an audio or video file')
    .action(async (path: string) => {
      const { format, statedMs, hasPicture, timecode, tracks } = await probeMedia(path);
      console.log(`${format}, ${clockTime(statedMs)}${hasPicture ? ', with picture' : ''}`);
      if (timecode) console.log(`timecode ${timecodeAt(timecode, 0)} at ${timecode.rate} fps`);
      for (const [index, { codec, layout, language, title }] of tracks.entries())
        console.log(
          printable(`track ${index + 1}: ${[codec, layout, language, title].filter(Boolean).join(', ')}`),
        );
    });
}
