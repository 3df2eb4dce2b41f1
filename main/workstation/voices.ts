import type { NameSuggestion } from '../../core/api/views.ts';
import { relabel } from '../../core/editing/relabel.ts';
import { soloSpans } from '../../core/editing/speakers.ts';
import { UserError } from '../../core/errors.ts';
import { mapConcurrently } from '../../core/lists.ts';
import { range } from '../../core/numbers.ts';
import { lengthMs, type Span } from '../../core/spans.ts';
import { countOf } from '../../core/turns.ts';
import { Engine } from '../engine/client.ts';
import { readClips } from '../media/clips.ts';
import { CAMPPLUS, SEGMENTATION, sourceOf } from '../models/catalogue.ts';
import { isInstalled, pathOf } from '../models/store.ts';
import { readTable } from '../project/draft-rows.ts';
import type { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import { unstackAll } from '../../core/channels/stacking.ts';
import { usableCores } from '../cores.ts';

const CLIP_MS = 2500;
const CLIPS = 4;
/** Each name costs a seek and a few model runs. The latest are the likeliest to come again. */
const MOST_NAMES = 50;

interface NamedVoice {
  readonly recordingId: number;
  readonly id: number;
  readonly name: string;
  readonly recordingName: string;
}

/** The work is short, so it has an engine of its own and never waits for a job. */
async function withEngine<T>(use: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = new Engine(usableCores());
  try {
    return await use(engine);
  } finally {
    engine.stop();
  }
}

/** Labels a recording anew from its stored voice prints. Gives the number of speakers that were found. */
export async function recluster(
  project: Project,
  recordingId: number,
  speakers: number | null,
): Promise<number> {
  const { overlapping } = await withEngine((engine) => {
    const voices = project.findings(recordingId).get('voices');
    if (!voices) throw new UserError('The voices of this recording have not been analysed.');
    return engine.call('diarize', { voices, count: countOf(speakers) });
  });
  project.drafts.change(recordingId, 'relabel', (draft) =>
    relabel(draft, unstackAll(overlapping, draft.durationMs)),
  );
  return new Set(overlapping.map(({ speakerId }) => speakerId)).size;
}

/**
 * For a recording's unnamed speakers, the names of like voices in the project's other recordings.
 * Clips are compared rather than stored prints, which mean nothing across models, or without a speaker model.
 */
export async function suggestNames(
  project: Project,
  cache: PlaybackCache,
  recordingId: number,
  speakerModel: string | null,
): Promise<NameSuggestion[]> {
  const { database, sources, recordings } = project;
  const speakers = readTable(database, recordingId, 'speakers');
  const unnamed = speakers.filter(({ name }) => !name);
  const named = database
    .all<NamedVoice>(
      `SELECT max(s.recordingId) AS recordingId, s.id, s.name, r.name AS recordingName
      FROM speakers s JOIN recordings r ON r.id = s.recordingId
      WHERE s.name != '' AND s.recordingId != ? GROUP BY s.name ORDER BY 1 DESC LIMIT ?`,
      recordingId,
      MOST_NAMES,
    )
    .filter((voice) => !speakers.some(({ name }) => name === voice.name));
  if (unnamed.length === 0 || named.length === 0 || !isInstalled(SEGMENTATION)) return [];

  const withClips = async <Voice extends { recordingId: number; id: number }>(voices: readonly Voice[]) => {
    const heard = await mapConcurrently(voices, 2, async (voice) => {
      const spans = clipSpans(soloSpans(readTable(database, voice.recordingId, 'turns'), voice.id));
      const path = cache.has(voice.recordingId, 'sound')
        ? cache.pathOf(voice.recordingId, 'sound')
        : await sources.locate(recordings.get(voice.recordingId));
      return { ...voice, clips: path && spans.length > 0 ? await readClips(path, spans) : [] };
    });
    return heard.filter(({ clips }) => clips.length > 0);
  };
  const network = [sourceOf(speakerModel ?? '', 'onnx'), CAMPPLUS].find(
    (source) => source && isInstalled(source),
  );
  const printer = { segmentation: pathOf(SEGMENTATION), speakerModel: network && pathOf(network) };
  const pairs = await withEngine(async (engine) => {
    const [unknown, known] = [
      await withClips(unnamed.map(({ id }) => ({ recordingId, id }))),
      await withClips(named),
    ];
    const likeness = await engine.call('compareVoices', {
      printer,
      unknown: unknown.map(({ clips }) => clips),
      known: known.map(({ clips }) => clips),
    });
    return unknown.flatMap(({ id }, row) =>
      known.map(({ name, recordingName }, column) => ({
        speakerId: id,
        name,
        recordingName,
        alike: likeness[row][column],
      })),
    );
  });

  const suggestions: NameSuggestion[] = [];
  for (const { alike, ...pair } of pairs.sort((a, b) => b.alike - a.alike)) {
    if (
      alike > 0 &&
      !suggestions.some(({ speakerId, name }) => speakerId === pair.speakerId || name === pair.name)
    )
      suggestions.push(pair);
  }
  return suggestions;
}

/** A clip from each of the longest stretches, and only then a second one from any. */
function clipSpans(solos: readonly Span[]): Span[] {
  const clips = range(CLIPS).flatMap((place) =>
    solos.slice(0, CLIPS).map((solo) => ({
      startMs: solo.startMs + place * CLIP_MS,
      endMs: Math.min(solo.startMs + (place + 1) * CLIP_MS, solo.endMs),
    })),
  );
  return clips.filter((clip) => lengthMs(clip) >= CLIP_MS / 2).slice(0, CLIPS);
}
