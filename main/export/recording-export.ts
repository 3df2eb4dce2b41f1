import { rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { transcriptOf } from '../../core/editing/draft.ts';
import { checkedShare, marksOf } from '../../core/editing/marks.ts';
import { disclose, type Disclosure } from '../../core/editing/withholding.ts';
import { UserError } from '../../core/errors.ts';
import type { ClipFormat, Format } from '../../core/formats/catalogue.ts';
import type { ExportOptions, Note, Publication } from '../../core/formats/publication.ts';
import { wordRemark } from '../../core/channels/mix.ts';
import { lengthMs, totalMs, type Span } from '../../core/spans.ts';
import { timecodeAt } from '../../core/timecode.ts';
import { scratchFile } from '../folders.ts';
import { writeClip, writeSilenced } from '../media/excerpts.ts';
import { MediaError } from '../media/ffmpeg.ts';
import type { PlaybackCache } from '../project/playback-cache.ts';
import type { Project } from '../project/project.ts';
import type { StoredRecording } from '../project/recordings.ts';
import { SOFTWARE } from '../software.ts';
import { render } from './render.ts';
import { withPauses } from '../../core/editing/passages.ts';

const PREVIEWED_PARAGRAPHS = 30;
const PREVIEWED_CHARACTERS = 20_000;

/** One recording of a project as it may be handed on: the corrected text, less what is withheld. */
export class RecordingExport {
  readonly publication: Publication;
  readonly disclosure: Disclosure;
  private readonly recording: StoredRecording;

  constructor(
    private readonly project: Project,
    private readonly cache: PlaybackCache,
    recordingId: number,
    options: ExportOptions,
  ) {
    const { name, path, timecode } = (this.recording = project.recordings.get(recordingId));
    const { draft, disguise } = (this.disclosure = disclose(
      project.drafts.read(recordingId),
      options.anonymous,
    ));
    const mediaName = disguise(path.split(/[\\/]/).at(-1) ?? '');
    this.publication = {
      name: disguise(name),
      transcript: transcriptOf(draft),
      options,
      timecode,
      mediaName,
    };
  }

  /** Those that are on the record, with the pauses around them, so that no word is clipped. */
  get quotes(): Span[] {
    const { draft } = this.disclosure;
    return marksOf(draft.marks, 'quote').map((quote) => withPauses(draft, quote));
  }

  async *render(format: Format, note: Note): AsyncGenerator<string | Uint8Array> {
    const silencedCopy =
      format === 'html' && this.disclosure.silenced.length > 0 ? scratchFile('webm') : undefined;
    const sound = async (): Promise<string | undefined> => {
      try {
        const path = await this.cache.soundOf(this.recording.id);
        if (silencedCopy) await writeSilenced(path, this.disclosure.silenced, silencedCopy);
        return silencedCopy ?? path;
      } catch (error) {
        if (!(error instanceof MediaError)) throw error;
        note(`The page has no sound. ${error.message}`);
        return undefined;
      }
    };
    try {
      yield* render(format, { publication: this.publication, note, sound });
    } finally {
      if (silencedCopy) rmSync(silencedCopy, { force: true });
    }
  }

  /** The beginning of an export, by its own writer. Those of pages and documents are shown as their text. */
  async preview(format: Format): Promise<{ text: string; isCut: boolean }> {
    const { transcript } = this.publication;
    const [paragraphs, turns] = [
      transcript.paragraphs.slice(0, PREVIEWED_PARAGRAPHS),
      transcript.turns.slice(0, 3 * PREVIEWED_PARAGRAPHS),
    ];
    const publication = { ...this.publication, transcript: { ...transcript, paragraphs, turns } };
    const shown = format === 'docx' || format === 'pdf' || format === 'html' ? 'txt' : format;
    const whole = await text(render(shown, { publication, note: () => undefined }));
    const isCut =
      whole.length > PREVIEWED_CHARACTERS ||
      paragraphs.length < transcript.paragraphs.length ||
      turns.length < transcript.turns.length;
    return { text: whole.slice(0, PREVIEWED_CHARACTERS), isCut };
  }

  async clip(span: Span, format: ClipFormat, target: string): Promise<void> {
    const { recordings, sources } = this.project;
    await this.cache.soundOf(this.recording.id);
    const recording = recordings.get(this.recording.id);
    const path = await sources.verified(recording);
    if (lengthMs(span) <= 0 || span.startMs >= recording.durationMs || !recording.reading)
      throw new UserError('The clip does not lie within the recording.');
    await writeClip(path, recording.reading, { span, format, silenced: this.disclosure.silenced }, target);
  }

  provenance(): string {
    const { id, bytes, sha256, durationMs, audio, reading, timecode } = this.recording;
    const { draft, silenced } = this.disclosure;
    const { transcript, name, mediaName, options } = this.publication;
    const share = checkedShare(draft.paragraphs, marksOf(draft.marks, 'checked'));
    const record = {
      recording: name,
      exportedAt: new Date().toISOString(),
      software: SOFTWARE,
      source: {
        name: mediaName,
        bytes,
        sha256,
        seconds: durationMs / 1000,
        timecode: timecode && { start: timecodeAt(timecode, 0), rate: timecode.rate },
        audio: { ...audio, remarks: reading?.mix.remarks.map(wordRemark) ?? [] },
      },
      language: transcript.language,
      steps: this.project.findings(id).get('steps') ?? [],
      review: {
        checkedPercent: Math.floor(1000 * share + 1e-6) / 10,
        paragraphs: draft.paragraphs.length,
        editedParagraphs: draft.paragraphs.filter(({ edited }) => edited).length,
        doubts: transcript.doubts.length,
      },
      withheldSeconds: totalMs(silenced) / 1000,
      options,
    };
    return `${JSON.stringify(record, undefined, 2)}\n`;
  }
}
