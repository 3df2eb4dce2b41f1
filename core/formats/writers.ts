import type { Transcript } from '../transcript.ts';
import { writeJson } from './json.ts';
import { writeRttm } from './rttm.ts';
import { writeSrt, writeVtt } from './subtitles.ts';
import { writeTxt } from './txt.ts';

export type Format = 'txt' | 'json' | 'srt' | 'vtt' | 'rttm';

/** One writer for each format, by file extension. */
export const WRITERS: Record<Format, (transcript: Transcript, recordingName: string) => string> = {
  txt: writeTxt,
  json: writeJson,
  srt: writeSrt,
  vtt: writeVtt,
  rttm: writeRttm,
};
