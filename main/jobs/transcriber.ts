import { rmSync } from 'node:fs';
import { assembleTranscript } from '../../core/assembly.ts';
import type { Reporter } from '../../core/progress.ts';
import { MIXED_CHUNK_MS, planChunks } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { joinChunks } from '../../core/recognition/join.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Transcript } from '../../core/transcript.ts';
import { turnsIn } from '../../core/turns.ts';
import { Engine } from '../engine/client.ts';
import { scratchFile } from '../folders.ts';
import { decodeMedia } from '../media/decode.ts';
import { FindingsInMemory, recall, type Findings } from './findings.ts';
import { JobModels } from './job-models.ts';
import { needsPrints, type JobSettings, type RecognitionSettings } from './settings.ts';

const NOTHING: Recognised = { words: [], doubts: [] };

/** A decoded recording, and what is already known of it. */
export interface Subject {
  readonly audioPath: string;
  readonly durationMs: number;
  readonly findings: Findings;
  /** Called as the text grows, with the words from the start that no later chunk can change. */
  readonly onText?: (soFar: Recognised, isWhole: boolean) => void;
}

/** Takes recordings through the pipeline, one at a time. The models stay loaded between them. */
export class Transcriber {
  private readonly engine: Engine;
  private readonly models: JobModels;

  constructor(
    private readonly settings: JobSettings,
    private readonly reporter: Reporter,
  ) {
    this.engine = new Engine(settings);
    this.models = new JobModels(settings, reporter);
  }

  async transcribe(path: string): Promise<Transcript> {
    const audioPath = scratchFile('f32');
    try {
      const { durationMs, damage } = await decodeMedia(path, audioPath, {
        onProgress: this.reporter.stage('Reading'),
      });
      if (damage) this.reporter.notice(damage);
      return await this.analyse({ audioPath, durationMs, findings: new FindingsInMemory() });
    } finally {
      rmSync(audioPath, { force: true });
    }
  }

  /** Fetches what the settings call for, and fails if that cannot be done. */
  async findModels() {
    const { models } = this;
    const { recognition, speakers } = this.settings;
    const whisper = recognition && (await this.whisperFor(recognition, recognition.language));
    const silero = await models.silero();
    if (speakers || !silero) await models.segmentation();
    return { whisper, silero, speakerModel: await models.speakerModel() };
  }

  async analyse(subject: Subject): Promise<Transcript> {
    const { engine, models, reporter } = this;
    const { audioPath, durationMs, findings } = subject;
    const { recognition, speakers } = this.settings;
    const { whisper, silero, speakerModel } = await this.findModels();
    reporter.stage('Loading models');
    await engine.call('load', { whisper, speakerModel });

    // One pass serves both voice detection and diarization.
    const segment = () =>
      recall(findings, 'segmentation', async () =>
        engine.call(
          'segment',
          { audioPath, model: await models.segmentation() },
          reporter.stage('Finding speech'),
        ),
      );
    const speech = await recall(findings, 'speech', async () =>
      silero
        ? engine.call('detectWithSilero', { audioPath, model: silero }, reporter.stage('Finding speech'))
        : (await segment()).speech,
    );
    const recognised =
      recognition && speech.spans.length > 0 ? await this.recognise(subject, speech, recognition) : NOTHING;

    // Where the recogniser finds no word, what the detector heard was noise, and has no speakers.
    if (!speakers || (recognition && recognised.words.length === 0))
      return assembleTranscript(durationMs, recognised, undefined);
    const voices = await recall(findings, 'voices', async () => {
      const { windows } = await segment();
      const printer = needsPrints(speakers)
        ? { segmentation: await models.segmentation(), speakerModel }
        : undefined;
      return engine.call(
        'describeVoices',
        { audioPath, windows, printer },
        reporter.stage('Telling speakers apart'),
      );
    });
    const diarization = await engine.call('diarize', { voices, count: speakers.count });
    return assembleTranscript(durationMs, recognised, turnsIn(speakers, diarization, speech.spans));
  }

  close(): void {
    this.engine.stop();
  }

  private async recognise(
    { audioPath, durationMs, findings, onText }: Subject,
    speech: Speech,
    recognition: RecognitionSettings,
  ): Promise<Recognised> {
    const { engine, reporter } = this;
    const { translate, glossary } = recognition;
    const isMixed = recognition.language === 'mixed';
    const plan = await recall(findings, 'plan', () =>
      planChunks(speech, durationMs, isMixed ? MIXED_CHUNK_MS : undefined),
    );
    let language = isMixed ? undefined : recognition.language;
    if (language === 'auto') {
      language = await recall(findings, 'language', async () => {
        const request = { audioPath, plan, whisper: await this.whisperFor(recognition, undefined) };
        return engine.call('detectLanguage', request, reporter.stage('Detecting the language'));
      });
      reporter.notice(`Language: ${languageName(language)}`);
    }
    // A language guessed from what may be only noise is no reason to fetch a larger model.
    const isGuess = recognition.language === 'auto' && speech.certain.length === 0;
    const whisper = await this.whisperFor(recognition, isGuess ? undefined : language);

    const results = plan.map((_, index) => findings.get(`chunk ${index}`));
    const wanted = results.flatMap((result, index) => (result ? [] : [index]));
    const request = { audioPath, speech, whisper, plan, wanted, language, translate, glossary };
    await engine.call(
      'recognise',
      request,
      reporter.stage(translate ? 'Translating' : 'Transcribing'),
      ({ index, ...result }) => {
        findings.set(`chunk ${index}`, result);
        const isNext = results.indexOf(undefined) === index;
        results[index] = result;
        if (isNext && results.includes(undefined)) onText?.(joinChunks(plan, results, durationMs), false);
      },
    );
    const whole = joinChunks(plan, results, durationMs);
    onText?.(whole, true);
    return whole;
  }

  private async whisperFor({ precision, beams }: RecognitionSettings, language: string | undefined) {
    return { folder: await this.models.recogniser(language), precision, beams };
  }
}
