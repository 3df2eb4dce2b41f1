import type { OnProgress } from '../../core/progress.ts';
import type { Chunk } from '../../core/recognition/chunks.ts';
import { findSpeech, type Speech } from '../../core/recognition/speech.ts';
import type { Diarization, SpeakerCount } from '../../core/turns.ts';
import {
  describeVoices,
  diarize,
  type DescribedVoices,
  type Printer,
} from '../../native-models/diarization/diarize.ts';
import { splicedPrinter } from '../../native-models/diarization/spliced-prints.ts';
import { frameStartMs, segment, type LocalWindow } from '../../native-models/speech/segmentation.ts';
import { SILERO_FRAME_MS, sileroProbabilities } from '../../native-models/speech/silero.ts';
import {
  Recogniser,
  type RecognisedChunk,
  type RecognitionOptions,
} from '../../native-models/whisper/recogniser.ts';
import { withAudioFile } from '../media/audio-file.ts';
import { LoadedModels, type WhisperChoice } from './loaded-models.ts';
import type { EngineSettings } from './messages.ts';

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
    await this.#models.checkDevice();
    if (request.speakerModel) await this.#models.printer(request.speakerModel);
    if (request.whisper) await this.#models.whisper(request.whisper);
  }

  /** Fails, with the reason, if a folder is no Whisper checkpoint that can be used. */
  checkCheckpoint({ folder }: { folder: string }): void {
    this.#models.checkCheckpoint(folder);
  }

  segment(
    { audioPath, model }: ModelRequest,
    onProgress: OnProgress,
  ): Promise<{ windows: readonly LocalWindow[]; speech: Speech }> {
    return withAudioFile(audioPath, async (audio) => {
      const { windows, speech } = await segment(await this.#models.segmentation(model), audio, onProgress);
      return { windows, speech: findSpeech(audio, speech, frameStartMs) };
    });
  }

  detectWithSilero({ audioPath, model }: ModelRequest, onProgress: OnProgress): Promise<Speech> {
    return withAudioFile(audioPath, async (audio) => {
      const probabilities = await sileroProbabilities(await this.#models.silero(model), audio, onProgress);
      return findSpeech(audio, probabilities, (frame) => frame * SILERO_FRAME_MS);
    });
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
