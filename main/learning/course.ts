import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { mean } from '../../core/numbers.ts';
import { splitRuns } from '../../core/lists.ts';
import { reportAsHtml } from '../../core/reports/report.ts';
import { digestOf } from '../checksum.ts';
import { chooseDevice } from '../engine/devices.ts';
import { removeFolder } from '../folders.ts';
import type { JobSettings } from '../jobs/settings.ts';
import { writeWhole } from '../write-whole.ts';
import type { Lesson } from '../../core/api/views.ts';

const REPORT = 'training.json';
const CURVE_POINTS = 60;

/** The folder that a course works in, within `out`. What an earlier try of the same course left there is kept. */
export function openCourse(out: string, identity: unknown, force: boolean): string {
  const work = join(out, '.training');
  const isOurs = existsSync(work) || (force && existsSync(join(out, REPORT)));
  if (existsSync(out) && readdirSync(out).length > 0 && !isOurs)
    throw new UserError(
      `${out} is not empty. Give a new folder${existsSync(join(out, REPORT)) ? ', or --force to replace this model' : ''}.`,
    );
  const [mark, digest] = [join(work, 'course'), digestOf(JSON.stringify(identity))];
  if (!existsSync(mark) || readFileSync(mark, 'utf8') !== digest) removeFolder(work);
  mkdirSync(work, { recursive: true, mode: 0o700 });
  writeWhole(mark, digest);
  return work;
}

/** The other devices' providers lack too many of the backward pass's operators. */
export async function trainingCompute({ device: wanted, threads }: JobSettings) {
  return { device: (await chooseDevice(wanted)).device === 'cuda' ? 'cuda' : 'cpu', threads } as const;
}

/** Means over even stretches of the steps. */
export const lossCurve = (losses: readonly number[], steps: number): number[] =>
  splitRuns(losses, (_, run) => run.length >= steps / CURVE_POINTS).map(mean);

/** Writes the record of a course, and removes its audio and state. */
export function closeCourse(out: string, lesson: Lesson, about: object): void {
  const { measure, before, after, curve } = lesson;
  writeWhole(join(out, REPORT), `${JSON.stringify({ ...about, ...lesson }, undefined, 2)}\n`);
  const rows = [
    ['Held out', 'Before', 'After'],
    [measure, before.toFixed(2), after.toFixed(2)],
  ];
  const points = curve.map((loss, index) => [(100 * (index + 1)) / curve.length, loss] as const);
  writeWhole(
    join(out, 'training.html'),
    reportAsHtml({
      title: 'Training',
      notes: [],
      tables: [{ title: 'Errors, in percent', rows }],
      plots: [{ title: 'Loss', kind: 'curve', points, x: '% of the steps', y: 'loss' }],
    }),
  );
  removeFolder(join(out, '.training'));
}
