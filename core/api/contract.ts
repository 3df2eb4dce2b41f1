import { z } from 'zod';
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
  Library,
  ModelView,
  NameSuggestion,
  Preparation,
} from './views.ts';

const nothing = z.object({});
const recording = z.object({ recordingId: id });
const job = z.object({ jobId: id });
const model = z.object({ id: z.string() });
const path = z.string().min(1);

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
