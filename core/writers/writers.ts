import type { Format } from '../formats/catalogue.ts';
import type { Note, Publication } from '../formats/publication.ts';
import { writeMarkdown, writeMaxqda, writeOhms, writeTxt } from './documents.ts';
import { writeJson } from './json.ts';
import { writeSrt, writeVtt } from './subtitles.ts';
import {
  writeAudacity,
  writeBengaliLoop,
  writeCsv,
  writeCtm,
  writeNvivo,
  writeRttm,
  writeStm,
} from './tables.ts';
import { writeEaf, writeTextGrid } from './tiers.ts';

/** One writer for each format that is plain text. The others need fonts, a zip or sound. */
export const WRITERS = {
  txt: writeTxt,
  md: writeMarkdown,
  srt: writeSrt,
  vtt: writeVtt,
  json: writeJson,
  csv: writeCsv,
  eaf: writeEaf,
  textgrid: writeTextGrid,
  audacity: writeAudacity,
  rttm: writeRttm,
  'bengali-loop': writeBengaliLoop,
  ctm: writeCtm,
  stm: writeStm,
  nvivo: writeNvivo,
  maxqda: writeMaxqda,
  ohms: writeOhms,
} satisfies Partial<Record<Format, (publication: Publication, note: Note) => string>>;
