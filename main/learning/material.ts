import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AUTOMATIC, type AudioChoice } from '../../core/channels/tracks.ts';
import { stemOf } from '../../core/corpus/manifest.ts';
import { transcriptOf, wordsIn, type Draft } from '../../core/editing/draft.ts';
import { marksOf } from '../../core/editing/marks.ts';
import { disclose } from '../../core/editing/withholding.ts';
import { UserError } from '../../core/errors.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { isMediaName } from '../../core/media-names.ts';
import { readTranscripts } from '../../core/readers/read.ts';
import { extent, subtract, union, type Span } from '../../core/spans.ts';
import type { Transcript } from '../../core/transcript.ts';
import { audioOf, entriesIn } from '../corpus/items.ts';
import { findMedia } from '../media/find-media.ts';
import type { Project } from '../project/project.ts';
import { readSmallFile } from '../read-small-file.ts';
import { scriptIn } from '../script-file.ts';

/** A recording with a person's text. */
export interface Material {
  readonly name: string;
  readonly path: string;
  readonly audio: AudioChoice;
  /** A string is untimed. */
  readonly text: string | Transcript;
  /** Where a person has vouched for the text and its times. Undefined is all of it, as far as it aligns. */
  readonly checked?: readonly Span[];
}

/** A manifest, or recordings that each have a file of their name beside them: untimed, or as `align` writes JSON. */
export async function materialIn(paths: readonly string[]): Promise<Material[]> {
  const material: Material[] = [];
  for (const given of paths) {
    const entries = isMediaName(given) ? undefined : entriesIn(given);
    for (const entry of entries ?? [])
      if (entry.text?.trim())
        material.push({ name: entry.id, path: audioOf(entry), audio: AUTOMATIC, text: entry.text });
    for (const path of entries ? [] : await findMedia(given)) {
      const name = stemOf(path);
      const file = ['txt', 'docx', 'json']
        .map((extension) => join(dirname(path), `${name}.${extension}`))
        .find(existsSync);
      if (!file) throw new UserError(`${path}: there is no ${name}.txt, .docx or .json beside it.`);
      const bytes = readSmallFile(file);
      const text = file.endsWith('.json')
        ? readTranscripts(file, bytes).imported[0].transcript
        : await scriptIn(file, bytes);
      material.push({ name, path, audio: AUTOMATIC, text });
    }
  }
  if (material.length === 0)
    throw new UserError(`${paths.join(', ')}: there are no recordings with text here.`);
  return material;
}

/** Neighbouring passages are one where no word lies between them. */
function joinedOverPauses(draft: Draft): Span[] {
  const marks = union(marksOf(draft.marks, 'checked'));
  const pauses = subtract(marks.length > 0 ? [extent(marks)] : [], marks).filter(
    (gap) => wordsIn(draft, gap).next().done,
  );
  return union([...marks, ...pauses]);
}

/** The checked passages, as any export would have them. */
export function checkedMaterial(project: Project): (Material & { checked: Span[]; recordingId: number })[] {
  return project.recordings
    .list()
    .reverse()
    .filter(({ checkedShare }) => checkedShare > 0)
    .map(({ id, name, path, audio }) => {
      const { draft, silenced, disguise } = disclose(project.drafts.read(id), false);
      const checked = subtract(joinedOverPauses(draft), silenced);
      return { recordingId: id, name: disguise(name), path, audio, text: transcriptOf(draft), checked };
    });
}

/** Finds each recording where it is now. */
export async function locatedMaterial(project: Project): Promise<Material[]> {
  const material = checkedMaterial(project);
  if (material.length === 0) throw new UserError('No passage of the project is marked as checked.');
  return mapConcurrently(material, 1, async (each) => ({
    ...each,
    path: await project.sources.verified(project.recordings.get(each.recordingId)),
  }));
}
