import type { Device } from '../../core/devices.ts';
import type { Step } from '../../core/formats/publication.ts';
import { describeModel } from '../models/store.ts';
import { SOFTWARE } from '../software.ts';
import type { JobSettings } from './settings.ts';

/** Paths, by their part in a job. */
export type UsedModels = Partial<Record<'recognition' | 'detection' | 'voices', string>>;

/** How a transcript was made. A glossary may name a source, and a path a person, so neither is in it. */
export function stepOf(
  { recognition, speakers, vad }: JobSettings,
  used: UsedModels,
  { device, precision, hasScript }: { device: Device; precision: string; hasScript: boolean },
): Step {
  const settings = {
    ...(recognition && {
      ...recognition,
      precision,
      model: undefined,
      glossary: recognition.glossary !== '',
      script: hasScript || undefined,
    }),
    speakers: speakers && { ...speakers, model: undefined, plda: undefined, keepsPrints: undefined },
    vad: vad === 'segmentation' || vad === 'webrtc' ? vad : 'silero',
    device,
  };
  const models = Object.fromEntries(
    Object.entries(used).map(([role, path]) => [role, path && describeModel(path)]),
  );
  return { action: 'transcribed', software: SOFTWARE, models, settings };
}
