import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Outcome } from '../../core/api/views.ts';
import { reasonOf, UserError } from '../../core/errors.ts';
import { FORMATS, type ClipFormat, type Format } from '../../core/formats/catalogue.ts';
import { clipName, foldedName, safeFileName } from '../../core/formats/file-names.ts';
import type { ExportOptions } from '../../core/formats/publication.ts';
import type { Span } from '../../core/spans.ts';
import type { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import { makeWhole, streamWhole } from '../write-whole.ts';
import { RecordingExport } from './recording-export.ts';

/** Fails now, rather than after an hour's work, if the folder cannot be written to. */
export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to ${folder} (${reasonOf(error)}).`);
  }
}

export interface BulkExport {
  readonly folder: string;
  readonly recordingIds: readonly number[];
  readonly formats: readonly Format[];
  readonly options: ExportOptions;
  /** Of one stretch, or of every quote. */
  readonly clips?: { readonly format: ClipFormat; readonly span: Span | undefined };
}

/** Writes each recording's files, with a provenance record beside them. One that fails stops no other. */
export async function exportRecordings(
  project: Project,
  cache: PlaybackCache,
  request: BulkExport,
): Promise<Outcome> {
  const { folder, formats, options, clips } = request;
  prepareFolder(folder);
  const outcome = { done: 0, notes: [] as string[], failures: [] as string[] };
  const namesakes = project.recordings.list().reverse();
  const taken = new Set<string>();
  for (const recordingId of request.recordingIds) {
    const exported = new RecordingExport(project, cache, recordingId, options);
    const { name, transcript } = exported.publication;
    const own = project.recordings.get(recordingId).name;
    const note = (line: string): void => void outcome.notes.push(`${own}: ${line}`);
    if (
      !clips?.span &&
      transcript.paragraphs.length + transcript.turns.length === 0 &&
      !project.findings(recordingId).has('transcript')
    ) {
      note('It has no transcript yet.');
      continue;
    }
    // The oldest of one name keeps it, so that a later export of only the other replaces none of its files.
    const isFirst =
      namesakes.find((other) => foldedName(safeFileName(other.name)) === foldedName(safeFileName(own)))
        ?.id === recordingId;
    let stem = safeFileName(name) + (isFirst ? '' : ` (${recordingId})`);
    while (taken.has(foldedName(stem))) stem += ` (${recordingId})`;
    taken.add(foldedName(stem));

    const spans = !clips ? [] : clips.span ? [clips.span] : exported.quotes;
    const tasks = [
      ...formats.map(
        (format) => () =>
          streamWhole(join(folder, stem + FORMATS[format].suffix), exported.render(format, note)),
      ),
      ...(formats.length > 0
        ? [() => streamWhole(join(folder, `${stem}.provenance.json`), exported.provenance())]
        : []),
      ...(clips
        ? spans.map(
            (span) => () =>
              makeWhole(join(folder, `${clipName(stem, span)}.${clips.format}`), (draft) =>
                exported.clip(span, clips.format, draft),
              ),
          )
        : []),
    ];
    if (clips && spans.length === 0) note('It has no quotes that can be exported.');
    const failuresBefore = outcome.failures.length;
    for (const task of tasks)
      await task().catch((error: unknown) => outcome.failures.push(`${own}: ${reasonOf(error)}.`));
    if (outcome.failures.length === failuresBefore) outcome.done++;
    await setImmediate();
  }
  return outcome;
}
