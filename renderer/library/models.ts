import type { ModelView } from '../../core/api/views.ts';
import { call } from '../api.ts';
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
      'Choose a Whisper folder, an .onnx speaker model, or the models folder of another machine. It is copied, and no network is used.',
    ),
    field: { label: t('Path of a file or folder'), browses: ['files', 'folder'] },
    action: 'Import',
    async answer(path) {
      const ids = await call('importModel', { path });
      // Nobody imports a speaker model but to use it.
      const voices = (await call('models', {})).find(({ id, role }) => role === 'voices' && ids.includes(id));
      if (voices) await app.prefer({ speakerModel: voices.id });
      messages.say(t('Installed: {names}', { names: ids.join(', ') }));
    },
  };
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
