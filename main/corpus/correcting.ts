import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Outcome } from '../../core/api/views.ts';
import { spreadOver } from '../../core/corpus/cleaning.ts';
import type { Entry } from '../../core/corpus/manifest.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { textChangesTo } from '../../core/editing/lines.ts';
import { UserError } from '../../core/errors.ts';
import { foldedName, safeFileName } from '../../core/formats/file-names.ts';
import { exportOptions } from '../../core/formats/publication.ts';
import type { OnProgress } from '../../core/progress.ts';
import { writeBengaliLoop } from '../../core/writers/tables.ts';
import { RecordingExport } from '../export/recording-export.ts';
import { probeMedia } from '../media/probe.ts';
import { importTranscript } from '../project/imports.ts';
import { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import { readSmallFile } from '../read-small-file.ts';
import { audioOf, entriesIn, turnFileOf } from './items.ts';
import { LoopCorpus, pathIn } from './loop-corpus.ts';
import { tryEach } from './outcome.ts';

const corpusAround = (audio: string): string => dirname(dirname(audio));

/** Puts a corpus into a project. A recording that has text there keeps it. */
export function openCorpus(
  project: Project,
  entries: readonly Entry[],
  onProgress: OnProgress,
): Promise<Outcome> {
  return tryEach(entries, onProgress, async (entry, note) => {
    const { id, text = '' } = entry;
    const audio = audioOf(entry);
    const { recordingId } = await project.sources.admit(audio, (added) =>
      project.recordings.update(added, { name: id }),
    );
    const { paragraphs, turns } = project.drafts.read(recordingId);
    if (paragraphs.length + turns.length > 0) {
      note(`${id}: the project already has it, as ${project.recordings.get(recordingId).name}.`);
      return false;
    }
    const take = async (name: string, bytes = readSmallFile(name)): Promise<void> =>
      (await importTranscript(project, recordingId, { name, bytes })).forEach(note);
    const timed = join(corpusAround(audio), pathIn('timed', id));
    if (text.trim() && existsSync(timed)) {
      await take(timed);
      // The manifest is the authority, and may have been corrected since.
      project.drafts.change(recordingId, 'import', (draft) => replaceText(draft, textChangesTo(draft, text)));
    } else if (text.trim()) {
      const segments = spreadOver(entry.seconds ?? (await probeMedia(audio)).statedMs / 1000, text);
      await take(`${id}.json`, Buffer.from(JSON.stringify(segments)));
      if (segments.length > 1) note('A text without times is spread evenly over its recording.');
    }
    const turnFile = turnFileOf(entry);
    if (turnFile !== undefined) await take(turnFile);
    return true;
  });
}

/** Writes a project's corrected text and turns as a corpus, less what is off the record. */
export function exportCorpus(
  project: Project,
  { out, spellNumbers = false }: { out: string; spellNumbers?: boolean },
  onProgress: OnProgress,
): Promise<Outcome> {
  const corpus = new LoopCorpus(out, spellNumbers);
  const cache = new PlaybackCache(project);
  const [taken, origins] = [new Set<string>(), new Map<string, Entry[] | undefined>()];
  return tryEach(project.recordings.list().reverse(), onProgress, async (recording, note) => {
    const exported = new RecordingExport(project, cache, recording.id, exportOptions.parse({}));
    const { name, transcript } = exported.publication;
    const { paragraphs, turns } = transcript;
    const { silenced } = exported.disclosure;
    if (paragraphs.length + turns.length + silenced.length === 0) {
      note(`${recording.name}: it has no transcript yet.`);
      return false;
    }
    const id = safeFileName(name) + (taken.has(foldedName(safeFileName(name))) ? `-${recording.id}` : '');
    taken.add(foldedName(id));
    const media = await project.sources.verified(recording);
    const home = corpusAround(media);
    if (!origins.has(home)) origins.set(home, manifestIn(home));
    const origin = origins.get(home)?.find(({ audio }) => audio === media);

    const decoded = await corpus.writeAudio(id, media, silenced, recording.audio);
    let json = '';
    for await (const piece of exported.render('json', note)) json += piece.toString();
    corpus.write('timed', id, json);
    const lines = paragraphs.map(({ text }) => text);
    corpus.add(id, decoded ? decoded.durationMs / 1000 : (origin?.seconds ?? recording.durationMs / 1000), {
      text: lines.length + silenced.length > 0 ? corpus.writeTranscript(id, lines) : undefined,
      turns_filepath:
        turns.length > 0 ? corpus.write('turns', id, writeBengaliLoop(exported.publication)) : undefined,
      source: origin?.source,
      subtitle_language: origin?.subtitleLanguage,
    });
    return true;
  });
}

/** A recording need not come from a corpus, and a stranger's manifest beside it is no fault of this export. */
function manifestIn(folder: string): Entry[] | undefined {
  try {
    return entriesIn(folder);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
