import type { ModelView } from '../../core/api/views.ts';
import { call, desktop, upload } from '../api.ts';
import { app } from '../shell/app.svelte.ts';
import { messages } from '../shell/messages.svelte.ts';
import { t } from '../strings/index.ts';

export const installedAs = (role: ModelView['role']): ModelView[] =>
  app.models.filter((model) => model.role === role && model.isInstalled);

/** What jobs are waiting for; on a first run, all that a job will need, so that the user is asked only once. */
export function neededModels(): ModelView[] {
  const awaited = new Set(
    app.library.jobs.flatMap(({ state, reason }) => (state === 'waiting' && reason !== null ? reason : [])),
  );
  const isFirstRun = installedAs('segmentation').length === 0 || installedAs('recognition').length === 0;
  const isWanted = ({ id, role, isStarter }: ModelView): boolean =>
    awaited.has(id) || (isFirstRun && isStarter && installedAs(role).length === 0);
  const unlisted = [...awaited].filter((id) => !app.models.some((model) => model.id === id));
  return [
    ...app.models.filter((model) => !model.isInstalled && isWanted(model)),
    ...unlisted.map((id): ModelView => ({
      id,
      role: 'recognition',
      purpose: '',
      bytes: 0,
      isInstalled: false,
      isStarter: false,
      download: undefined,
      failure: undefined,
    })),
  ];
}

export function askToImport(): void {
  messages.question = {
    title: t('Import a model'),
    text: t(
      'Choose a model pack, a Whisper folder or an .onnx speaker model. It is copied, and no network is used.',
    ),
    field: { label: t('Path of a file or folder'), browses: ['files', 'folder'] },
    action: 'Import',
    answer: async (path) => welcome(await call('importModel', { path })),
  };
}

/** Nobody imports a speaker model but to use it, and the same goes for a machine's only recogniser. */
async function welcome(ids: readonly string[]): Promise<void> {
  const installed = (await call('models', {})).filter(({ isInstalled }) => isInstalled);
  const voices = installed.find(({ id, role }) => role === 'voices' && ids.includes(id));
  if (voices) await app.prefer({ speakerModel: voices.id });
  const recognisers = installed.filter(({ role }) => role === 'recognition');
  if (recognisers.length === 1 && recognisers[0].purpose === '')
    await app.prefer({ model: recognisers[0].id });
  messages.say(t('Installed: {names}', { names: ids.join(', ') }));
}

export async function installPack(file: File): Promise<void> {
  await welcome(
    await (desktop ? call('importModel', { path: desktop.pathOf(file) }) : upload<string[]>('models', file)),
  );
}

export function askToRemove(id: string): void {
  messages.question = {
    title: t('Delete “{name}”?', { name: id }),
    text: t('Transcripts that it made are kept.'),
    action: 'Delete',
    isDangerous: true,
    async answer() {
      await call('removeModel', { id });
      const { model, speakerModel } = app.preferences;
      await app.prefer({
        model: model === id ? null : model,
        speakerModel: speakerModel === id ? null : speakerModel,
      });
    },
  };
}
