import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Outcome } from '../../core/api/views.ts';
import { spokenSegments } from '../../core/corpus/cleaning.ts';
import { stemOf } from '../../core/corpus/manifest.ts';
import { UserError } from '../../core/errors.ts';
import { foldedName, safeFileName } from '../../core/formats/file-names.ts';
import { groupBy } from '../../core/lists.ts';
import type { OnProgress } from '../../core/progress.ts';
import { readTranscripts } from '../../core/readers/read.ts';
import { findLanguage } from '../../core/text/languages.ts';
import { fingerprintOf } from '../checksum.ts';
import { findFiles, findMedia, isFolder } from '../media/find-media.ts';
import { checkReadable } from '../media/probe.ts';
import { readSmallFile } from '../read-small-file.ts';
import { readText } from './items.ts';
import { LoopCorpus } from './loop-corpus.ts';
import { tryEach } from './outcome.ts';

interface Subtitles {
  readonly path: string;
  /** As in `talk.bn-BD.vtt`. */
  readonly tag: string | undefined;
}

const keyOf = (path: string): string => foldedName(join(dirname(resolve(path)), stemOf(path)));
const languageOf = (tag: string): string | undefined => findLanguage(tag.split(/[-_]/)[0]);

/** The subtitle files of some folders, by the recording that each may be of. */
async function subtitlesIn(folders: Iterable<string>): Promise<Map<string, Subtitles[]>> {
  const found: (Subtitles & { key: string })[] = [];
  for (const folder of folders) {
    for (const path of await findFiles(folder, (name) => /\.(?:vtt|srt)$/i.test(name))) {
      const tag = /\.([^.]+)$/.exec(stemOf(path))?.[1];
      found.push({ path, tag: undefined, key: keyOf(path) });
      if (tag && languageOf(tag)) found.push({ path, tag, key: keyOf(path.slice(0, -4)) });
    }
  }
  return groupBy(found, ({ key }) => key);
}

function choose(media: string, options: readonly Subtitles[], language: string | undefined): Subtitles {
  const tagged = options.filter(({ tag }) => tag && languageOf(tag) === language);
  const fitting = tagged.length > 0 ? tagged : options.filter(({ tag }) => !language || !tag);
  const languages = new Set(fitting.flatMap(({ tag }) => (tag ? languageOf(tag) : [])));
  if (languages.size > 1)
    throw new UserError(
      `${media}: it has subtitles in ${[...languages].join(' and ')}; choose with --language.`,
    );
  if (fitting.length === 0)
    throw new UserError(
      `${media}: there is no ${stemOf(media)}${language ? `.${language}` : ''}.vtt or .srt beside it.`,
    );
  // yt-dlp calls the machine's track bn-orig, and the maker's bn.
  return fitting.toSorted((a, b) => a.path.length - b.path.length)[0];
}

const info = z.object({ channel: z.string().nullish(), uploader: z.string().nullish() });

/** The channel in yt-dlp's record of the download, else the folder's name. */
function sourceOf(media: string): string {
  const path = join(dirname(media), `${stemOf(media)}.info.json`);
  try {
    const { channel, uploader } = existsSync(path) ? info.parse(JSON.parse(readText(path))) : {};
    return channel ?? uploader ?? basename(dirname(resolve(media)));
  } catch {
    throw new UserError(`${path}: this is not yt-dlp's JSON.`);
  }
}

/** Bengali-Loop's collection pipeline. A recording that the corpus already has is left alone, with its corrections. */
export async function buildCorpus(
  paths: readonly string[],
  { out, language, spellNumbers = false }: { out: string; language?: string; spellNumbers?: boolean },
  onProgress: OnProgress,
): Promise<Outcome> {
  const search = { skipped: new Set([resolve(out, 'audio')]) };
  const media = (await Promise.all(paths.map((path) => findMedia(path, search)))).flat();
  if (media.length === 0) throw new UserError(`${paths.join(', ')}: there are no audio or video files here.`);
  const subtitles = await subtitlesIn(new Set(paths.map((path) => (isFolder(path) ? path : dirname(path)))));
  const corpus = new LoopCorpus(out, spellNumbers);
  return tryEach(media, onProgress, async (path, note) => {
    checkReadable(path);
    const fingerprint = await fingerprintOf(path);
    const twin = [...corpus.rows.values()].find((row) => row.fingerprint === fingerprint);
    if (twin) note(`${path}: the corpus already has it, as ${twin.id}.`);
    if (twin) return false;
    const chosen = choose(path, subtitles.get(keyOf(path)) ?? [], language);
    const { imported, problems } = readTranscripts(chosen.path, readSmallFile(chosen.path));
    problems.forEach(note);
    const segments = spokenSegments(imported[0].prose);
    if (segments.length === 0) throw new UserError(`${chosen.path}: nothing is said in it.`);

    const taken = new Set([...corpus.rows.keys()].map(foldedName));
    const stem = safeFileName(stemOf(path));
    const id = taken.has(foldedName(stem)) ? `${stem}-${fingerprint.slice(0, 8)}` : stem;
    const source = sourceOf(path);
    const decoded = await corpus.writeAudio(id, path);
    if (!decoded) throw new UserError(`${path}: this is where its WAV file would go. Give another --out.`);
    if (decoded.damage) note(decoded.damage);
    const spoken = chosen.tag ? languageOf(chosen.tag) : imported[0].prose.language;
    corpus.write('timed', id, JSON.stringify({ language: spoken, segments }));
    corpus.add(id, decoded.durationMs / 1000, {
      text: corpus.writeTranscript(
        id,
        segments.map(({ text }) => text),
      ),
      source,
      subtitle_language: chosen.tag ?? spoken ?? undefined,
      fingerprint,
    });
    return true;
  });
}
