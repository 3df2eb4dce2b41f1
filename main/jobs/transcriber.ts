import { statSync } from 'node:fs';
import { assembleTranscript } from '../../core/assembly.ts';
import type { Reporter } from '../../core/progress.ts';
import { MIXED_CHUNK_MS, planChunks } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { joinChunks } from '../../core/recognition/join.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Transcript } from '../../core/transcript.ts';
import { joinTurns, turnsIn } from '../../core/turns.ts';
import { Engine } from '../engine/client.ts';
import { BYTES_PER_MS } from '../media/audio-file.ts';
import type { Decoded } from '../media/decode.ts';
import { describeModel } from '../models/store.ts';
import { SOFTWARE } from '../software.ts';
import { recall, type Findings } from './findings.ts';
import { JobModels } from './job-models.ts';
import { needsPrints, type JobSettings, type RecognitionSettings } from './settings.ts';
import { unstackTranscript } from '../../core/channels/stacking.ts';
import type { Step } from '../../core/formats/publication.ts';
import { byStart, intersect } from '../../core/spans.ts';

const NOTHING: Recognised = { words: [], doubts: [] };

/** A decoded recording, and what is already known of it. */
export interface Subject {
  readonly audioPath: string;
  readonly decoded: Decoded;
  readonly findings: Findings;
  /** Called as the text grows, with the words from the start that no later chunk can change. */
  readonly onText?: (soFar: Recognised, isWhole: boolean) => void;
}

type UsedModels = Partial<Record<'recognition' | 'detection' | 'voices', string>>;

/** A subject as the stages see it, with its sources end to end. */
interface Stacked extends Subject {
  readonly durationMs: number;
  readonly used: UsedModels;
}

/** Takes recordings through the pipeline, one at a time. The models stay loaded between them. */
export class Transcriber {
  private engine: Engine;
  private readonly models: JobModels;

  constructor(
    private readonly settings: JobSettings,
    private readonly reporter: Reporter,
  ) {
    this.engine = new Engine(settings);
    this.models = new JobModels(settings, reporter);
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

  /** The transcript on the recording's own clock, and how it was made. */
  async analyse(subject: Subject): Promise<{ transcript: Transcript; step: Step }> {
    const { durationMs, reading, damaged } = subject.decoded;
    if (this.engine.isDead) this.engine = new Engine(this.settings);
    const used: UsedModels = {};
    const whole = await this.runStages({
      ...subject,
      used,
      durationMs: Math.floor(statSync(subject.audioPath).size / BYTES_PER_MS),
    });
    const transcript = reading.mix.sources.length > 1 ? unstackTranscript(whole, durationMs) : whole;
    const doubts = damaged.map((span) => ({ ...span, kind: 'damage' as const, text: '' }));
    const { recognition, speakers, vad, device } = this.settings;
    // A glossary may name a source, and a path a person.
    const settings = {
      ...(recognition && { ...recognition, model: undefined, glossary: recognition.glossary !== '' }),
      speakers: speakers && { ...speakers, model: undefined, keepsPrints: undefined },
      vad: vad === 'segmentation' ? vad : 'silero',
      device,
    };
    const models = Object.fromEntries(
      Object.entries(used).map(([role, path]) => [role, path && describeModel(path)]),
    );
    return {
      transcript: { ...transcript, doubts: [...transcript.doubts, ...doubts].sort(byStart) },
      step: { action: 'transcribed', software: SOFTWARE, models, settings },
    };
  }

  close(): void {
    this.engine.stop();
  }

  private async runStages(subject: Stacked): Promise<Transcript> {
    const { engine, models, reporter } = this;
    const { audioPath, durationMs, findings, decoded, used } = subject;
    const { recognition, speakers } = this.settings;
    const { whisper, silero, speakerModel } = await this.findModels();
    Object.assign(used, {
      recognition: whisper?.folder,
      detection: silero ?? (await models.segmentation()),
      voices: speakerModel,
    });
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
    if (decoded.parties)
      return assembleTranscript(durationMs, recognised, joinTurns(intersect(decoded.parties, speech.spans)));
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

  private async recognise(
    { audioPath, durationMs, findings, onText, used }: Stacked,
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

    used.recognition = whisper.folder;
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
