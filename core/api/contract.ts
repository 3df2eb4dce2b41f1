import { z } from 'zod';
import type { DeviceView } from '../devices.ts';
import type { Draft } from '../editing/draft.ts';
import { EDIT_KINDS } from '../editing/edit.ts';
import type { Span } from '../spans.ts';
import { edit, id, span } from './edit-schema.ts';
import { jobOptions, preferences, speakerCount, type Preferences } from './preferences.ts';
import type {
  Added,
  CatchUp,
  DraftState,
  HistoryEntry,
  Hit,
  LearningView,
  Library,
  Licence,
  ModelView,
  NameSuggestion,
  Outcome,
  Preparation,
} from './views.ts';
import { CHANNEL_RULES } from '../channels/tracks.ts';
import { CLIP_FORMATS, FORMAT_NAMES } from '../formats/catalogue.ts';
import { exportOptions } from '../formats/publication.ts';
import { FRAME_RATES } from '../timecode.ts';

const nothing = z.object({});
const recording = z.object({ recordingId: id });
const job = z.object({ jobId: id });
const model = z.object({ id: z.string() });
const path = z.string().min(1);

/** These two are answered with a file, at `POST /api/export` and `POST /api/clip`. */
export const EXPORT = recording.extend({ format: z.enum(FORMAT_NAMES), options: exportOptions });
export const CLIP = recording.extend({ format: z.enum(CLIP_FORMATS), span, options: exportOptions });

/** Each call is `POST /api/<name>` with this as its JSON body. */
export const REQUESTS = {
  preferences: nothing,
  setPreferences: preferences.omit({ lastProject: true }).partial(),
  openProject: z.object({ path }),
  library: nothing,
  addMedia: z.object({ paths: z.array(path) }),
  relinkMedia: z.object({ paths: z.array(path) }),
  renameRecording: recording.extend({ name: z.string().trim().min(1) }),
  deleteRecording: recording,
  setAudio: recording.extend({
    audio: z.object({ track: id.nullable(), channel: z.union([z.enum(CHANNEL_RULES), id]) }),
    transcribesAgain: z.boolean(),
  }),
  setTimecode: recording.extend({
    timecode: z
      .object({ rate: z.enum(FRAME_RATES), start: z.union([z.string(), z.number().nonnegative()]) })
      .nullable(),
  }),
  watchFolder: z.object({ path: path.nullable() }),
  importTranscripts: z.object({ path }),
  previewExport: EXPORT,
  exportProject: z.object({ path, formats: z.array(z.enum(FORMAT_NAMES)).min(1), options: exportOptions }),
  search: z.object({ query: z.string().max(500), limit: z.int().min(1).max(5000) }),

  transcribe: recording.extend({ range: span.nullable(), options: jobOptions.partial() }),
  steerJobs: z.object({ jobIds: z.array(id), action: z.enum(['pause', 'cancel', 'resume', 'dismiss']) }),
  moveJob: job.extend({ beforeJobId: id.nullable() }),
  useModel: z.object({ jobIds: z.array(id), model: z.string().min(1) }),

  draft: recording.extend({ sinceRevision: z.int().nullable(), windowId: id.optional() }),
  edit: recording.extend({
    baseRevision: z.int(),
    windowId: id,
    editId: id,
    kind: z.enum(EDIT_KINDS),
    joinsLast: z.boolean(),
    edit,
  }),
  step: recording.extend({ direction: z.enum(['undo', 'redo']) }),
  history: recording.extend({ limit: z.int().min(1) }),
  earlierDraft: recording.extend({ entryId: id }),
  machineDraft: recording,
  speech: recording,
  prepare: recording.extend({ copy: z.enum(['sound', 'picture']) }),
  recluster: recording.extend({ speakers: speakerCount }),
  suggestNames: recording,

  learning: nothing,
  steerLearning: z.object({ action: z.enum(['start', 'stop']) }),
  licences: nothing,
  devices: nothing,
  installCuda: z.object({ path: path.nullable() }),
  models: nothing,
  lookUpModel: model,
  pullModels: z.object({ ids: z.array(z.string()) }),
  stopDownload: model,
  importModel: z.object({ path }),
  removeModel: model,
};

/** Calls that are not listed answer with nothing. */
interface Answers {
  preferences: Preferences;
  library: Library;
  addMedia: Added;
  relinkMedia: Added;
  importTranscripts: Outcome;
  previewExport: { readonly text: string; readonly isCut: boolean };
  exportProject: Outcome;
  search: Hit[];
  draft: CatchUp;
  /** Null if the draft has moved on: the window catches up, and makes its edit again. */
  edit: DraftState | null;
  history: HistoryEntry[];
  earlierDraft: Draft;
  machineDraft: Draft;
  speech: readonly Span[];
  prepare: Preparation;
  recluster: { readonly speakers: number };
  suggestNames: NameSuggestion[];
  learning: LearningView;
  licences: Licence[];
  devices: DeviceView;
  models: ModelView[];
  lookUpModel: { readonly id: string; readonly bytes: number };
  importModel: string[];
}

export type CallName = keyof typeof REQUESTS;
export type CallRequest<Name extends CallName> = z.infer<(typeof REQUESTS)[Name]>;
export type CallAnswer<Name extends CallName> = Name extends keyof Answers ? Answers[Name] : unknown;

export type Handlers = {
  readonly [Name in CallName]: (request: CallRequest<Name>) => CallAnswer<Name> | Promise<CallAnswer<Name>>;
};
