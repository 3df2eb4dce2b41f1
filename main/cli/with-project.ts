import { resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { foldedName } from '../../core/formats/file-names.ts';
import { printable } from '../../core/editing/withholding.ts';
import { isProject } from '../project/folder.ts';
import { Project } from '../project/project.ts';

export function tellOfRepair({ folder, repair }: Project): void {
  if (!repair) return;
  const { backupAtMs, older, lost } = repair;
  const sentences = [
    `${folder} was damaged, and has been repaired.`,
    backupAtMs !== null &&
      `From the backup of ${new Date(backupAtMs).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' })}: ${older.join(', ') || 'the list of recordings'}.`,
    lost.length > 0 && `In no backup, and lost: ${lost.join(', ')}.`,
  ];
  console.error(printable(sentences.filter(Boolean).join(' ')));
}

/** Work that meets damage is done once more, on the repaired project. */
export async function withProject<T>(
  path: string,
  mayBeNew: boolean,
  use: (project: Project) => T | Promise<T>,
): Promise<T> {
  if (!mayBeNew && !isProject(path)) throw new UserError(`${path} is not a project.`);
  const project = new Project(path);
  try {
    tellOfRepair(project);
    return await use(project);
  } catch (error) {
    if (project.repair || !project.isDamaged) throw error;
  } finally {
    project.close();
  }
  return withProject(path, mayBeNew, use);
}

/** The id of the recording that has this name or this file. */
export function recordingNamed({ recordings }: Project, typed: string): number {
  const all = recordings.list();
  const byPath = all.filter(({ path }) => path === resolve(typed));
  const found = byPath.length > 0 ? byPath : all.filter(({ name }) => foldedName(name) === foldedName(typed));
  if (found.length === 0) throw new UserError(`The project has no recording called ${typed}.`);
  if (found.length > 1 && byPath.length === 0)
    throw new UserError(
      `Several recordings are called ${typed}; give the path of one: ${found.map(({ path }) => path).join(', ')}`,
    );
  return found[0].id;
}
