import { rmSync } from 'node:fs';
import { basename, parse, resolve } from 'node:path';
import { wordRemark } from '../../core/channels/mix.ts';
import { AUTOMATIC, type AudioChoice } from '../../core/channels/tracks.ts';
import { printable } from '../../core/editing/withholding.ts';
import { FORMATS, type Format } from '../../core/formats/catalogue.ts';
import type { ExportOptions, Note } from '../../core/formats/publication.ts';
import type { Reporter } from '../../core/progress.ts';
import type { Timecode } from '../../core/timecode.ts';
import type { Transcript } from '../../core/transcript.ts';
import { digestOf, fingerprintOf } from '../checksum.ts';
import { RecordingExport } from '../export/recording-export.ts';
import { render } from '../export/render.ts';
import { scratchFile } from '../folders.ts';
import { FindingsInMemory } from '../jobs/findings.ts';
import { transcribeRecording } from '../jobs/project-jobs.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { Transcriber } from '../jobs/transcriber.ts';
import { decodeMedia, type Decoded } from '../media/decode.ts';
import { checkReadable } from '../media/probe.ts';
import { PlaybackCache } from '../project/playback-cache.ts';
import { Project } from '../project/project.ts';
import { OutFolder, type Claim } from './out-folder.ts';

type Rendered = AsyncIterable<string | Uint8Array>;

export interface BatchPlan {
  readonly settings: JobSettings;
  /** Undefined leaves a project's recording as it is set. */
  readonly audio: AudioChoice | undefined;
  /** The timecode to use, given the file's own. */
  readonly timecodeFor: (own: Timecode | null) => Timecode | null;
  readonly formats: readonly Format[];
  readonly options: ExportOptions;
  readonly out: string | undefined;
  readonly project: string | undefined;
  /** Finished work is done again. */
  readonly force: boolean;
  /** Takes the results where there is no folder for them. */
  readonly print: (path: string, content: Rendered) => Promise<void>;
}

export interface Finished {
  readonly transcript: Transcript;
  readonly damage: string | null;
}

/** Takes files through a job, one at a time, into a folder, a project or both. */
export class Batch {
  readonly project: Project | undefined;
  private readonly folder: OutFolder | undefined;
  private started: Transcriber | undefined;

  constructor(
    private readonly plan: BatchPlan,
    private readonly reporter: Reporter,
  ) {
    this.folder = plan.out === undefined ? undefined : new OutFolder(plan.out);
    this.project = plan.project === undefined ? undefined : new Project(plan.project);
  }

  /** Undefined if its results were all there. `subfolder` is where they go within the folder. */
  async take(path: string, subfolder: string): Promise<Finished | undefined> {
    checkReadable(path);
    const { settings, audio, options, formats, force, timecodeFor } = this.plan;
    const fingerprint = await fingerprintOf(path);
    const claim = this.folder?.claim(path, subfolder, fingerprint);
    if (claim && basename(claim.stem) !== parse(path).name)
      this.reporter.notice(`${path}: another recording has its name, so its results are ${claim.stem}.*`);
    if (this.project) return this.throughProject(this.project, path, claim);

    const heard = digestOf(JSON.stringify([fingerprint, audio, { ...settings, threads: 0, download: '' }]));
    const work = digestOf(JSON.stringify([heard, options, timecodeFor({ rate: '25', start: 0 })]));
    const wanted = formats.filter((format) => force || !claim?.has(FORMATS[format].suffix, work));
    if (wanted.length === 0) return undefined;

    const { transcriber } = this;
    const [audioPath, soundCopy] = [
      scratchFile('f32'),
      wanted.includes('html') ? scratchFile('webm') : undefined,
    ];
    try {
      transcriber.warmUp();
      const decoded = await decodeMedia(path, audioPath, {
        choice: audio ?? AUTOMATIC,
        soundCopy,
        onProgress: this.reporter.stage('Reading'),
      });
      this.tell(path, decoded);
      const findings = claim?.checkpoints(heard) ?? new FindingsInMemory();
      if (findings.get('speech')) this.reporter.notice(`${path}: going on from where it stopped.`);
      const { transcript, step } = await transcriber.analyse({ audioPath, decoded, findings });
      const publication = {
        name: printable(parse(path).name),
        mediaName: printable(basename(path)),
        transcript,
        options,
        timecode: timecodeFor(decoded.reading.probe.timecode),
        origin: { fingerprint, step },
      };
      const sound = () => Promise.resolve(soundCopy);
      await this.deliver(path, claim, wanted, work, (format, note) =>
        render(format, { publication, note, sound }),
      );
      claim?.dropCheckpoints();
      return { transcript, damage: decoded.damage };
    } finally {
      for (const file of [audioPath, soundCopy ?? []].flat()) rmSync(file, { force: true });
    }
  }

  close(): void {
    this.started?.close();
    this.project?.close();
  }

  /** Started only when there is work for it. */
  private get transcriber(): Transcriber {
    return (this.started ??= new Transcriber(this.plan.settings, this.reporter));
  }

  /** The results are written anew each time, as they follow the corrections. */
  private async throughProject(
    project: Project,
    path: string,
    claim: Claim | undefined,
  ): Promise<Finished | undefined> {
    const { audio, force, formats, options, timecodeFor } = this.plan;
    const { reporter } = this;
    const cache = new PlaybackCache(project);
    const { recordingId } = await project.sources.admit(resolve(path), () => undefined);
    const findings = project.findings(recordingId);
    const isKept =
      findings.has('transcript') &&
      !findings.has('replaces') &&
      !force &&
      this.plan.settings.recognition?.script === undefined;
    if (isKept)
      reporter.notice(`${path}: the project already has its transcript, which is kept. --force replaces it.`);
    else {
      const isNewSound = audio !== undefined && (await cache.chooseAudio(recordingId, audio));
      if (
        force ||
        this.plan.settings.recognition?.script !== undefined ||
        (isNewSound && findings.has('speech'))
      )
        findings.startAfresh();
      await transcribeRecording({ project, cache, transcriber: this.transcriber, reporter }, recordingId);
    }
    project.jobs.removeWhole(recordingId);
    const { reading, damage, timecode } = project.recordings.get(recordingId);
    project.recordings.update(recordingId, { timecode: timecodeFor(timecode) });
    if (reading && !isKept) this.tell(path, { reading, damage });
    const exported = new RecordingExport(project, cache, recordingId, options);
    await this.deliver(path, claim, formats, 'project', (format, note) => exported.render(format, note));
    return isKept ? undefined : { transcript: exported.publication.transcript, damage };
  }

  private tell(path: string, { reading, damage }: Pick<Decoded, 'reading' | 'damage'>): void {
    for (const remark of reading.mix.remarks) {
      const offer =
        remark.kind === 'apart' && this.plan.audio?.channel !== 'each'
          ? ' If each is one person, --channel each makes them the speakers.'
          : '';
      this.reporter.notice(
        `${path}: ${wordRemark(remark)}${remark.kind === 'skipped' ? ' --track chooses another.' : offer}`,
      );
    }
    if (damage) this.reporter.notice(damage);
  }

  private async deliver(
    path: string,
    claim: Claim | undefined,
    formats: readonly Format[],
    work: string,
    contentOf: (format: Format, note: Note) => Rendered,
  ): Promise<void> {
    const notes = new Set<string>();
    for (const format of formats) {
      const content = contentOf(format, (line) => notes.add(line));
      if (!claim) await this.plan.print(path, content);
      const aside = await claim?.write(FORMATS[format].suffix, work, content);
      if (aside) notes.add(`A file of that name was not this command's, and is now ${aside}`);
    }
    for (const line of notes) this.reporter.notice(`${path}: ${line}`);
  }
}
