import { isAbsolute } from 'node:path';
import type { Handlers } from '../../core/api/contract.ts';
import { draftOf } from '../../core/editing/draft.ts';
import { UserError } from '../../core/errors.ts';
import { search } from '../project/search.ts';
import { changePreferences, readPreferences } from './preferences-file.ts';
import { recluster, suggestNames } from './voices.ts';
import type { Workstation } from './workstation.ts';
import { unstackAll } from '../../core/channels/stacking.ts';
import { union } from '../../core/spans.ts';
import { parseTimecode } from '../../core/timecode.ts';
import { exportRecordings } from '../export/bulk.ts';
import { RecordingExport } from '../export/recording-export.ts';
import { describeDevices } from '../engine/devices.ts';
import { listLicences } from '../licences.ts';

/** What each call of the contract does, to the project that is open when it arrives. */
export function handlersOf(workstation: Workstation): Handlers {
  const { open, models } = workstation;
  const { project, cache, queue } = open;
  const { drafts, sources, jobs } = project;
  return {
    preferences: readPreferences,
    setPreferences: changePreferences,
    openProject: ({ path }) => workstation.switchTo(path),
    library: () => open.library(),
    addMedia: ({ paths }) => open.add((onAdded) => sources.admitAll(paths, onAdded)),
    relinkMedia: ({ paths }) => open.add(() => sources.admitAll(paths)),
    renameRecording({ recordingId, name }) {
      project.recordings.update(recordingId, { name });
      project.tell({ kind: 'library' });
    },
    deleteRecording: ({ recordingId }) => open.deleteRecording(recordingId),
    setAudio: (request) => open.setAudio(request),
    setTimecode({ recordingId, timecode }) {
      project.recordings.update(recordingId, {
        timecode:
          typeof timecode?.start === 'string' ? parseTimecode(timecode.start, timecode.rate) : timecode,
      });
      project.tell({ kind: 'library' });
    },
    watchFolder: ({ path }) => open.folderWatch.set(path),
    importTranscripts: ({ path }) =>
      open.importing(async () => (await import('../project/imports.ts')).importFolder(project, path)),
    previewExport: ({ recordingId, format, options }) =>
      new RecordingExport(project, cache, recordingId, options).preview(format),
    exportProject({ path, formats, options }) {
      if (!isAbsolute(path)) throw new UserError('Give the whole path of the folder.');
      const recordingIds = project.recordings
        .list()
        .map(({ id }) => id)
        .reverse();
      return exportRecordings(project, cache, { folder: path, recordingIds, formats, options });
    },
    search: ({ query, limit }) => search(project.database, query, limit),

    transcribe: (request) => open.transcribe(request),
    steerJobs: (request) => queue.steer(request),
    moveJob({ jobId, beforeJobId }) {
      jobs.move(jobId, beforeJobId);
      queue.advance();
    },
    useModel({ jobIds, model }) {
      project.database.write(() => jobIds.forEach((id) => jobs.setModel(id, model)));
      queue.retryWaiting();
    },

    draft: (request) => drafts.catchUp(request),
    edit: (request) => drafts.accept(request),
    step: ({ recordingId, direction }) => drafts.step(recordingId, direction),
    history: ({ recordingId, limit }) => drafts.history.list(recordingId, limit),
    earlierDraft: ({ recordingId, entryId }) => drafts.readAt(recordingId, entryId),
    machineDraft({ recordingId }) {
      const transcript = project.findings(recordingId).get('transcript');
      if (!transcript) throw new UserError('The machine has not finished this recording yet.');
      return draftOf(transcript);
    },
    speech: ({ recordingId }) =>
      union(
        unstackAll(
          project.findings(recordingId).get('speech')?.spans ?? [],
          project.recordings.get(recordingId).durationMs,
        ),
      ),
    prepare: ({ recordingId, copy }) => cache.prepare(recordingId, copy),
    recluster: async ({ recordingId, speakers }) => ({
      speakers: await recluster(project, recordingId, speakers),
    }),
    suggestNames: ({ recordingId }) =>
      suggestNames(project, cache, recordingId, readPreferences().speakerModel),

    learning: () => open.learning.view(),
    steerLearning: ({ action }) =>
      action === 'stop' ? open.learning.stop() : open.learning.start((path) => models.import(path)),
    licences: listLicences,
    devices: describeDevices,
    async installCuda({ path }) {
      const { installCudaProvider } = await import('../engine/install-cuda.ts');
      await installCudaProvider(path ?? undefined, { stage: () => () => undefined, notice: () => undefined });
    },
    models: () => models.list(),
    lookUpModel: ({ id }) => models.lookUp(id),
    pullModels: ({ ids }) => models.pull(ids),
    stopDownload: ({ id }) => models.stop(id),
    importModel: ({ path }) => models.import(path),
    removeModel: ({ id }) => models.remove(id),
  };
}
