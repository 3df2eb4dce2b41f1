import type { Reporter } from '../../core/progress.ts';
import { languageOfScript } from '../../core/text/scripts.ts';
import { chooseDevice } from '../engine/devices.ts';
import { JobModels } from '../jobs/job-models.ts';
import type { JobSettings } from '../jobs/settings.ts';
import type { Workshop } from './chunks.ts';
import type { Material } from './material.ts';

/** Settles the language, where the material shows it, and then the model. */
export async function workshopFor(
  material: readonly Material[],
  settings: JobSettings,
  reporter: Reporter,
): Promise<Workshop> {
  const { recognition } = settings;
  if (!recognition) throw new Error('A workshop needs a recogniser.');
  const shown = new Set(
    material.map(({ text }) =>
      typeof text === 'string' ? languageOfScript(text) : (text.language ?? undefined),
    ),
  );
  const language =
    (recognition.language === 'auto' && shown.size === 1 ? [...shown][0] : undefined) ?? recognition.language;
  const model = await new JobModels(settings, reporter).recogniser(
    language,
    (await chooseDevice(settings.device)).device,
  );
  return { reporter, settings: { ...settings, recognition: { ...recognition, language, model } } };
}
