interface FormatFacts {
  /** What follows the recording's name in the file's. */
  readonly suffix: string;
  /** What it holds: paragraphs to read, text with its times, speaker turns alone, or whichever there is. */
  readonly holds: 'prose' | 'timed text' | 'turns' | 'either';
}

export const FORMATS = {
  txt: { suffix: '.txt', holds: 'prose' },
  md: { suffix: '.md', holds: 'prose' },
  docx: { suffix: '.docx', holds: 'prose' },
  pdf: { suffix: '.pdf', holds: 'prose' },
  html: { suffix: '.html', holds: 'prose' },
  srt: { suffix: '.srt', holds: 'timed text' },
  vtt: { suffix: '.vtt', holds: 'timed text' },
  json: { suffix: '.json', holds: 'either' },
  csv: { suffix: '.csv', holds: 'either' },
  eaf: { suffix: '.eaf', holds: 'either' },
  textgrid: { suffix: '.TextGrid', holds: 'either' },
  audacity: { suffix: '.labels.txt', holds: 'either' },
  rttm: { suffix: '.rttm', holds: 'turns' },
  'bengali-loop': { suffix: '.turns.csv', holds: 'turns' },
  ctm: { suffix: '.ctm', holds: 'timed text' },
  stm: { suffix: '.stm', holds: 'timed text' },
  nvivo: { suffix: '.nvivo.txt', holds: 'prose' },
  maxqda: { suffix: '.maxqda.txt', holds: 'prose' },
  ohms: { suffix: '.ohms.txt', holds: 'prose' },
} as const satisfies Record<string, FormatFacts>;

export type Format = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export const CLIP_FORMATS = ['mp3', 'wav', 'mp4'] as const;
export type ClipFormat = (typeof CLIP_FORMATS)[number];

/** The files that can be imported. Those that hold most come first. */
export const READ_EXTENSIONS = [
  'json',
  'eaf',
  'textgrid',
  'vtt',
  'srt',
  'stm',
  'ctm',
  'rttm',
  'csv',
  'tsv',
  'txt',
] as const;

export const readExtensionOf = (name: string): (typeof READ_EXTENSIONS)[number] | undefined =>
  READ_EXTENSIONS.find((extension) => name.toLowerCase().endsWith(`.${extension}`));

/** Twice the largest export of a day-long recording. */
export const MOST_TRANSCRIPT_BYTES = 200e6;
