import type { Outcome } from '../../core/api/views.ts';
import type { ClipFormat, Format } from '../../core/formats/catalogue.ts';
import type { ExportOptions } from '../../core/formats/publication.ts';
import type { Span } from '../../core/spans.ts';
import { call, request, urlOf } from '../api.ts';
import type { Desk } from '../editor/desk.svelte.ts';
import { menu } from '../parts/menu.svelte.ts';
import { app } from '../shell/app.svelte.ts';
import { messages } from '../shell/messages.svelte.ts';
import { t } from '../strings/index.ts';

/** By way of a blob, so that the token does not stay in the browser's list of downloads. */
async function save(desk: Desk, path: 'export' | 'clip', body: object): Promise<void> {
  await desk.sync.settle();
  const response = await request(urlOf(path), {
    method: 'POST',
    body: JSON.stringify({ ...body, recordingId: desk.recording.id }),
  });
  const { name, notes } = JSON.parse(decodeURIComponent(response.headers.get('x-about') ?? '')) as {
    name: string;
    notes: string[];
  };
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
  if (notes.length > 0) messages.tell(name, ...notes);
}

export const saveExport = (desk: Desk, format: Format, options: ExportOptions): Promise<void> =>
  save(desk, 'export', { format, options });

export function offerClip(desk: Desk, span: Span, beside: Event): void {
  const saveAs = (format: ClipFormat) => () => {
    messages.say(t('Making the clip…'));
    return save(desk, 'clip', {
      format,
      span: { startMs: span.startMs, endMs: span.endMs },
      options: app.preferences.exportOptions,
    });
  };
  menu.show(beside, t('Save a clip'), [
    { label: t('Sound'), key: 'MP3', run: saveAs('mp3') },
    { label: t('Sound'), key: 'WAV', run: saveAs('wav') },
    ...(desk.recording.hasPicture ? [{ label: t('Video'), key: 'MP4', run: saveAs('mp4') }] : []),
  ]);
}

export async function importTranscript(recordingId: number, file: File, tiers = ''): Promise<void> {
  const url = urlOf(`recordings/${recordingId}/transcript`, { name: file.name, tiers });
  const notes = (await (await request(url, { method: 'PUT', body: file })).json()) as string[] | null;
  const text = t('{name} was imported. Undo takes it back.', { name: file.name });
  if (!notes) messages.say(t('{name} has no times, so a job will find them.', { name: file.name }));
  else if (notes.length > 0) messages.tell(text, ...notes);
  else messages.say(text);
}

export function tellOutcome(text: string, { notes, failures }: Outcome): void {
  if (failures.length > 0) messages.warn(text, ...failures, ...notes);
  else messages.tell(text, ...notes);
}

export function askForTranscripts(): void {
  messages.question = {
    title: t('Import transcripts from a folder'),
    text: t('Each recording without text gets the transcript that was made from it, or that has its name.'),
    field: { label: t('Folder'), browses: ['folder'] },
    action: 'Import',
    async answer(path) {
      const outcome = await call('importTranscripts', { path });
      tellOutcome(t('Imported: {count}', { count: outcome.done }), outcome);
    },
  };
}

export function askToWatch(): void {
  messages.question = {
    title: t('Watch a folder'),
    text: t('While this project is open, recordings in the folder are added and transcribed as they arrive.'),
    field: { label: t('Folder'), value: app.library.watched ?? '', browses: ['folder'] },
    action: 'Watch',
    answer: (path) => call('watchFolder', { path }),
  };
}
