import { z } from 'zod';
import { LANGUAGE_CODES } from '../text/languages.ts';
import { MOST_SPEAKERS } from '../turns.ts';
import { FORMAT_NAMES } from '../formats/catalogue.ts';
import { exportOptions } from '../formats/publication.ts';

export const speakerCount = z.int().min(1).max(MOST_SPEAKERS).nullable();

/** What a person chooses for a job. Null leaves the choice to the machine. */
export const jobOptions = z.object({
  language: z.enum(['auto', 'mixed', ...LANGUAGE_CODES]),
  model: z.string().min(1).nullable(),
  speakerModel: z.string().min(1).nullable(),
  speakers: speakerCount,
  glossary: z.string(),
});

export type JobOptions = z.infer<typeof jobOptions>;

export const preferences = z.object({
  ...jobOptions.shape,
  locale: z.enum(['system', 'en', 'bn', 'ja']),
  theme: z.enum(['system', 'light', 'dark']),
  textSize: z.int().min(12).max(32),
  speed: z.number().min(0.5).max(3),
  rewindMs: z.int().min(0).max(10_000),
  skipMs: z.int().min(500).max(60_000),
  clickPlays: z.boolean(),
  pausesWhileTyping: z.boolean(),
  skipsSilence: z.boolean(),
  showsTimecode: z.boolean(),
  usesGpu: z.boolean(),
  exportFormat: z.enum(FORMAT_NAMES),
  exportOptions,
  /** The commands whose keys differ from the defaults. */
  shortcuts: z.record(z.string(), z.array(z.string())),
  lastProject: z.string().nullable(),
});

export type Preferences = z.infer<typeof preferences>;

export const DEFAULT_PREFERENCES: Preferences = {
  language: 'auto',
  model: null,
  speakerModel: null,
  speakers: null,
  glossary: '',
  locale: 'system',
  theme: 'system',
  textSize: 17,
  speed: 1,
  rewindMs: 1500,
  skipMs: 3000,
  clickPlays: true,
  pausesWhileTyping: true,
  skipsSilence: false,
  showsTimecode: true,
  usesGpu: true,
  exportFormat: 'docx',
  exportOptions: exportOptions.parse({}),
  shortcuts: {},
  lastProject: null,
};
