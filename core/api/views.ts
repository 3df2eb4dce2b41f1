import type { Draft } from '../editing/draft.ts';
import type { Edit, EditKind } from '../editing/edit.ts';
import type { Progress } from '../progress.ts';
import type { Span } from '../spans.ts';
import type { TextRange } from '../text/words.ts';
import type { Remark } from '../channels/mix.ts';
import type { AudioChoice, Track } from '../channels/tracks.ts';
import type { Timecode } from '../timecode.ts';

export interface Recording {
  readonly id: number;
  readonly name: string;
  readonly path: string;
  /** Zero until the file has been read. */
  readonly durationMs: number;
  readonly hasPicture: boolean;
  readonly language: string | null;
  /** What went wrong in reading the file, where the rest of it could be read. */
  readonly damage: string | null;
  readonly audio: AudioChoice;
  readonly timecode: Timecode | null;
  readonly checkedShare: number;
  readonly addedAtMs: number;
}

export interface ListedRecording extends Recording {
  readonly tracks: readonly Track[];
  readonly remarks: readonly Remark[];
  readonly isMissing: boolean;
  readonly hasText: boolean;
  readonly isTranscribed: boolean;
  readonly speakers: readonly { readonly id: number; readonly name: string; readonly colour: number }[];
}

/** A job that is done has no row. One that is `waiting` needs a model that nobody has agreed to download. */
export interface Job {
  readonly id: number;
  readonly recordingId: number;
  readonly state: 'queued' | 'running' | 'paused' | 'waiting' | 'cancelled' | 'failed';
  /** The part to transcribe again, or null for a recording's first transcription. */
  readonly range: Span | null;
  /** Why it failed, or the id of the model that it waits for. */
  readonly reason: string | null;
}

/** What became of a damaged project. Recordings that are not named are as they were. */
export interface Repair {
  /** Null if no backup was needed. */
  readonly backupAtMs: number | null;
  /** They are as that backup has them. */
  readonly older: readonly string[];
  readonly lost: readonly string[];
}

export interface Licence {
  readonly name: string;
  readonly kind: 'program' | 'model' | 'library';
  readonly licence: string;
  readonly text: string;
}

export interface Library {
  readonly name: string;
  readonly folder: string;
  /** Recordings that arrive there are added and transcribed. */
  readonly watched: string | null;
  readonly recordings: readonly ListedRecording[];
  /** In the order in which they will run. */
  readonly jobs: readonly Job[];
  readonly repair: Repair | null;
  /** Why the queue stands still, and why the last backup failed. */
  readonly troubles: { readonly queue?: string; readonly backup?: string };
}

export interface Added {
  readonly recordingIds: readonly number[];
  readonly relinkedIds: readonly number[];
  readonly alreadyThere: number;
  readonly problems: readonly string[];
}

/** Of work on many recordings. */
export interface Outcome {
  readonly done: number;
  readonly notes: readonly string[];
  readonly failures: readonly string[];
}

export interface DraftState {
  /** How many edits the recording has had. */
  readonly revision: number;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

/** The edits since some revision, or the whole draft where they are no longer at hand. */
export type CatchUp = DraftState & {
  /** The last edit of the window that asks, so that it does not send one twice. */
  readonly lastEditId: number | undefined;
} & ({ readonly edits: readonly Edit[] } | { readonly draft: Draft });

export interface HistoryEntry {
  readonly id: number;
  readonly atMs: number;
  readonly kind: EditKind;
  readonly removed: string;
  readonly added: string;
}

export interface Hit extends TextRange {
  readonly recordingId: number;
  readonly recordingName: string;
  readonly speakerId: number | null;
  readonly speakerName: string;
  readonly language: string;
  readonly startMs: number;
  /** The words around the hit, which `from` and `to` point into. */
  readonly text: string;
}

export type Preparation =
  | { readonly state: 'ready' }
  | { readonly state: 'preparing'; readonly fraction: number }
  | { readonly state: 'failed'; readonly reason: string };

export interface NameSuggestion {
  readonly speakerId: number;
  readonly name: string;
  readonly recordingName: string;
}

export interface ModelView {
  readonly id: string;
  readonly role: 'recognition' | 'segmentation' | 'voices' | 'detection';
  readonly purpose: string;
  /** On disk if it is installed, else to download. Zero if that is not known. */
  readonly bytes: number;
  readonly isInstalled: boolean;
  /** Part of what a first job fetches. */
  readonly isStarter: boolean;
  readonly download: Progress | 'queued' | undefined;
  readonly failure: string | undefined;
}

/** What a model has learnt: its errors on held-out passages, in percent. */
export interface Lesson {
  readonly measure: 'WER' | 'CER' | 'DER';
  readonly before: number;
  readonly after: number;
  readonly curve: readonly number[];
}

export interface LearningView {
  readonly checkedMs: number;
  readonly recordings: number;
  /** The model that would be taught, and about how long that would take. Null if there is too little to learn from. */
  readonly plan: { readonly model: string; readonly takesMs: number } | null;
  readonly progress?: Progress;
  readonly curve: readonly number[];
  /** `model` is null where the result was no better, and was not kept. */
  readonly result?: Lesson & { readonly model: string | null };
  readonly failure?: string;
}

/** What the back end tells every window. */
export type News =
  /** `elsewhere`: another process has written to the project. */
  | { readonly kind: 'library' | 'project' | 'elsewhere' }
  | { readonly kind: 'models'; readonly models: readonly ModelView[] }
  | { readonly kind: 'progress'; readonly jobId: number; readonly progress: Progress }
  | { readonly kind: 'revision'; readonly recordingId: number; readonly revision: number };

/** What the desktop shell adds to the window. A browser has none of it. */
export interface DesktopBridge {
  pathOf(file: object): string;
  choose(what: 'files' | 'folder'): Promise<string[]>;
}
