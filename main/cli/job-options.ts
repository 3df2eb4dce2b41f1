import { Option, type Command } from 'commander';
import { DEVICE_NAMES } from '../../core/devices.ts';
import { usableCores } from '../cores.ts';
import { ANY_COUNT, type SpeakerCount } from '../../core/turns.ts';
import {
  BASELINES,
  type JobSettings,
  type RecognitionSettings,
  type SpeakerSettings,
} from '../jobs/settings.ts';
import { parseLanguage, parseSpeakerCount, wholeNumberUpTo } from './arguments.ts';

interface JobFlags {
  model?: string;
  language: string;
  translate?: boolean;
  prompt?: string;
  beam: number;
  precision?: 'int8' | 'fp32';
  chunking?: 'speech' | 'fixed';
  speakers?: SpeakerCount;
  speakerModel?: string;
  exclusive?: boolean;
  exclusiveRule?: 'vote' | 'first';
  intersect?: boolean;
  pipeline?: 'tapescript' | (typeof BASELINES)[number];
  plda?: string;
  vad?: string;
  segmentationModel?: string;
  offline?: boolean;
  device: JobSettings['device'];
  threads?: number;
  project?: string;
}

const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export const addRecognitionOptions = (command: Command): Command =>
  command
    .option(
      '--model <id|dir>',
      'a Whisper model: Hugging Face id or folder (default: by language and machine)',
    )
    .option(
      '--language <language>',
      'a code or name; auto detects one, mixed detects it for each chunk',
      parseLanguage,
      'auto',
    )
    .option('--prompt <text>', 'a glossary: names and terms, spelt as they should be')
    .option('--beam <n>', 'beam search width; 1 is greedy', wholeNumberUpTo(10), 1)
    .addOption(
      choice('--precision <type>', 'fp32 is exact (default: int8 on the CPU, fp16 on a GPU)', [
        'int8',
        'fp32',
      ]),
    )
    .addOption(
      choice('--chunking <kind>', "fixed is Bengali-Loop's baseline of 30 s windows (default: speech)", [
        'speech',
        'fixed',
      ]),
    );

export const addSpeakerOptions = (command: Command): Command =>
  command
    .option(
      '--speakers <n|range>',
      'how many people speak: 2, 2-5 or 3- (default: counted)',
      parseSpeakerCount,
    )
    .option('--speaker-model <id|file|none>', 'an ONNX voice-print model (default: CAM++)')
    .option('--exclusive', 'one speaker at a time in the turns')
    .addOption(
      choice('--exclusive-rule <rule>', 'who keeps an overlap; implies --exclusive (default: vote)', [
        'vote',
        'first',
      ]),
    )
    .option('--intersect', "clip the turns to the voice detector's speech")
    .addOption(
      choice('--pipeline <name>', "ours, or one of the papers' baselines (default: tapescript)", [
        'tapescript',
        ...BASELINES,
      ]).conflicts('project'),
    )
    .option('--plda <dir>', "community-1's plda.npz and xvec_transform.npz (default: the hub's)");

export const addEngineOptions = (command: Command): Command =>
  command
    .option('--vad <segmentation|silero|webrtc|file>', 'the voice detector (default: segmentation)')
    .option('--segmentation-model <dir|file>', 'one that finetune speakers has made')
    .option('--offline', 'never download a model')
    .addOption(
      choice('--device <device>', 'where the models run', ['auto', ...Object.keys(DEVICE_NAMES)]).default(
        'auto',
      ),
    )
    .option('--threads <n>', 'CPU threads (default: all cores)', wholeNumberUpTo(256));

const DETECTORS = {
  tapescript: 'segmentation',
  'community-1': 'segmentation',
  'silero-ahc': 'silero',
  'webrtc-ahc': 'webrtc',
};

/** From the options above, for a job that finds words, speakers or both. */
export function settingsOf(command: Command, finds: { words: boolean; speakers: boolean }): JobSettings {
  const flags = command.opts<JobFlags>();
  const { pipeline = 'tapescript', vad = DETECTORS[pipeline] } = flags;
  const detector = vad === 'segmentation' || vad === 'webrtc' ? vad : 'silero';
  if (pipeline !== 'tapescript' && (flags.speakerModel === 'none' || detector !== DETECTORS[pipeline]))
    command.error(
      `error: ${pipeline} needs a speaker model, and ${DETECTORS[pipeline]} as its voice detector`,
    );
  if (flags.plda !== undefined && pipeline !== 'community-1')
    command.error('error: --plda is for --pipeline community-1');
  if (flags.precision === 'int8' && flags.device !== 'auto' && flags.device !== 'cpu')
    command.error('error: int8 runs only on the CPU');
  const recognition: RecognitionSettings = {
    model: flags.model,
    language: flags.language,
    translate: flags.translate ?? false,
    glossary: flags.prompt ?? '',
    beams: flags.beam,
    precision: flags.precision,
    chunking: flags.chunking === 'fixed' ? 'fixed' : undefined,
  };
  const speakers: SpeakerSettings = {
    model: flags.speakerModel,
    count: flags.speakers ?? ANY_COUNT,
    keepsPrints: flags.project !== undefined,
    overlap: flags.exclusiveRule ?? (flags.exclusive ? 'vote' : 'keep'),
    intersect: flags.intersect ?? false,
    baseline: pipeline === 'tapescript' ? undefined : pipeline,
    plda: flags.plda,
  };
  return {
    recognition: finds.words ? recognition : undefined,
    speakers: finds.speakers ? speakers : undefined,
    vad,
    segmentation: flags.segmentationModel,
    device: flags.device,
    threads: flags.threads ?? usableCores(),
    download: flags.offline ? 'refuse' : 'fetch',
  };
}
