import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { asJsonLines, type Entry } from '../../core/corpus/manifest.ts';
import { inOneLine } from '../../core/corpus/cleaning.ts';
import { AUTOMATIC } from '../../core/channels/tracks.ts';
import { UserError } from '../../core/errors.ts';
import type { Step } from '../../core/formats/publication.ts';
import { mapConcurrently, splitRuns } from '../../core/lists.ts';
import { sum } from '../../core/numbers.ts';
import type { Reporter } from '../../core/progress.ts';
import { CHUNK_MS } from '../../core/recognition/chunks.ts';
import type { Transcript, Turn } from '../../core/transcript.ts';
import { Checkpoints } from '../batch/out-folder.ts';
import { fingerprintOf } from '../checksum.ts';
import { audioOf } from '../corpus/items.ts';
import { scratchFile } from '../folders.ts';
import { FindingsInMemory } from '../jobs/findings.ts';
import { JobModels } from '../jobs/job-models.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { Transcriber } from '../jobs/transcriber.ts';
import { decodeMedia } from '../media/decode.ts';
import { checkReadable } from '../media/probe.ts';
import { writeWhole } from '../write-whole.ts';
import { languageOfScript } from '../../core/text/scripts.ts';
import { chooseDevice } from '../engine/devices.ts';

/** What a system made of one entry of a manifest. A file of these is a manifest too. */
export interface Hearing {
  readonly id: string;
  readonly text: string;
  readonly duration: number;
  readonly fingerprint: string;
  readonly hasSpeech: boolean;
  readonly turns: readonly Turn[];
  /** Null if an interruption hid part of the time. */
  readonly workSeconds: number | null;
  readonly step: Step;
}

const MOST_TOGETHER = 24;
const DECODED_AT_ONCE = 4;

const hearingsIn = (path: string | undefined): Hearing[] =>
  // What follows the last line break was cut short.
  (path && existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []).map(
    (line) => JSON.parse(line) as Hearing,
  );

/** One model serves a whole corpus, whatever language a clip is taken for. */
async function withModelFixed(settings: JobSettings, reporter: Reporter): Promise<JobSettings> {
  const { recognition } = settings;
  if (!recognition) return settings;
  const model = await new JobModels(settings, reporter).recogniser(
    recognition.language,
    (await chooseDevice(settings.device)).device,
  );
  return { ...settings, recognition: { ...recognition, model } };
}

/** Runs a job over a manifest, and goes on from what is in `journal`. An entry that fails is left out, and named. */
export async function hearEntries(
  entries: readonly Entry[],
  settings: JobSettings,
  reporter: Reporter,
  journal?: string,
  signal?: AbortSignal,
): Promise<{ hearings: Map<string, Hearing>; failures: string[] }> {
  const earlier = new Map(hearingsIn(journal).map((hearing) => [hearing.id, hearing]));
  const [hearings, failures] = [new Map<string, Hearing>(), [] as string[]];
  const attempt = <T>(work: () => Promise<T>): Promise<T[]> =>
    work().then(
      (result) => [result],
      (error: unknown) => {
        if (!(error instanceof UserError)) throw error;
        failures.push(error.message);
        return [];
      },
    );
  const readable = await mapConcurrently(entries, DECODED_AT_ONCE, (entry) =>
    attempt(async () => {
      checkReadable(audioOf(entry));
      return { ...entry, path: audioOf(entry), fingerprint: await fingerprintOf(audioOf(entry)) };
    }),
  );
  const waiting = readable.flat().filter(({ id, fingerprint }) => {
    const known = earlier.get(id);
    if (known?.fingerprint === fingerprint) hearings.set(id, known);
    return !hearings.has(id);
  });
  if (journal) writeWhole(journal, asJsonLines([...hearings.values()]));
  if (waiting.length === 0) return { hearings, failures };
  if (hearings.size > 0) reporter.notice(`Going on after ${hearings.size} of ${entries.length}.`);

  const onProgress = reporter.stage('Transcribing');
  const quiet: Reporter = {
    stage: () => () => undefined,
    notice: (line) => line.startsWith('Language') || reporter.notice(line),
  };
  const transcriber = new Transcriber(await withModelFixed(settings, reporter), quiet);
  const isLong = ({ seconds = 0 }: Entry): boolean => 1000 * seconds > CHUNK_MS;
  signal?.addEventListener('abort', () => transcriber.close());
  try {
    signal?.throwIfAborted();
    await transcriber.load();
    for (const group of splitRuns(
      waiting,
      (entry, run) => isLong(entry) || isLong(run[0]) || run.length === MOST_TOGETHER,
    )) {
      const startedMs = performance.now();
      const partial = journal && group.length === 1 ? `${journal}.partial` : undefined;
      const decoding = await mapConcurrently(group, DECODED_AT_ONCE, (entry) =>
        attempt(async () => {
          const audioPath = scratchFile('f32');
          const decoded = await decodeMedia(entry.path, audioPath, {
            choice: AUTOMATIC,
            onProgress: () => undefined,
          });
          if (decoded.damage) reporter.notice(decoded.damage);
          const findings = partial ? new Checkpoints(partial, entry.fingerprint) : new FindingsInMemory();
          return { ...entry, audioPath, decoded, findings };
        }),
      );
      const subjects = decoding.flat();
      const isResumed = subjects.some(({ findings }) => findings.get('speech'));
      await transcriber.recogniseTogether(subjects);
      const results: { transcript: Transcript; step: Step }[] = [];
      for (const subject of subjects) {
        results.push(await transcriber.analyse(subject));
        rmSync(subject.audioPath);
      }
      const pace = (performance.now() - startedMs) / sum(subjects.map(({ decoded }) => decoded.durationMs));
      const fresh = subjects.map(({ id, fingerprint, decoded, findings }, index): Hearing => {
        const { transcript, step } = results[index];
        return {
          id,
          text: inOneLine(transcript.paragraphs.map(({ text }) => text)),
          duration: decoded.durationMs / 1000,
          fingerprint,
          hasSpeech: transcript.paragraphs.length + (findings.get('speech')?.certain.length ?? 0) > 0,
          turns: transcript.turns,
          workSeconds: isResumed ? null : (pace * decoded.durationMs) / 1000,
          step,
        };
      });
      if (journal) appendFileSync(journal, asJsonLines(fresh), { flush: true });
      if (partial) rmSync(partial, { force: true });
      for (const hearing of fresh) hearings.set(hearing.id, hearing);
      onProgress((hearings.size + failures.length) / entries.length);
    }
  } finally {
    transcriber.close();
  }
  return { hearings, failures };
}

/** Where no language is given, the references' script may show it. */
export function withLanguageOf(
  entries: readonly Entry[],
  settings: JobSettings,
): JobSettings & { rules: string } {
  const { recognition } = settings;
  const ofScript = languageOfScript(entries.map(({ text = '' }) => text).join(' '));
  const given = recognition?.language ?? 'auto';
  const language = given === 'auto' ? (ofScript ?? given) : given;
  const rules = given === 'auto' || given === 'mixed' ? (ofScript ?? 'en') : given;
  return { ...settings, rules, recognition: recognition && { ...recognition, language } };
}
