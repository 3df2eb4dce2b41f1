import { dirname, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Format } from '../../core/formats/catalogue.ts';
import { clockTime } from '../../core/formats/clock.ts';
import { totalMs } from '../../core/spans.ts';
import type { Transcript } from '../../core/transcript.ts';
import { Batch } from '../batch/batch.ts';
import { EngineCrash } from '../engine/client.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { MediaError } from '../media/ffmpeg.ts';
import { findMedia, isFolder, watchMedia } from '../media/find-media.ts';
import { audioOf, timecodeRuleOf, type MediaFlags } from './media-options.ts';
import { checkPrintable, layoutOf, print, type LayoutFlags } from './output.ts';
import type { TerminalReporter } from './terminal-reporter.ts';
import { ownFoldersOf, projectFolderOf } from '../project/folder.ts';
import { tellOfRepair } from './with-project.ts';

export interface BatchFlags extends MediaFlags, LayoutFlags {
  format: Format[];
  out?: string;
  project?: string;
  force?: boolean;
  watch?: boolean;
}

/** Runs a job over files and folders, and ends with a report of what failed. */
export async function runBatch(
  command: Command,
  paths: readonly string[],
  settings: JobSettings,
  reporter: TerminalReporter,
): Promise<void> {
  const flags = command.opts<BatchFlags>();
  const { format: formats, out, project, watch } = flags;
  if (watch && (!paths.every(isFolder) || (out ?? project) === undefined))
    command.error('error: --watch takes folders, and needs --out or --project');
  const [failures, damaged]: string[][] = [[], []];
  const fail = (line: string): void => {
    failures.push(line);
    reporter.notice(`error: ${line}`);
    process.exitCode = 1;
  };
  const skipped = project === undefined ? undefined : ownFoldersOf(projectFolderOf(project));
  const search = {
    skipped,
    onUnreadable: (folder: string) =>
      watch ? undefined : fail(`${folder}: no permission to read this folder.`),
  };
  const inputs = new Map<string, { path: string; folder: string }>();
  for (const given of watch ? [] : paths) {
    const found = await findMedia(given, search);
    if (found.length === 0) fail(`${given}: this folder holds no audio or video files.`);
    for (const path of found)
      inputs.set(resolve(path), { path, folder: isFolder(given) ? given : dirname(path) });
  }
  const isMany = watch === true || inputs.size > 1;
  if (out === undefined) checkPrintable(command, formats, isMany ? Infinity : 1);

  const batch = new Batch(
    {
      settings,
      formats,
      out,
      project,
      audio: audioOf(flags),
      timecodeFor: timecodeRuleOf(command),
      options: layoutOf({
        ...flags,
        times: flags.times ?? ((flags.timecode ?? flags.fps) ? 'timecode' : 'elapsed'),
      }),
      force: flags.force ?? false,
      async print(path, content) {
        reporter.finish();
        const isHeaded = isMany && formats[0] === 'txt';
        if (isHeaded) console.log(`==> ${path} <==`);
        await print(content);
        if (isHeaded) console.log();
      },
    },
    reporter,
  );
  if (batch.project) tellOfRepair(batch.project);
  let [taken, done, kept] = [0, 0, 0];
  try {
    if (watch) reporter.notice(`Watching ${paths.join(', ')}. Ctrl+C stops.`);
    for await (const { path, folder } of watch ? watchMedia(paths, search) : inputs.values()) {
      if (isMany) reporter.notice(`[${++taken}${watch ? '' : `/${inputs.size}`}] ${path}`);
      try {
        const finished = await batch.take(path, relative(folder, dirname(path)));
        reporter.finish();
        if (finished) done++;
        else kept++;
        if (!finished && !batch.project) reporter.notice(`${path}: already done. --force does it again.`);
        if (finished?.damage) damaged.push(finished.damage);
        for (const remark of finished ? remarksOn(finished.transcript, settings) : [])
          reporter.notice(`${path}: ${remark}`);
      } catch (error) {
        // Any other fault, such as a missing model or a full disk, would only come again for each file.
        if (!(error instanceof MediaError || error instanceof EngineCrash)) throw error;
        fail(error instanceof MediaError ? error.message : `${path}: ${error.message}`);
      }
    }
  } finally {
    batch.close();
  }
  if (!isMany) return;
  reporter.notice(
    `${done} done, ${kept} already done, ${failures.length} failed${damaged.length > 0 ? `, ${damaged.length} damaged` : ''}.`,
  );
  for (const line of [...failures, ...damaged]) reporter.notice(`  ${line}`);
}

const LISTED_TIMES = 5;

function* remarksOn(
  { paragraphs, turns, speakers, doubts }: Transcript,
  settings: JobSettings,
): Generator<string> {
  const missed = doubts.filter((doubt) => doubt.kind === 'no-text');
  if (missed.length > 0) {
    const times = [...new Set(missed.map((doubt) => clockTime(doubt.startMs)))];
    const listed =
      times.slice(0, LISTED_TIMES).join(', ') + (times.length > LISTED_TIMES ? ' and later' : '');
    yield `${Math.ceil(totalMs(missed) / 1000)} s that may be speech gave no text, at ${listed}.`;
  } else if (paragraphs.length === 0 && turns.length === 0) yield 'no speech was found.';
  // Without the words, as standard error is often kept as a log.
  for (const { kind, startMs } of doubts)
    if (kind === 'unsaid') yield `at ${clockTime(startMs)}, the transcript has a passage that nobody says.`;
  const least = settings.speakers?.count.least ?? 0;
  if (speakers.length > 0 && speakers.length < least)
    yield `only ${speakers.length} of the ${least} speakers could be found.`;
}
