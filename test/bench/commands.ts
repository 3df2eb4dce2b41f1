import { join } from 'node:path';
import { Project } from '../../main/project/project.ts';
import { write } from '../support/formats.ts';
import { fileWith, newFolder, SAMPLE } from '../support/paths.ts';
import { storeTranscript } from '../support/projects.ts';
import { HOUR_MS, madeUpTranscript } from './made-up.ts';
import { measure } from './measure.ts';

/** Seconds for each command that runs no model, on a transcript of one minute and of ten hours. */
export async function measureCommands() {
  const table = {};
  for (const [size, durationMs] of Object.entries({ minute: 60_000, tenHours: 10 * HOUR_MS })) {
    const transcript = madeUpTranscript(durationMs);
    const [json, srt, rttm] = ['json', 'srt', 'rttm'].map((format) =>
      fileWith(`a.${format}`, write(format, transcript)),
    );
    const other = fileWith(
      'a.txt',
      transcript.paragraphs.map(({ text }) => text.replace(/\S*k\S*/g, 'x')).join('\n'),
    );
    const project = new Project(newFolder());
    storeTranscript(project, 'a', transcript);
    project.close();
    const [within, out] = [['--project', project.folder], () => ['--out', newFolder()]];
    const commands = {
      '--version': ['--version'],
      info: ['info', SAMPLE],
      'convert json to srt': ['convert', json, '--format', 'srt', ...out()],
      'convert srt to eaf': ['convert', srt, '--format', 'eaf', ...out()],
      'score asr': ['score', 'asr', json, other],
      'score der': ['score', 'der', rttm, json],
      search: ['search', 'e', ...within],
      set: ['set', 'a', '--name', '2=Host', ...within],
      'export docx': ['export', '--format', 'docx', ...within, ...out()],
      import: ['import', SAMPLE, ...within],
      delete: ['delete', 'a', ...within],
    };
    for (const [name, parameters] of Object.entries(commands))
      (table[name] ??= {})[size] = (await measure(parameters)).seconds;
  }
  console.table(table);
  const pack = join(newFolder(), 'models.tar');
  console.log({
    pack: (await measure(['models', 'pack', 'openai/whisper-small', '--out', pack])).seconds,
    import: (await measure(['models', 'import', pack], { TAPESCRIPT_HOME: newFolder() })).seconds,
  });
}
