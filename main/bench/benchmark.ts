import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import type { Entry } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { reportOfBenchmark, type Benchmark, type SubsetResult } from '../../core/reports/benchmark.ts';
import { reportAsHtml, reportAsMarkdown, type Report } from '../../core/reports/report.ts';
import { describeRules, scoreTurns, type DerRules } from '../../core/scoring/speaker-errors.ts';
import { scoreTexts } from '../../core/scoring/word-errors.ts';
import { digestOf } from '../checksum.ts';
import { readText, turnsOf } from '../corpus/items.ts';
import { prepareFolder } from '../export/bulk.ts';
import { removeFolder } from '../folders.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { SOFTWARE } from '../software.ts';
import { writeWhole } from '../write-whole.ts';
import { hearEntries, withLanguageOf } from './hearings.ts';

export interface BenchPlan {
  readonly subsets: readonly { name: string; entries: readonly Entry[] }[];
  readonly settings: JobSettings;
  readonly rules: DerRules;
  readonly version: string | undefined;
  readonly out: string;
  readonly force: boolean;
}

/** Results of two systems must never be pooled, so a folder serves one. */
function claimFolder({ out, settings, force }: BenchPlan): string {
  const folder = join(out, 'hypotheses');
  const mark = join(folder, '.system');
  const system = digestOf(JSON.stringify([SOFTWARE, { ...settings, threads: 0, download: '' }]));
  if (force && existsSync(mark)) removeFolder(folder);
  if (existsSync(folder) && !(existsSync(mark) && readText(mark) === system))
    throw new UserError(
      `${out} holds a run with other settings. Give another --out, or --force to replace it.`,
    );
  prepareFolder(folder);
  writeWhole(mark, system);
  return folder;
}

function describeSettings({ recognition, speakers }: JobSettings): string {
  const words =
    recognition &&
    `${recognition.precision ?? 'default precision'}, beam ${recognition.beams}, ${recognition.chunking ?? 'speech'} chunks`;
  return [words, speakers && `${speakers.baseline ?? 'tapescript'} pipeline`].filter(Boolean).join(', ');
}

/** Runs, scores and writes the reports. */
export async function runBenchmark(
  plan: BenchPlan,
  reporter: Reporter,
): Promise<{ benchmark: Benchmark; report: Report }> {
  const { settings, rules, out } = plan;
  // A missing reference is named before the long work begins.
  const references = plan.subsets.map(({ name, entries }) =>
    entries.map((entry) => {
      const turns = settings.speakers ? turnsOf(entry, (line) => reporter.notice(line)) : [];
      if (settings.recognition && entry.text === undefined)
        throw new UserError(`${name}: ${entry.id} has no text.`);
      if (!turns)
        reporter.notice(
          `${name}: ${entry.id} has no RTTM or CSV beside its audio, and is left out of the DER.`,
        );
      return { id: entry.id, text: entry.text ?? '', turns };
    }),
  );
  if (!references.every((subset) => subset.some(({ turns }) => turns)))
    throw new UserError('There are no reference turns to score against.');
  const folder = claimFolder(plan);
  const [subsets, models, devices] = [[] as SubsetResult[], new Set<string>(), new Set<unknown>()];
  const files = new Map<string, { reference: string; heard: string; seconds: number }>();
  for (const [index, { name, entries }] of plan.subsets.entries()) {
    const { rules: language, ...own } = withLanguageOf(entries, settings);
    const wanted = entries.filter((_, place) => settings.recognition ?? references[index][place].turns);
    const { hearings, failures } = await hearEntries(wanted, own, reporter, join(folder, `${name}.jsonl`));
    const timed = [...hearings.values()].filter(({ workSeconds }) => workSeconds !== null);
    for (const hearing of hearings.values())
      for (const model of Object.values(hearing.step.models ?? {})) if (model) models.add(model);
    for (const { step } of hearings.values()) devices.add(step.settings?.device);
    const texts = references[index].map(({ id, text }) => {
      const { text: heard = '', duration: seconds = 0 } = hearings.get(id) ?? {};
      files.set(`${name}/${id}`, { reference: text, heard, seconds });
      return {
        id,
        reference: [{ speaker: undefined, text }],
        hypothesis: [{ speaker: undefined, text: heard }],
      };
    });
    const turns = references[index].flatMap(({ id, turns: reference }) =>
      reference ? { id, reference, hypothesis: hearings.get(id)?.turns ?? [] } : [],
    );
    subsets.push({
      name,
      digest: digestOf(JSON.stringify(references[index])),
      samples: wanted.length,
      failures,
      seconds: sum([...hearings.values()].map(({ duration }) => duration)),
      speed:
        timed.length > 0
          ? sum(timed.map(({ duration }) => duration)) / sum(timed.map(({ workSeconds }) => workSeconds ?? 0))
          : null,
      language,
      text: settings.recognition && scoreTexts(texts, language),
      speakers: settings.speakers && scoreTurns(turns, rules),
    });
  }
  const benchmark: Benchmark = {
    version: plan.version ?? digestOf(subsets.map(({ digest }) => digest).join()).slice(0, 12),
    software: SOFTWARE,
    machine: `${settings.threads} threads of ${cpus().at(0)?.model.trim() ?? 'an unknown processor'}, on ${[...devices].join(' and ')}`,
    models: [...models],
    settings: describeSettings(settings),
    convention: settings.speakers && describeRules(rules),
    subsets,
  };
  const report = reportOfBenchmark(
    benchmark,
    (subset, id) => files.get(`${subset}/${id}`) ?? { reference: '', heard: '', seconds: 0 },
  );
  writeWhole(join(out, 'report.json'), `${JSON.stringify(benchmark)}\n`);
  writeWhole(join(out, 'report.md'), reportAsMarkdown(report));
  writeWhole(join(out, 'report.html'), reportAsHtml(report));
  return { benchmark, report };
}
