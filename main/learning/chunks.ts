import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { splice } from '../../core/audio.ts';
import { asJsonLines } from '../../core/corpus/manifest.ts';
import { trainingChunks, type TrainingChunk } from '../../core/corpus/training-chunks.ts';
import { asHeard } from '../../core/editing/passages.ts';
import { safeFileName } from '../../core/formats/file-names.ts';
import type { Reporter } from '../../core/progress.ts';
import { CHUNK_MS } from '../../core/recognition/chunks.ts';
import { lengthMs, subtract, union } from '../../core/spans.ts';
import { speakerName, type Transcript } from '../../core/transcript.ts';
import { Engine } from '../engine/client.ts';
import { prepareFolder } from '../export/bulk.ts';
import { scratchFile } from '../folders.ts';
import { FindingsInMemory } from '../jobs/findings.ts';
import type { JobSettings, RecognitionSettings } from '../jobs/settings.ts';
import { Transcriber } from '../jobs/transcriber.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { decodeMedia } from '../media/decode.ts';
import { writeWav } from '../media/wav.ts';
import { writeWhole } from '../write-whole.ts';
import type { Material } from './material.ts';

/** A line of the chunks' manifest. */
export interface ChunkRow {
  readonly id: string;
  readonly audio_filepath: string;
  readonly duration: number;
  readonly text: string;
  readonly language: string;
  readonly recording: string;
  readonly speaker?: string;
  readonly start: number;
}

export interface Workshop {
  /** With its model as a folder. */
  readonly settings: JobSettings & { recognition: RecognitionSettings & { model: string } };
  readonly reporter: Reporter;
  readonly signal?: AbortSignal;
}

/** Writes Hugging Face's audiofolder layout, and a manifest. Gives its rows, and how many chunks were left out. */
export async function writeChunks(
  material: readonly Material[],
  folder: string,
  { settings, reporter, signal }: Workshop,
) {
  prepareFolder(join(folder, 'train'));
  const [transcriber, engine] = [new Transcriber(settings, reporter), new Engine(1)];
  const close = (): void => {
    transcriber.close();
    engine.stop();
  };
  signal?.addEventListener('abort', close);
  const audioPath = scratchFile('f32');
  const rows: ChunkRow[] = [];
  let leftOut = 0;
  const given = /^(?:auto|mixed)$/.test(settings.recognition.language)
    ? undefined
    : settings.recognition.language;

  async function cut(transcript: Transcript, checked: Material['checked']): Promise<TrainingChunk[]> {
    const heard = transcript.paragraphs.flatMap((paragraph) =>
      asHeard(paragraph).map((word, index) => ({
        ...word,
        estimated: paragraph.words[index].estimated,
        speaker: speakerName(transcript, paragraph.speakerId),
      })),
    );
    const tokens = await engine.call('countTokens', {
      folder: settings.recognition.model,
      words: heard.map(({ text }) => text),
    });
    const usable = checked ?? subtract([{ startMs: 0, endMs: Infinity }], union(transcript.doubts));
    return trainingChunks(
      heard.map((word, index) => ({ ...word, tokens: tokens[index] })),
      usable,
      checked !== undefined,
    );
  }

  try {
    for (const { name, path, audio: choice, text, checked } of material) {
      // Several sources would be laid end to end, and the text's times are those of one.
      let decoded = await decodeMedia(path, audioPath, {
        choice,
        signal,
        onProgress: reporter.stage('Reading'),
      });
      if (decoded.reading.mix.sources.length > 1)
        decoded = await decodeMedia(path, audioPath, {
          choice: { ...choice, channel: 'mix' },
          signal,
          onProgress: reporter.stage('Reading'),
        });
      const chunks =
        typeof text !== 'string'
          ? await cut(text, checked)
          : decoded.durationMs <= CHUNK_MS && given
            ? [
                {
                  startMs: 0,
                  endMs: decoded.durationMs,
                  text: text.replace(/\s+/g, ' ').trim(),
                  language: given,
                  speaker: undefined,
                  isPoor: false,
                },
              ]
            : await cut(
                (
                  await transcriber.analyse({
                    audioPath,
                    decoded,
                    findings: new FindingsInMemory(),
                    script: text,
                  })
                ).transcript,
                undefined,
              );
      leftOut += chunks.filter(({ isPoor }) => isPoor).length;
      await withAudioFile(audioPath, (audio) => {
        for (const chunk of chunks.filter(({ isPoor }) => !isPoor)) {
          const id = `${safeFileName(name)}-${String(rows.length + 1).padStart(5, '0')}`;
          writeWav(join(folder, 'train', `${id}.wav`), splice(audio, [chunk]));
          const { text: said, speaker, startMs } = chunk;
          const language = given ?? (chunk.language || 'en');
          rows.push({
            id,
            audio_filepath: `train/${id}.wav`,
            duration: lengthMs(chunk) / 1000,
            text: said,
            language,
            recording: name,
            speaker,
            start: startMs / 1000,
          });
        }
        return Promise.resolve();
      });
    }
  } finally {
    close();
    rmSync(audioPath, { force: true });
  }
  writeWhole(
    join(folder, 'train/metadata.jsonl'),
    asJsonLines(rows.map(({ id, text }) => ({ file_name: `${id}.wav`, transcription: text }))),
  );
  writeWhole(join(folder, 'manifest.jsonl'), asJsonLines(rows));
  return { rows, leftOut };
}
