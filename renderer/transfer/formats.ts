import type { Format } from '../../core/formats/catalogue.ts';
import type { Words } from '../strings/index.ts';

/** Names of formats and programs are the same in every language. */
export const FORMAT_GROUPS: readonly { title: Words; formats: Partial<Record<Format, string>> }[] = [
  { title: 'Documents', formats: { docx: 'Word', pdf: 'PDF', html: 'HTML', txt: 'TXT', md: 'Markdown' } },
  { title: 'Subtitles', formats: { srt: 'SRT', vtt: 'WebVTT' } },
  {
    title: 'Analysis and archives',
    formats: { csv: 'CSV', nvivo: 'NVivo', maxqda: 'MAXQDA', ohms: 'OHMS', json: 'JSON' },
  },
  {
    title: 'Annotation',
    formats: {
      eaf: 'ELAN',
      textgrid: 'Praat',
      audacity: 'Audacity',
      rttm: 'RTTM',
      'bengali-loop': 'Bengali-Loop',
      ctm: 'CTM',
      stm: 'STM',
    },
  },
];
