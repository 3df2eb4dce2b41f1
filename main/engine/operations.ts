import { mapConcurrently } from '../../core/lists.ts';
import type { OnProgress } from '../../core/progress.ts';
import type { Chunk } from '../../core/recognition/chunks.ts';
import { findSpeech, type Speech } from '../../core/recognition/speech.ts';
import type { Span } from '../../core/spans.ts';
import type { Diarization, SpeakerCount } from '../../core/turns.ts';
import {
  describeVoices,
  diarize,
  type DescribedVoices,
  type Printer,
} from '../../native-models/diarization/diarize.ts';
import { COMMUNITY_STEP_MS, diarizeAsCommunity } from '../../native-models/baselines/community.ts';
import { diarizeEvenClips } from '../../native-models/baselines/even-clips.ts';
import { splicedPrinter } from '../../native-models/diarization/spliced-prints.ts';
import { frameStartMs, segment, type LocalWindow } from '../../native-models/speech/segmentation.ts';
import { SILERO_FRAME_MS, sileroProbabilities } from '../../native-models/speech/silero.ts';
import { WEBRTC_FRAME_MS, webRtcVerdicts } from '../../native-models/speech/webrtc.ts';
import {
  Recogniser,
  type RecognisedChunk,
  type RecognitionOptions,
} from '../../native-models/whisper/recogniser.ts';
import type { Device } from '../../core/devices.ts';
import type { Compute } from '../../native-models/onnx/runtime.ts';
import { selfTest } from '../../native-models/whisper/self-test.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { LoadedModels, type WhisperChoice } from './loaded-models.ts';
import type { EngineSettings } from './messages.ts';
import { forceWords } from '../../native-models/whisper/force.ts';
import { openCheckpoint } from '../../native-models/whisper/graphs.ts';
import { tuneSegmentation, tuneWhisper, type SegmentationTuning, type WhisperTuning } from './tuning.ts';
import type { Trained } from '../../native-models/training/trainer.ts';

interface ModelRequest {
  readonly audioPath: string;
  readonly model: string;
}

interface PlanRequest {
  readonly audioPath: string;
  readonly whisper: WhisperChoice;
  readonly plan: readonly Chunk[];
}

interface PrinterChoice {
  readonly segmentation: string;
  /** Without one, the segmentation model tells the voices apart. */
  readonly speakerModel: string | undefined;
}

interface BaselineRequest {
  readonly audioPath: string;
  readonly speakerModel: string;
  readonly count: SpeakerCount;
}

/** More than this leave a session holding memory that Whisper needs, and it is quick to open again. */
const FEW_WINDOWS = 6;

/** What the engine can be asked to do: each public method is one stage of a job. */
export class Operations {
  readonly #models: LoadedModels;
  /** Left by language detection, with the windows that it has already encoded. */
  #detected: { key: string; recogniser: Recogniser } | undefined;

  constructor(settings: EngineSettings) {
    this.#models = new LoadedModels(settings);
  }

  /** Loads models ahead of their stages, so that a bad one is named before the long work begins. */
  async load(request: {
    whisper: WhisperChoice | undefined;
    speakerModel: string | undefined;
  }): Promise<void> {
    if (request.speakerModel) await this.#models.printer(request.speakerModel);
    if (request.whisper) await this.#models.whisper(request.whisper);
  }

  selfTest(compute: Compute): ReturnType<typeof selfTest> {
    return selfTest(compute);
  }

  /** Fails, with the reason, if a folder is no Whisper checkpoint that can be used. */
  checkCheckpoint({ folder }: { folder: string }): void {
    this.#models.checkCheckpoint(folder);
  }

  segment(
    { audioPath, model, device }: ModelRequest & { device?: Device },
    onProgress: OnProgress,
  ): Promise<{ windows: readonly LocalWindow[]; speech: Speech }> {
    return withAudioFile(audioPath, async (audio) => {
      const { windows, speech } = await segment(
        await this.#models.segmentation(model, device),
        audio,
        onProgress,
      );
      if (windows.length > FEW_WINDOWS) await this.#models.release(model, device);
      return { windows, speech: findSpeech(audio, speech, frameStartMs) };
    });
  }

  detectWithSilero({ audioPath, model }: ModelRequest, onProgress: OnProgress): Promise<Speech> {
    return withAudioFile(audioPath, async (audio) => {
      const probabilities = await sileroProbabilities(await this.#models.silero(model), audio, onProgress);
      return findSpeech(audio, probabilities, (frame) => frame * SILERO_FRAME_MS);
    });
  }

  detectWithWebRtc({ audioPath }: { audioPath: string }): Promise<Speech> {
    return withAudioFile(audioPath, async (audio) =>
      findSpeech(audio, await webRtcVerdicts(audio), (frame) => frame * WEBRTC_FRAME_MS),
    );
  }

  detectLanguage({ audioPath, whisper, plan }: PlanRequest, onProgress: OnProgress): Promise<string> {
    return withAudioFile(audioPath, async (audio) => {
      const recogniser = new Recogniser(await this.#models.whisper(whisper), plan);
      this.#detected = { key: JSON.stringify([audioPath, whisper]), recogniser };
      return recogniser.detectLanguage(audio, onProgress);
    });
  }

  recognise(
    { audioPath, whisper, plan, ...options }: PlanRequest & RecognitionOptions,
    onProgress: OnProgress,
    onChunk: (chunk: RecognisedChunk) => void,
  ): Promise<void> {
    const begun =
      this.#detected?.key === JSON.stringify([audioPath, whisper]) ? this.#detected.recogniser : undefined;
    this.#detected = undefined;
    return withAudioFile(audioPath, async (audio) => {
      const recogniser = begun ?? new Recogniser(await this.#models.whisper(whisper), plan);
      return recogniser.recognise(audio, options, onProgress, onChunk);
    });
  }

  /** Recordings of one chunk each share the decoder's batch. Without a language, each one's is detected. */
  async recogniseTogether(request: {
    whisper: WhisperChoice;
    recordings: readonly { audioPath: string; speech: Speech; plan: readonly Chunk[] }[];
    options: Omit<RecognitionOptions, 'speech' | 'wanted'>;
  }): Promise<{ language: string; chunks: RecognisedChunk[] }[]> {
    const whisper = await this.#models.whisper(request.whisper);
    return mapConcurrently(request.recordings, whisper.batch.shape.windows, ({ audioPath, speech, plan }) =>
      withAudioFile(audioPath, async (audio) => {
        const recogniser = new Recogniser(whisper, plan);
        const language =
          request.options.language ?? (await recogniser.detectLanguage(audio, () => undefined));
        const chunks: RecognisedChunk[] = [];
        const options = { ...request.options, speech, language, wanted: [0] };
        await recogniser.recognise(
          audio,
          options,
          () => undefined,
          (chunk) => chunks.push(chunk),
        );
        return { language, chunks };
      }),
    );
  }

  force(
    { audioPath, whisper, ...rest }: Omit<PlanRequest, 'plan'> & Parameters<typeof forceWords>[2],
    onProgress: OnProgress,
  ): ReturnType<typeof forceWords> {
    return withAudioFile(audioPath, async (audio) =>
      forceWords(await this.#models.whisper(whisper), audio, rest, onProgress),
    );
  }

  /** The number of tokens in each of some words. */
  async countTokens({ folder, words }: { folder: string; words: readonly string[] }): Promise<number[]> {
    const { vocabulary } = openCheckpoint(folder);
    return mapConcurrently(words, 1, async (word) => (await vocabulary.encode(word)).length);
  }

  async tuneWhisper(request: WhisperTuning, _: OnProgress, onStep: (step: Trained) => void): Promise<void> {
    await this.#models.releaseWhisper();
    await tuneWhisper(request, onStep);
  }

  tuneSegmentation(
    request: SegmentationTuning,
    _: OnProgress,
    onStep: (step: Trained) => void,
  ): Promise<void> {
    return tuneSegmentation(request, onStep);
  }

  describeVoices(
    {
      audioPath,
      windows,
      printer,
    }: { audioPath: string; windows: readonly LocalWindow[]; printer: PrinterChoice | undefined },
    onProgress: OnProgress,
  ): Promise<DescribedVoices> {
    return withAudioFile(audioPath, async (audio) =>
      describeVoices(audio, windows, printer && (await this.#printer(printer)), onProgress),
    );
  }

  diarize({ voices, count }: { voices: DescribedVoices; count: SpeakerCount }): Diarization {
    return diarize(voices, count);
  }

  diarizeEvenClips(
    { audioPath, speakerModel, count, speech }: BaselineRequest & { speech: readonly Span[] },
    onProgress: OnProgress,
  ): Promise<Diarization> {
    return withAudioFile(audioPath, async (audio) =>
      diarizeEvenClips(
        audio,
        speech,
        { printer: await this.#models.printer(speakerModel), count },
        onProgress,
      ),
    );
  }

  diarizeAsCommunity(
    { audioPath, speakerModel, count, ...models }: BaselineRequest & { segmentation: string; plda: string },
    onProgress: OnProgress,
  ): Promise<Diarization> {
    return withAudioFile(audioPath, async (audio) => {
      const { printer, plda } = await this.#models.withPlda(speakerModel, models.plda);
      const session = await this.#models.segmentation(models.segmentation);
      const { windows } = await segment(session, audio, (done) => onProgress(done / 5), COMMUNITY_STEP_MS);
      return diarizeAsCommunity(audio, windows, { printer, plda, count }, (done) =>
        onProgress(0.2 + 0.8 * done),
      );
    });
  }

  /** Each person is a few clips. For each of the unknown, how much they sound like each of the known. */
  async compareVoices(request: {
    printer: PrinterChoice;
    unknown: readonly Float32Array[][];
    known: readonly Float32Array[][];
  }): Promise<number[][]> {
    return (await this.#printer(request.printer)).compare(request.unknown, request.known);
  }

  async #printer({ segmentation, speakerModel }: PrinterChoice): Promise<Printer> {
    return speakerModel
      ? this.#models.printer(speakerModel)
      : splicedPrinter(await this.#models.segmentation(segmentation));
  }
}
