import { InvalidArgumentError, type Command } from 'commander';
import type { Draft } from '../../core/editing/draft.ts';
import { setMarked } from '../../core/editing/marks.ts';
import { changeSpeaker } from '../../core/editing/speakers.ts';
import { UserError } from '../../core/errors.ts';
import { foldedName } from '../../core/formats/file-names.ts';
import type { Span } from '../../core/spans.ts';
import { defaultName } from '../../core/transcript.ts';
import { collecting, parseSpan } from './arguments.ts';
import { addTimecodeOptions, timecodeRuleOf } from './media-options.ts';
import { recordingNamed, withProject } from './with-project.ts';

type Naming = readonly [who: string, name: string];

interface SetFlags {
  project: string;
  name?: Naming[];
  pseudonym?: Naming[];
  offRecord?: Span[];
  onRecord?: Span[];
}

function parseNaming(typed: string): Naming {
  const [who, ...name] = typed.split('=');
  if (name.length === 0) throw new InvalidArgumentError('Give a speaker and a name, such as "2=Source A".');
  return [who.trim(), name.join('=').replace(/\s+/g, ' ').trim()];
}

function named(draft: Draft, field: 'name' | 'pseudonym', [who, name]: Naming): Draft {
  const labels = draft.speakers.map((speaker) => [String(speaker.id), defaultName(speaker.id), speaker.name]);
  const index = labels.findIndex((own) =>
    own.some((label) => label && foldedName(label) === foldedName(who)),
  );
  if (index < 0)
    throw new UserError(
      `There is no speaker ${who}, only ${labels.map(([id, , own]) => (own ? `${id} (${own})` : id)).join(', ') || 'text without any'}.`,
    );
  return changeSpeaker(draft, draft.speakers[index].id, { [field]: name });
}

export function addSetCommand(program: Command): void {
  const command: Command = program
    .command('set')
    .description("set a recording's names, pseudonyms, timecode, and what is off the record")
    .argument('<recording>', 'its name or file')
    .requiredOption('--project <dir>', 'the project folder')
    .option('--name <speaker=name>', 'name a speaker, given by number or name', collecting(parseNaming))
    .option(
      '--pseudonym <speaker=name>',
      'what every export calls them; nothing after = removes it',
      collecting(parseNaming),
    )
    .option(
      '--off-record <from-to>',
      'leave this stretch of elapsed time out of every export',
      collecting(parseSpan),
    )
    .option('--on-record <from-to>', 'take that back', collecting(parseSpan));
  addTimecodeOptions(command).action((recording: string, flags: SetFlags) => {
    const timecodeFor = timecodeRuleOf(command);
    return withProject(flags.project, false, (project) => {
      const id = recordingNamed(project, recording);
      const { timecode, durationMs } = project.recordings.get(id);
      const { name = [], pseudonym = [], offRecord = [], onRecord = [] } = flags;
      if (durationMs > 0 && offRecord.some(({ startMs }) => startMs >= durationMs))
        throw new UserError(
          'That stretch begins after the recording ends. Give elapsed time, and not timecode.',
        );
      project.database.write(() => {
        project.recordings.update(id, { timecode: timecodeFor(timecode) });
        for (const naming of name)
          project.drafts.change(id, 'speaker', (draft) => named(draft, 'name', naming));
        for (const naming of pseudonym)
          project.drafts.change(id, 'speaker', (draft) => named(draft, 'pseudonym', naming));
        for (const span of [...onRecord, ...offRecord])
          project.drafts.change(id, 'off-record', (draft) =>
            setMarked(draft, 'off-record', span, offRecord.includes(span)),
          );
      });
    });
  });
}
