import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { assembleTranscript } from '../../core/assembly.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Transcript } from '../../core/transcript.ts';
import { turnsIn } from '../../core/turns.ts';
import { Engine } from '../engine/client.ts';
import type { ResultOf } from '../engine/messages.ts';
import { makeScratchFolder } from '../folders.ts';
import { decodeMedia } from '../media/decode.ts';
import { JobModels } from './job-models.ts';
import type { JobSettings, RecognitionSettings } from './settings.ts';

const NOTHING: Recognised = { words: [], doubts: [] };

/** Takes recordings through the pipeline, one at a time. The models stay loaded between them. */
export class Transcriber {
  private readonly scratch = makeScratchFolder();
  private readonly engine: Engine;
  private readonly models: JobModels;
  private recordings = 0;

  constructor(
    private readonly settings: JobSettings,
    private readonly reporter: Reporter,
  ) {
    this.engine = new Engine({ device: settings.device, threads: settings.threads, scratch: this.scratch });
    this.models = new JobModels(settings, reporter);
  }

  async transcribe(path: string): Promise<Transcript> {
    const audioPath = join(this.scratch, `${++this.recordings}.f32`);
    try {
      const { durationMs, damage } = await decodeMedia(path, audioPath, this.reporter.stage('Reading'));
      if (damage) this.reporter.notice(damage);
      return await this.analyse(audioPath, durationMs);
    } finally {
      rmSync(audioPath, { force: true });
    }
  }

  close(): void {
    this.engine.stop();
  }

  private async analyse(audioPath: string, durationMs: number): Promise<Transcript> {
    const { engine, models, reporter } = this;
    const { recognition, speakers } = this.settings;
    const whisper = recognition && (await this.whisperFor(recognition, recognition.language));
    const silero = await models.silero();
    if (speakers || !silero) await models.segmentation();
    const speakerModel = await models.speakerModel();
    reporter.stage('Loading models');
    await engine.call('load', { whisper, speakerModel });

    // One pass serves both voice detection and diarization.
    let pass: Promise<ResultOf<'segment'>> | undefined;
    const segment = async () =>
      (pass ??= engine.call(
        'segment',
        { audioPath, model: await models.segmentation() },
        reporter.stage('Finding speech'),
      ));
    const speech = silero
      ? await engine.call('detectWithSilero', { audioPath, model: silero }, reporter.stage('Finding speech'))
      : (await segment()).speech;
    const recognised =
      recognition && speech.spans.length > 0 ? await this.recognise(audioPath, speech, recognition) : NOTHING;

    // Where the recogniser finds no word, what the detector heard was noise, and has no speakers.
    if (!speakers || (recognition && recognised.words.length === 0))
      return assembleTranscript(durationMs, recognised, undefined);
    const { windows } = await segment();
    const request = {
      audioPath,
      windows,
      segmentation: await models.segmentation(),
      speakerModel,
      count: speakers.count,
    };
    const diarization = await engine.call('diarize', request, reporter.stage('Telling speakers apart'));
    return assembleTranscript(durationMs, recognised, turnsIn(speakers, diarization, speech.spans));
  }

  private async recognise(
    audioPath: string,
    speech: Speech,
    recognition: RecognitionSettings,
  ): Promise<Recognised> {
    const { engine, reporter } = this;
    let language = recognition.language === 'mixed' ? undefined : recognition.language;
    if (language === 'auto') {
      const request = { audioPath, speech, whisper: await this.whisperFor(recognition, undefined) };
      language = await engine.call('detectLanguage', request, reporter.stage('Detecting the language'));
      reporter.notice(`Language: ${languageName(language)}`);
    }
    const { translate, glossary } = recognition;
    // A language guessed from what may be only noise is no reason to fetch a larger model.
    const isGuess = recognition.language === 'auto' && speech.certain.length === 0;
    const request = {
      audioPath,
      speech,
      whisper: await this.whisperFor(recognition, isGuess ? undefined : language),
      language,
      translate,
      glossary,
    };
    return engine.call('recognise', request, reporter.stage(translate ? 'Translating' : 'Transcribing'));
  }

  private async whisperFor({ precision, beams }: RecognitionSettings, language: string | undefined) {
    return { folder: await this.models.recogniser(language), precision, beams };
  }
}
