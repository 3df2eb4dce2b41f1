import { groupBy } from '../lists.ts';
import { mean, median, sum } from '../numbers.ts';
import type { Plot } from '../reports/plots.ts';
import { figure, type Report, type Table } from '../reports/report.ts';
import { wordsIn } from '../scoring/normalise.ts';
import { languageOfScript } from '../text/scripts.ts';
import { spokenForm } from '../text/words.ts';
import type { Turn } from '../transcript.ts';
import type { Entry } from './manifest.ts';

export interface Counted extends Pick<Entry, 'source' | 'subtitleLanguage'> {
  readonly text: string;
  readonly seconds: number;
}

export interface Annotated {
  readonly split: string;
  readonly seconds: number;
  readonly turns: readonly Turn[];
}

const NAMED_SOURCES = 8;
const LENGTHS = ['0–20 min', '20–40 min', '40–60 min', '60–80 min', '80–100 min', 'Over 100 min'];

/** The commonest first. */
const tally = (names: readonly string[]): [string, number][] =>
  [...groupBy(names, (name) => name)]
    .map(([name, all]): [string, number] => [name, all.length])
    .sort(([, a], [, b]) => b - a);

/** Bengali-Loop's tables 1 to 3 and its figure 1. Words are as written; the vocabulary ignores their punctuation and case. */
function ofTranscripts(recordings: readonly Counted[]): { tables: Table[]; plots: Plot[] } {
  const minutes = recordings.map(({ seconds }) => seconds / 60);
  const words = recordings.map(({ text }) =>
    wordsIn(text.normalize('NFC').replace(/\s+/g, ' '), languageOfScript(text) ?? null)
      .map(spokenForm)
      .filter(Boolean),
  );
  const counts = words.map(({ length }) => length);
  const sources = tally(recordings.map(({ source }) => source ?? 'Unknown'));
  const rest = sources.slice(NAMED_SOURCES);
  const shown: [string, number][] =
    rest.length > 1
      ? [...sources.slice(0, NAMED_SOURCES), [`Others (${rest.length})`, sum(rest.map(([, count]) => count))]]
      : sources;
  const withShare = ([name, count]: readonly [string, number]): string[] => [
    name,
    figure(count, 0),
    figure((100 * count) / recordings.length, 1),
  ];
  const ascending = minutes.toSorted((a, b) => a - b);
  let hours = 0;
  const summary = [
    ['Recordings', figure(recordings.length, 0)],
    ['Total duration (hours)', figure(sum(minutes) / 60, 1)],
    ['Mean duration (min)', figure(mean(minutes), 1)],
    ['Median duration (min)', figure(median(minutes), 1)],
    ['Shortest (min)', figure(ascending[0], 1)],
    ['Longest (min)', figure(ascending.at(-1), 1)],
    ['Words', figure(sum(counts), 0)],
    ['Characters', figure(sum(recordings.map(({ text }) => Array.from(text.normalize('NFC')).length)), 0)],
    ['Vocabulary', figure(new Set(words.flat()).size, 0)],
    ['Mean words in a recording', figure(mean(counts), 0)],
    ['Sources', figure(sources.length, 0)],
  ];
  const inRange = (index: number): number =>
    minutes.filter((each) => Math.min(Math.max(Math.ceil(each / 20) - 1, 0), LENGTHS.length - 1) === index)
      .length;
  return {
    tables: [
      { title: 'Summary', rows: [['Statistic', 'Value'], ...summary] },
      { title: 'Sources', rows: [['Source', 'Recordings', '%'], ...shown.map(withShare)] },
      {
        title: 'Durations',
        rows: [
          ['Duration', 'Recordings', '%'],
          ...LENGTHS.map((name, index) => withShare([name, inRange(index)])),
        ],
      },
    ],
    plots: [
      { title: 'Durations', kind: 'histogram', values: minutes, x: 'minutes' },
      { title: 'Words in a recording', kind: 'histogram', values: counts, x: 'words' },
      { title: 'Sources', kind: 'bars', bars: shown },
      {
        title: 'Words against duration',
        kind: 'scatter',
        points: minutes.map((each, index) => [each, counts[index]]),
        x: 'minutes',
        y: 'words',
      },
      {
        title: 'Cumulative duration',
        kind: 'curve',
        points: [[0, 0], ...ascending.map((each, index) => [index + 1, (hours += each / 60)] as const)],
        x: 'recordings, shortest first',
        y: 'hours',
      },
      {
        title: 'Subtitle languages',
        kind: 'bars',
        bars: tally(recordings.map(({ subtitleLanguage }) => subtitleLanguage ?? 'Unknown')),
      },
    ],
  };
}

/** Its table 4. */
function ofTurns(recordings: readonly Annotated[]): Table {
  const splits = [...groupBy(recordings, ({ split }) => split)];
  const rows = [...splits, ...(splits.length > 1 ? [['Total', recordings] as const] : [])].map(
    ([split, own]) => [
      split,
      figure(own.length, 0),
      figure(sum(own.map(({ seconds }) => seconds)) / 3600, 1),
      figure(sum(own.map(({ turns }) => turns.length)), 0),
      figure(mean(own.map(({ turns }) => new Set(turns.map(({ speakerId }) => speakerId)).size)), 1),
    ],
  );
  return {
    title: 'Speaker turns',
    rows: [['Split', 'Recordings', 'Hours', 'Segments', 'Mean speakers'], ...rows],
  };
}

export function statisticsOf(
  title: string,
  transcripts: readonly Counted[],
  turns: readonly Annotated[],
): Report {
  const { tables, plots } = transcripts.length > 0 ? ofTranscripts(transcripts) : { tables: [], plots: [] };
  return { title, notes: [], tables: [...tables, ...(turns.length > 0 ? [ofTurns(turns)] : [])], plots };
}
