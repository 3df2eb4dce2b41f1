import { statSync } from 'node:fs';
import { assembleTranscript } from '../../core/assembly.ts';
import type { Reporter } from '../../core/progress.ts';
import { fixedChunks, MIXED_CHUNK_MS, planChunks, type Chunk } from '../../core/recognition/chunks.ts';
import type { Recognised } from '../../core/recognition/recover.ts';
import type { Speech } from '../../core/recognition/speech.ts';
import { joinChunks } from '../../core/recognition/join.ts';
import { languageName } from '../../core/text/languages.ts';
import type { Transcript } from '../../core/transcript.ts';
import { joinTurns, turnsIn, type Diarization } from '../../core/turns.ts';
import { Engine } from '../engine/client.ts';
import { BYTES_PER_MS } from '../media/audio-file.ts';
import type { Decoded } from '../media/decode.ts';
import { describeModel } from '../models/store.ts';
import { SOFTWARE } from '../software.ts';
import { recall, type Findings } from './findings.ts';
import { JobModels } from './job-models.ts';
import { needsPrints, type JobSettings, type RecognitionSettings, type SpeakerSettings } from './settings.ts';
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
    const used = await this.load();
    const whole = await this.runStages(stacked(subject), used);
    const transcript = reading.mix.sources.length > 1 ? unstackTranscript(whole, durationMs) : whole;
    const doubts = damaged.map((span) => ({ ...span, kind: 'damage' as const, text: '' }));
    const { recognition, speakers, vad, device } = this.settings;
    // A glossary may name a source, and a path a person.
    const settings = {
      ...(recognition && { ...recognition, model: undefined, glossary: recognition.glossary !== '' }),
      speakers: speakers && { ...speakers, model: undefined, plda: undefined, keepsPrints: undefined },
      vad: vad === 'segmentation' || vad === 'webrtc' ? vad : 'silero',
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
    this.engine.stop();
  }

  async load(): Promise<UsedModels> {
    if (this.engine.isDead) this.engine = new Engine(this.settings);
    const { whisper, detector, speakerModel } = await this.findModels();
    this.reporter.stage('Loading models');
    await this.engine.call('load', { whisper, speakerModel });
    return { recognition: whisper?.folder, detection: detector, voices: speakerModel };
  }

  private async runStages(subject: Stacked, used: UsedModels): Promise<Transcript> {
    const { durationMs, decoded } = subject;
    const { recognition, speakers } = this.settings;
    const speech = await this.speechOf(subject);
    const recognised =
      recognition && speech.spans.length > 0
        ? await this.recognise(subject, speech, recognition, used)
        : NOTHING;

    // Where the recogniser finds no word, what the detector heard was noise, and has no speakers.
    if (!speakers || (recognition && recognised.words.length === 0))
      return assembleTranscript(durationMs, recognised, undefined);
    const turns = decoded.parties
      ? joinTurns(intersect(decoded.parties, speech.spans))
      : turnsIn(speakers, await this.diarize(subject, speech, speakers, used.voices), speech.spans);
    return assembleTranscript(durationMs, recognised, turns);
  }

  /** One pass serves both voice detection and diarization. */
  private segment({ audioPath, findings }: Subject) {
    return recall(findings, 'segmentation', async () => {
      const model = await this.models.segmentation();
      return this.engine.call('segment', { audioPath, model }, this.reporter.stage('Finding speech'));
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
      return engine.call('describeVoices', { audioPath, windows, printer }, stage());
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
    const results = plan.map((_, index) => findings.get(`chunk ${index}`));
    const wanted = results.flatMap((result, index) => (result ? [] : [index]));
    const request = { audioPath, speech, whisper, plan, wanted, ...listening(recognition, language) };
    await engine.call(
      'recognise',
      request,
      reporter.stage(recognition.translate ? 'Translating' : 'Transcribing'),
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
