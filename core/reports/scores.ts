import { JAPANESE_CAVEAT, normalisationSteps, type Rules } from '../scoring/normalise.ts';
import type { PooledSpeakerScore, SpeakerScore } from '../scoring/speaker-errors.ts';
import type { PooledTextScore, TextScore } from '../scoring/word-errors.ts';
import { figure } from './report.ts';

export const TEXT_HEADINGS = ['WER', 'CER', 'cpWER', 'Words', 'Substituted', 'Deleted', 'Inserted'];

export const textCells = ({ wer, cer, cpWer, words }: TextScore): string[] => [
  ...[wer, cer, cpWer].map((rate) => figure(rate)),
  ...[words.length, words.substitutions, words.deletions, words.insertions].map((count) => figure(count, 0)),
];

export const SPEAKER_HEADINGS = ['DER', 'Miss', 'False alarm', 'Confusion', 'JER', 'Seconds'];

export const speakerCells = ({ der, miss, falseAlarm, confusion, jer, seconds }: SpeakerScore): string[] => [
  ...[der, miss, falseAlarm, confusion, jer].map((rate) => figure(rate)),
  figure(seconds, 0),
];

export const intervalText = (interval: readonly number[] | null): string =>
  interval?.map((rate) => figure(rate)).join('–') ?? '';

export const describeNormalisation = (rules: Rules): string[] => [
  `Normalisation${rules === null ? '' : ` (${rules})`}: ${normalisationSteps(rules).join('; ')}.`,
  ...(rules === 'ja' ? [JAPANESE_CAVEAT] : []),
];

export function textSummary({ werInterval, cerInterval, resampled, characters }: PooledTextScore): string[] {
  const { length, substitutions, deletions, insertions } = characters;
  return [
    `Of ${length} characters, ${substitutions} are substituted and ${deletions} deleted; ${insertions} are inserted.`,
    ...(werInterval
      ? [
          `95% intervals, by resampling ${resampled}: WER ${intervalText(werInterval)}, CER ${intervalText(cerInterval)}.`,
        ]
      : []),
  ];
}

export const speakerRows = (score: PooledSpeakerScore): string[][] => [
  ['File', ...SPEAKER_HEADINGS, 'Speakers'],
  ...score.files.map((file) => [file.id, ...speakerCells(file), `${file.speakersFound}/${file.speakers}`]),
  ...(score.files.length > 1 ? [['All', ...speakerCells(score), '']] : []),
];

export const textRows = (score: PooledTextScore): string[][] => [
  ['File', ...TEXT_HEADINGS],
  ...score.files.map((file) => [file.id, ...textCells(file)]),
  ...(score.files.length > 1 ? [['All', ...textCells(score)]] : []),
];
