import { resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { foldedName } from '../../core/formats/file-names.ts';
import { isProject, Project } from '../project/project.ts';

export async function withProject<T>(
  path: string,
  mayBeNew: boolean,
  use: (project: Project) => T | Promise<T>,
): Promise<T> {
  if (!mayBeNew && !isProject(path)) throw new UserError(`${path} is not a project.`);
  const project = new Project(path);
  try {
    return await use(project);
  } finally {
    project.close();
  }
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
