import type { PooledSpeakerScore } from '../scoring/speaker-errors.ts';
import type { PooledTextScore } from '../scoring/word-errors.ts';
import type { Plot } from './plots.ts';
import { figure, type Report, type Table } from './report.ts';
import { describeNormalisation, intervalText, speakerRows } from './scores.ts';

export interface SubsetResult {
  readonly name: string;
  /** SHA-256 of its ids and references, which tells one edition from another. */
  readonly digest: string;
  readonly samples: number;
  readonly failures: readonly string[];
  readonly seconds: number;
  /** Audio time over working time, with the models loaded. */
  readonly speed: number | null;
  readonly language: string;
  readonly text?: PooledTextScore;
  readonly speakers?: PooledSpeakerScore;
}

export interface Benchmark {
  readonly version: string;
  readonly software: string;
  readonly machine: string;
  readonly models: readonly string[];
  readonly settings: string;
  readonly convention: string | undefined;
  readonly subsets: readonly SubsetResult[];
}

/** What a subset's file says, what was heard in it, and its length. */
export type Lookup = (subset: string, id: string) => { reference: string; heard: string; seconds: number };

const WORST = 10;
const EXCERPT = 160;

const excerpt = (text: string): string =>
  text.length > EXCERPT ? `${Array.from(text).slice(0, EXCERPT).join('')}…` : text;

const worstOf = <T>(files: readonly T[], rateOf: (file: T) => number): T[] =>
  files
    .filter((file) => rateOf(file) > 0)
    .sort((a, b) => rateOf(b) - rateOf(a))
    .slice(0, WORST);

function partsOf(
  { name, language, text, speakers }: SubsetResult,
  lookUp: Lookup,
): { tables: Table[]; plots: Plot[] } {
  const [tables, plots]: [Table[], Plot[]] = [[], []];
  const plot = (unit: string, rates: readonly (readonly [id: string, rate: number])[]): void => {
    const points = rates.map(([id, rate]) => [lookUp(name, id).seconds, Math.min(rate, 100)] as const);
    plots.push(
      {
        title: `${name}: ${unit} of each file`,
        kind: 'histogram',
        values: points.map(([, rate]) => rate),
        x: '%, up to 100',
      },
      { title: `${name}: ${unit} against duration`, kind: 'scatter', points, x: 'seconds', y: '%' },
    );
  };
  if (text) {
    const unit = language === 'ja' ? 'cer' : 'wer';
    plot(
      unit.toUpperCase(),
      text.files.map((file) => [file.id, file[unit]]),
    );
    const rows = worstOf(text.files, (file) => file[unit]).map(({ id, wer, cer }) => {
      const { reference, heard } = lookUp(name, id);
      return [id, figure(wer), figure(cer), excerpt(reference), excerpt(heard)];
    });
    tables.push({
      title: `${name}: the worst text`,
      rows: [['File', 'WER', 'CER', 'Reference', 'Heard'], ...rows],
    });
  }
  if (speakers) {
    plot(
      'DER',
      speakers.files.map(({ id, der }) => [id, der]),
    );
    tables.push({
      title: `${name}: the worst turns`,
      rows: speakerRows({ ...speakers, files: worstOf(speakers.files, ({ der }) => der) }),
    });
  }
  return { tables: tables.filter(({ rows }) => rows.length > 1), plots };
}

export function reportOfBenchmark(benchmark: Benchmark, lookUp: Lookup): Report {
  const { version, software, machine, models, settings, convention, subsets } = benchmark;
  const columns: [string, (subset: SubsetResult) => string][] = [
    ['Subset', ({ name }) => name],
    ['Files', ({ samples }) => figure(samples, 0)],
    ['Failed', ({ failures }) => (failures.length > 0 ? figure(failures.length, 0) : '')],
    ['Hours', ({ seconds }) => figure(seconds / 3600)],
    ['WER', ({ text }) => figure(text?.wer)],
    ['WER, 95%', ({ text }) => intervalText(text?.werInterval ?? null)],
    ['CER', ({ text }) => figure(text?.cer)],
    ['CER, 95%', ({ text }) => intervalText(text?.cerInterval ?? null)],
    ['DER', ({ speakers }) => figure(speakers?.der)],
    ['JER', ({ speakers }) => figure(speakers?.jer)],
    ['Speed', ({ speed }) => (speed === null ? '' : `${figure(speed, 1)}×`)],
  ];
  const shown = columns.filter(([, cellOf]) => subsets.some(cellOf));
  const parts = subsets.map((subset) => partsOf(subset, lookUp));
  const languages = new Set(subsets.flatMap(({ text, language }) => (text ? language : [])));
  return {
    title: `Benchmark ${version}`,
    notes: [
      `${software} with ${models.join(', ') || 'no model'}; ${settings}. ${machine}.`,
      'Rates are in percent, and a file that failed counts as all missed. Speed is audio time over working time, with the models loaded.',
      ...[...languages].flatMap(describeNormalisation),
      ...(convention ? [convention] : []),
    ],
    tables: [
      {
        title: 'Results',
        rows: [
          shown.map(([heading]) => heading),
          ...subsets.map((subset) => shown.map(([, cellOf]) => cellOf(subset))),
        ],
      },
      ...parts.flatMap(({ tables }) => tables),
    ],
    plots: parts.flatMap(({ plots }) => plots),
  };
}
