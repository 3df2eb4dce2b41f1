import { statSync } from 'node:fs';
import { assembleTranscript } from '../../core/assembly.ts';
import type { Reporter } from '../../core/progress.ts';
import { fixedChunks, MIXED_CHUNK_MS, planChunks, type Chunk } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Transcript } from '../../core/transcript.ts';
import { joinTurns, turnsIn, type Diarization } from '../../core/turns.ts';
import type { Engine } from '../engine/client.ts';
import { Engines } from '../engine/engines.ts';
import { BYTES_PER_MS } from '../media/audio-file.ts';
import type { Decoded } from '../media/decode.ts';
import { recogniseChunks, type OnText } from './chunk-sharing.ts';
import { stepOf, type UsedModels } from './provenance.ts';
import { recall, type Findings } from './findings.ts';
import { JobModels } from './job-models.ts';
import { needsPrints, type JobSettings, type RecognitionSettings, type SpeakerSettings } from './settings.ts';
import { unstackTranscript } from '../../core/channels/stacking.ts';
import type { Step } from '../../core/formats/publication.ts';
import { byStart, intersect } from '../../core/spans.ts';
import type { WhisperChoice } from '../engine/loaded-models.ts';
import {
  alignedTranscript,
  alignScript,
  passagesToForce,
  withForcedTimes,
} from '../../core/alignment/align.ts';
import { readScript } from '../../core/alignment/script.ts';

/** Putting a longer text together needs the models' memory, and loading them again costs next to nothing beside it. */
const LONG_MS = 2 * 3_600_000;

const NOTHING: Recognised = { words: [], doubts: [] };

/** A decoded recording, and what is already known of it. */
export interface Subject {
  readonly audioPath: string;
  readonly decoded: Decoded;
  readonly findings: Findings;
  /** In place of the settings' own. */
  readonly script?: string;
  readonly onText?: OnText;
}

/** A subject as the stages see it, with its sources end to end. */
interface Stacked extends Subject {
  readonly durationMs: number;
}

const stacked = (subject: Subject): Stacked => ({
  ...subject,
  durationMs: Math.floor(statSync(subject.audioPath).size / BYTES_PER_MS),
});

const listening = ({ translate, glossary, chunking }: RecognitionSettings, language: string | undefined) => ({
  language,
  translate,
  glossary,
  isPlain: chunking === 'fixed',
});

/** Takes recordings through the pipeline, one at a time. The models stay loaded between them. */
export class Transcriber {
  private readonly models: JobModels;
  private warming: Promise<void> | undefined;

  constructor(
    private readonly settings: JobSettings,
    private readonly reporter: Reporter,
    // Only the CPU multiplies in int8.
    private readonly engines = new Engines(
      settings.recognition?.precision === 'int8' ? 'cpu' : settings.device,
      settings.threads,
      reporter,
    ),
  ) {
    this.models = new JobModels(settings, reporter);
  }

  private get engine(): Engine {
    return this.engines.all[0];
  }

  /** Fetches what the settings call for, and fails if that cannot be done. */
  async findModels() {
    const { models } = this;
    await this.engines.prepare();
    const { recognition, speakers, vad } = this.settings;
    const whisper = recognition && (await this.whisperFor(recognition, recognition.language));
    const silero = await models.silero();
    const detects = vad === 'segmentation' && (speakers ?? !recognition?.chunking);
    const segmentation =
      detects || (speakers && !speakers.baseline) ? await models.segmentation() : undefined;
    return {
      whisper,
      detector: silero ?? (detects ? segmentation : undefined),
      speakerModel: await models.speakerModel(),
    };
  }

  /** The transcript on the recording's own clock, and how it was made. */
  async analyse(subject: Subject): Promise<{ transcript: Transcript; step: Step }> {
    const { durationMs, reading, damaged } = subject.decoded;
    const { script = this.settings.recognition?.script } = subject;
    const { used, whole } = await this.engines.withFallback(async () => {
      const models = await this.load();
      return { used: models, whole: await this.runStages(stacked({ ...subject, script }), models) };
    });
    const transcript = reading.mix.sources.length > 1 ? unstackTranscript(whole, durationMs) : whole;
    const doubts = damaged.map((span) => ({ ...span, kind: 'damage' as const, text: '' }));
    return {
      transcript: { ...transcript, doubts: [...transcript.doubts, ...doubts].sort(byStart) },
      step: stepOf(this.settings, used, {
        device: this.engines.choice.device,
        precision: this.precision,
        hasScript: script !== undefined,
      }),
    };
  }

  /** Recognises those of `subjects` that fit one window, in shared batches. `analyse` then finds that done. */
  async recogniseTogether(subjects: readonly Subject[]): Promise<void> {
    const { recognition } = this.settings;
    if (!recognition || recognition.language === 'mixed') return;
    await this.load();
    const short = [];
    for (const subject of subjects.map(stacked)) {
      const speech = await this.speechOf(subject);
      const plan = await this.planOf(subject, speech, recognition);
      if (plan.length === 1) short.push({ ...subject, speech, plan });
    }
    const language = recognition.language === 'auto' ? undefined : recognition.language;
    const results = await this.engine.call('recogniseTogether', {
      whisper: await this.whisperFor(recognition, language),
      recordings: short.map(({ audioPath, speech, plan }) => ({ audioPath, speech, plan })),
      options: listening(recognition, language),
    });
    for (const [index, { findings }] of short.entries()) {
      findings.set('language', results[index].language);
      findings.set('chunk 0', results[index].chunks[0]);
    }
  }

  close(): void {
    this.engines.stop();
  }

  /** Loads the models while the first recording is read. A download waits until that has turned out to be one. */
  warmUp(): void {
    const installedOnly = new JobModels(
      { ...this.settings, download: 'ask' },
      { stage: () => () => undefined, notice: () => undefined },
    );
    this.warming ??= (async () => {
      const { recognition } = this.settings;
      await this.engines.prepare();
      const whisper =
        recognition && (await this.whisperFor(recognition, recognition.language, installedOnly));
      await this.engine.call('load', { whisper, speakerModel: undefined });
      // Whatever fails here fails again in `load`, which tells of it.
    })().catch(() => undefined);
  }

  async load(): Promise<UsedModels> {
    const { whisper, detector, speakerModel } = await this.findModels();
    this.reporter.stage('Loading models');
    await this.warming;
    await this.engine.call('load', { whisper, speakerModel });
    return { recognition: whisper?.folder, detection: detector, voices: speakerModel };
  }

  private async runStages(subject: Stacked, used: UsedModels): Promise<Transcript> {
    const { durationMs, decoded } = subject;
    const { recognition, speakers } = this.settings;
    const script = subject.script === undefined ? undefined : readScript(subject.script);
    const speech = await this.speechOf(subject);
    const recognised =
      recognition && speech.spans.length > 0
        ? await this.recognise(subject, speech, recognition, used)
        : NOTHING;

    // Where the recogniser finds no word, what the detector heard was noise, and has no speakers.
    const needsNoTurns =
      (recognition !== undefined && recognised.words.length === 0) || script?.some(({ speaker }) => speaker);
    const turns =
      !speakers || needsNoTurns
        ? undefined
        : decoded.parties
          ? joinTurns(intersect(decoded.parties, speech.spans))
          : turnsIn(speakers, await this.diarize(subject, speech, speakers, used.voices), speech.spans);
    if (!script || !recognition) {
      if (durationMs > LONG_MS) this.engines.release();
      return assembleTranscript(durationMs, recognised, turns);
    }

    const rough = alignScript(script, recognised.words, speech.spans, durationMs);
    const passages = passagesToForce(rough, subject.findings.get('plan') ?? []);
    const whisper = this.choiceOf(recognition, used.recognition ?? '');
    const request = { audioPath: subject.audioPath, whisper, passages, sounding: speech.sounding };
    const forced = new Map(await this.engine.call('force', request, this.reporter.stage('Aligning')));
    return alignedTranscript(
      durationMs,
      { ...rough, words: withForcedTimes(rough.words, forced, durationMs) },
      turns,
    );
  }

  /** One pass serves both voice detection and diarization. */
  private segment({ audioPath, findings }: Subject) {
    return recall(findings, 'segmentation', async () => {
      const model = await this.models.segmentation();
      const device = this.engines.choice.device === 'cuda' ? 'cuda' : 'cpu';
      return this.engine.call('segment', { audioPath, model, device }, this.reporter.stage('Finding speech'));
    });
  }

  private speechOf(subject: Stacked): Promise<Speech> {
    const { audioPath, durationMs, findings } = subject;
    const { vad, recognition, speakers } = this.settings;
    return recall(findings, 'speech', async () => {
      const all = [{ startMs: 0, endMs: durationMs }];
      if (recognition?.chunking && !speakers) return { spans: all, certain: all, sounding: all };
      if (vad === 'webrtc') return this.engine.call('detectWithWebRtc', { audioPath });
      const model = await this.models.silero();
      return model
        ? this.engine.call('detectWithSilero', { audioPath, model }, this.reporter.stage('Finding speech'))
        : (await this.segment(subject)).speech;
    });
  }

  private planOf(
    { findings, durationMs }: Pick<Stacked, 'findings' | 'durationMs'>,
    speech: Speech,
    { chunking, language }: RecognitionSettings,
  ): Promise<readonly Chunk[]> {
    return recall(findings, 'plan', () =>
      chunking
        ? fixedChunks(durationMs)
        : planChunks(speech, durationMs, language === 'mixed' ? MIXED_CHUNK_MS : undefined),
    );
  }

  private async diarize(
    subject: Subject,
    speech: Speech,
    speakers: SpeakerSettings,
    speakerModel: string | undefined,
  ): Promise<Diarization> {
    const { engine, models } = this;
    const { audioPath, findings } = subject;
    const { baseline, count } = speakers;
    const stage = () => this.reporter.stage('Telling speakers apart');
    if (baseline && speakerModel) {
      const request = { audioPath, speakerModel, count };
      if (baseline !== 'community-1')
        return engine.call('diarizeEvenClips', { ...request, speech: speech.spans }, stage());
      const [segmentation, plda] = [await models.segmentation(), await models.plda()];
      return engine.call('diarizeAsCommunity', { ...request, segmentation, plda }, stage());
    }
    const voices = await recall(findings, 'voices', async () => {
      const { windows } = await this.segment(subject);
      const printer = needsPrints(speakers)
        ? { segmentation: await models.segmentation(), speakerModel }
        : undefined;
      return {
        ...(await engine.call('describeVoices', { audioPath, windows, printer }, stage())),
        tuning: models.tuning(),
      };
    });
    return engine.call('diarize', { voices, count });
  }

  private async recognise(
    { audioPath, durationMs, findings, onText }: Stacked,
    speech: Speech,
    recognition: RecognitionSettings,
    used: UsedModels,
  ): Promise<Recognised> {
    const { engine, reporter } = this;
    const plan = await this.planOf({ findings, durationMs }, speech, recognition);
    let language = recognition.language === 'mixed' ? undefined : recognition.language;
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
    return recogniseChunks(
      this.engines.all,
      { audioPath, speech, plan, whisper, ...listening(recognition, language) },
      { findings, durationMs, onText },
      reporter.stage(recognition.translate ? 'Translating' : 'Transcribing'),
    );
  }

  private get precision(): WhisperChoice['precision'] {
    return this.settings.recognition?.precision ?? (this.engines.choice.device === 'cpu' ? 'int8' : 'fp16');
  }

  private async whisperFor(
    recognition: RecognitionSettings,
    language: string | undefined,
    models = this.models,
  ) {
    return this.choiceOf(recognition, await models.recogniser(language, this.engines.choice.device));
  }

  private choiceOf({ beams }: RecognitionSettings, folder: string): WhisperChoice {
    return { folder, precision: this.precision, beams, device: this.engines.choice.device };
  }
}
