import { findFfmpeg } from '../media/ffmpeg.ts';
import { missingProgram, tryToInstall } from './system-programs.ts';

if (!findFfmpeg()) {
  tryToInstall('ffmpeg');
  if (!findFfmpeg()) {
    console.error(`error: ${missingProgram('ffmpeg').message}`);
    process.exit(1);
  }
}
