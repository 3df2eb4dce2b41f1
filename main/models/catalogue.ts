import type { Device } from '../../core/devices.ts';
import { knownDevice } from '../engine/devices.ts';
import { usableCores } from '../cores.ts';

/** A model on Hugging Face: a Whisper checkpoint, one ONNX file of a repository, or a PLDA's two files. */
export interface ModelSource {
  /** What users type: `owner/name`, or `owner/name/path.onnx` for one file among several. */
  readonly id: string;
  readonly kind: 'whisper' | 'onnx' | 'plda';
  readonly revision?: string;
  readonly file?: string;
  readonly sha256?: string;
  /** About how much there is to download, so that a window can ask before it uses the network. */
  readonly bytes?: number;
  /** As its makers state it. */
  readonly licence?: string;
}

/** What an ONNX model is called in its folder, whatever its name on the hub. */
export const ONNX_FILE = 'model.onnx';

export const TURBO: ModelSource = {
  id: 'openai/whisper-large-v3-turbo',
  kind: 'whisper',
  bytes: 1621e6,
  licence: 'MIT',
  revision: '41f01f3fe87f28c78e2fbf8b568835947dd65ed9',
};

export const SMALL: ModelSource = {
  id: 'openai/whisper-small',
  kind: 'whisper',
  bytes: 969e6,
  licence: 'Apache-2.0',
  revision: '973afd24965f72e36ca33b3055d56a652f456b4d',
};

export const BENGALI: ModelSource = {
  id: 'bengaliAI/tugstugi_bengaliai-asr_whisper-medium',
  kind: 'whisper',
  bytes: 3060e6,
};

export const SEGMENTATION: ModelSource = {
  id: 'onnx-community/pyannote-segmentation-3.0',
  kind: 'onnx',
  bytes: 6e6,
  licence: 'MIT',
  revision: '733a93b6473d019a773298e08cefa686894b1854',
  file: 'onnx/model.onnx',
  sha256: '057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25',
};

export const CAMPPLUS: ModelSource = {
  id: 'csukuangfj/speaker-embedding-models',
  kind: 'onnx',
  bytes: 28e6,
  licence: 'Apache-2.0',
  revision: '0743f301363dec56491a490f6d6cbc9d67f9a3bf',
  file: '3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx',
  sha256: 'aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2',
};

export const SILERO: ModelSource = {
  id: 'onnx-community/silero-vad',
  kind: 'onnx',
  bytes: 2e6,
  licence: 'MIT',
  revision: 'e71cae966052b992a7eca6b17738916ce0eca4ec',
  file: 'onnx/model.onnx',
};

/** Only the papers' baselines use these three, so no list offers them. */
export const WESPEAKER: ModelSource = {
  id: 'Wespeaker/wespeaker-resnet34-LM',
  kind: 'onnx',
  file: 'voxceleb_resnet34_LM.onnx',
};

export const ECAPA: ModelSource = {
  id: 'Wespeaker/wespeaker-ecapa-tdnn512-LM',
  kind: 'onnx',
  file: 'voxceleb_ECAPA512_LM.onnx',
};

export const PLDA: ModelSource = { id: 'pyannote-community/speaker-diarization-community-1', kind: 'plda' };

export const CATALOGUE = new Map([
  [SMALL, 'Recognition on fewer than 8 cores, and translation'],
  [TURBO, 'Recognition on a GPU or 8 cores, and Japanese'],
  [BENGALI, 'Bengali recognition'],
  [SEGMENTATION, 'Speech and speaker activity'],
  [CAMPPLUS, 'Voice prints (CAM++)'],
  [SILERO, 'Voice detection with --vad silero'],
]);

/** Of a model that the workstation has taught from a project's corrections. */
export const LEARNT_ID = /^local\/learnt-(\d+)$/;

const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*(?:(?:\/\w[\w.-]*)+\.onnx)?$/;

/** The source that an id names, pinned if it is one of ours. Undefined if it is no id at all. */
export function sourceOf(id: string, kind: ModelSource['kind']): ModelSource | undefined {
  if (!HUB_ID.test(id)) return undefined;
  const known = [...CATALOGUE.keys(), WESPEAKER, ECAPA, PLDA].find(
    (source) => source.id.toLowerCase() === id.toLowerCase(),
  );
  const file = id.split('/').slice(2).join('/');
  return known ?? (file ? { id, kind: 'onnx', file } : { id, kind });
}

export interface RecognitionNeed {
  readonly language: string | undefined;
  readonly translate: boolean;
  readonly device: Device;
  readonly threads: number;
}

const THREADS_FOR_TURBO = 8;

/** Best first. Any `adequate` model saves a download; a `lastResort` serves only when none can be had. */
export function defaultRecognisers(need: RecognitionNeed): {
  adequate: ModelSource[];
  lastResort: ModelSource[];
} {
  // Turbo and the Bengali model were tuned on transcription alone, and do not translate.
  if (need.translate) return { adequate: [SMALL], lastResort: [] };
  if (need.language === 'bn') return { adequate: [BENGALI], lastResort: [TURBO, SMALL] };
  if (need.language === 'ja') return { adequate: [TURBO], lastResort: [SMALL] };
  const isFastMachine = need.device !== 'cpu' || need.threads >= THREADS_FOR_TURBO;
  return { adequate: isFastMachine ? [TURBO, SMALL] : [SMALL, TURBO], lastResort: [] };
}

/** What a first job needs, in the order of need. */
export function starterSet(device = knownDevice()): ModelSource[] {
  const need = {
    language: undefined,
    translate: false,
    device,
    threads: usableCores(),
  } as const;
  return [SEGMENTATION, defaultRecognisers(need).adequate[0], CAMPPLUS];
}

const SETTINGS = ['config.json', 'generation_config.json'];
const SHARDS = /^model(?:-\d+-of-\d+\.safetensors|\.safetensors\.index\.json)$/;

/** The files of a repository or folder that a Whisper checkpoint may have. None if it has no weights. */
export function checkpointPaths(paths: readonly string[]): string[] {
  const weights = paths.includes('model.safetensors')
    ? ['model.safetensors']
    : paths.filter((path) => SHARDS.test(path));
  const tokenizer = paths.includes('tokenizer.json')
    ? ['tokenizer.json']
    : ['vocab.json', 'merges.txt', 'added_tokens.json'];
  return weights.length > 0 ? [...SETTINGS, ...tokenizer, ...weights] : [];
}
