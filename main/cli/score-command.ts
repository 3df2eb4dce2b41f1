import { InvalidArgumentError, Option, type Command } from 'commander';
import { UserError } from '../../core/errors.ts';
import { parseTime } from '../../core/formats/clock.ts';
import { groupBy } from '../../core/lists.ts';
import type { Reporter } from '../../core/progress.ts';
import { faultOfTimes } from '../../core/readers/passages.ts';
import { readRows } from '../../core/readers/nist.ts';
import { inColumns } from '../../core/reports/report.ts';
import { describeNormalisation, speakerRows, textRows, textSummary } from '../../core/reports/scores.ts';
import { JAPANESE_CAVEAT, normalisationSteps } from '../../core/scoring/normalise.ts';
import {
  describeRules,
  OVERLAP_RULES,
  scoreTurns,
  type DerRules,
} from '../../core/scoring/speaker-errors.ts';
import { scoreTexts } from '../../core/scoring/word-errors.ts';
import type { Span } from '../../core/spans.ts';
import { languageOfScript } from '../../core/text/scripts.ts';
import { pairItems, readText } from '../corpus/items.ts';
import { findFiles } from '../media/find-media.ts';
import { parseLanguage } from './arguments.ts';

export interface DerFlags {
  collar: number;
  overlap: DerRules['overlap'];
}

function parseCollar(typed: string): number {
  const timeMs = parseTime(typed);
  if (timeMs === undefined || timeMs > 10_000)
    throw new InvalidArgumentError('Give seconds from 0 to 10, such as 0.25.');
  return timeMs;
}

export const addDerOptions = (command: Command): Command =>
  command
    .option(
      '--collar <seconds>',
      "unscored on each side of a reference edge, as in NIST's md-eval",
      parseCollar,
      0,
    )
    .addOption(
      new Option('--overlap <rule>', 'first gives it to whoever began first')
        .choices(OVERLAP_RULES)
        .default('score'),
    );

async function readUem(path: string): Promise<Map<string, Span[]>> {
  const rows = (await findFiles(path, (name) => /\.uem$/i.test(name))).flatMap((file) =>
    readRows(
      readText(file),
      (line, fault) => {
        throw new UserError(
          `${file}: line ${line ?? 1}: ${fault.replace(/, so .*/, '')}; a row is: recording 1 start end.`,
        );
      },
      (fields) => {
        const [start = '', end = ''] = fields.length > 3 ? fields.slice(-2) : [];
        const [startMs, endMs] = [parseTime(start), parseTime(end)];
        return (
          faultOfTimes(start, end, startMs, endMs) ?? {
            recording: fields.slice(0, -3).join(' '),
            startMs: startMs ?? 0,
            endMs: endMs ?? 0,
          }
        );
      },
    ),
  );
  return groupBy(rows, ({ recording }) => recording);
}

function show(rows: readonly string[][], notes: readonly string[]): void {
  console.log([...inColumns(rows).map((row) => row.join('  ').trimEnd()), '', ...notes].join('\n'));
}

export function addScoreCommand(program: Command, reporter: Reporter): void {
  const score = program.command('score').description('measure a transcript against a reference, in percent');
  const note = (line: string): void => reporter.notice(line);
  const add = (name: string, description: string): Command =>
    score
      .command(name)
      .description(description)
      .argument('<reference>', 'a transcript in any format that can be imported, a manifest, or a folder')
      .argument('<hypothesis>', 'the same')
      .option('--json', 'print JSON');

  add('asr', 'word and character error rates, and speaker-attributed WER')
    .option(
      '--language <language>',
      "whose normalisation to use (default: Bengali or Japanese by the reference's script, else English)",
      parseLanguage,
    )
    .addOption(new Option('--raw', 'compare the texts as they are').conflicts('language'))
    .action(
      async (
        reference: string,
        hypothesis: string,
        flags: { language?: string; raw?: boolean; json?: boolean },
      ) => {
        const { pairs, missing, extra } = await pairItems(reference, hypothesis, 'text', note);
        const texts = pairs.map((pair) => ({
          id: pair.reference.id,
          reference: pair.reference.said,
          hypothesis: pair.hypothesis?.said ?? [],
        }));
        const given = flags.language === 'auto' || flags.language === 'mixed' ? undefined : flags.language;
        const rules = flags.raw
          ? null
          : (given ??
            languageOfScript(texts.flatMap((pair) => pair.reference.map(({ text }) => text)).join(' ')) ??
            'en');
        const result = scoreTexts(texts, rules);
        const about = {
          language: rules,
          normalisation: normalisationSteps(rules),
          caveat: rules === 'ja' ? JAPANESE_CAVEAT : undefined,
          missing,
          extra,
        };
        const { files, ...whole } = result;
        if (flags.json) console.log(JSON.stringify({ ...whole, ...about, files }));
        else show(textRows(result), [...textSummary(result), ...describeNormalisation(rules)]);
      },
    );

  addDerOptions(add('der', 'diarization and Jaccard error rates'))
    .option('--uem <file|dir>', 'score only these stretches (default: all that either side covers)')
    .action(
      async (reference: string, hypothesis: string, flags: DerFlags & { uem?: string; json?: boolean }) => {
        const { pairs, missing, extra } = await pairItems(reference, hypothesis, 'turns', note);
        const uem = flags.uem === undefined ? undefined : await readUem(flags.uem);
        const rules = { collarMs: flags.collar, overlap: flags.overlap };
        const turns = pairs.map(({ reference: { id, recording, turns: truth }, hypothesis: guess }) => {
          const scored = uem?.get(recording ?? id) ?? uem?.get(id);
          if (uem && !scored)
            throw new UserError(`${flags.uem ?? ''}: there is no row for ${recording ?? id}.`);
          return { id, reference: truth, hypothesis: guess?.turns ?? [], scored };
        });
        const result = scoreTurns(turns, rules);
        const { files, ...whole } = result;
        const about = {
          collar: flags.collar / 1000,
          overlap: flags.overlap,
          convention: describeRules(rules),
          missing,
          extra,
        };
        if (flags.json) console.log(JSON.stringify({ ...whole, ...about, files }));
        else show(speakerRows(result), [describeRules(rules)]);
      },
    );
}
