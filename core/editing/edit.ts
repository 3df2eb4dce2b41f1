import { byTime, type Draft } from './draft.ts';

export const TABLES = ['speakers', 'paragraphs', 'turns', 'marks'] as const;
export type Table = (typeof TABLES)[number];
export type RowOf<Name extends Table> = Draft[Name][number];

/** The fields of one row that differ. `before` is null for a row that is added, and `after` for one removed. */
export interface Change<Row> {
  readonly id: number;
  readonly before: Partial<Row> | null;
  readonly after: Partial<Row> | null;
}

/** Any step from one draft to another. It holds both sides, so it can be undone. */
export type Edit = { readonly [Name in Table]: readonly Change<RowOf<Name>>[] };

/** What the history calls an edit. */
export const EDIT_KINDS = [
  'typing',
  'replace',
  'speaker',
  'assign',
  'merge',
  'relabel',
  'timing',
  'checked',
  'quote',
  'off-record',
  'import',
  'retranscribe',
  'restore',
  'undo',
  'redo',
] as const;
export type EditKind = (typeof EDIT_KINDS)[number];

interface Row {
  readonly id: number;
}

const ORDER: { [Name in Table]: (a: RowOf<Name>, b: RowOf<Name>) => number } = {
  speakers: (a, b) => a.id - b.id,
  paragraphs: (a, b) => a.startMs - b.startMs || a.rank - b.rank || a.id - b.id,
  turns: byTime,
  marks: byTime,
};

/** The type checker cannot follow one table's row type through a loop over all of them. */
const forEachTable = (valueOf: (table: Table) => unknown): unknown =>
  Object.fromEntries(TABLES.map((table) => [table, valueOf(table)]));

export const isEmptyEdit = (edit: Edit): boolean => TABLES.every((table) => edit[table].length === 0);

export function editBetween(before: Draft, after: Draft): Edit {
  return forEachTable((table) => changesBetween<Row>(before[table], after[table])) as Edit;
}

export function applyEdit(draft: Draft, edit: Edit): Draft {
  const tables = forEachTable((table) =>
    applyChanges<Row>(draft[table], edit[table], ORDER[table] as (a: Row, b: Row) => number),
  );
  return { ...draft, ...(tables as Pick<Draft, Table>) };
}

export function invertEdit(edit: Edit): Edit {
  return forEachTable((table) =>
    edit[table].map(({ id, before, after }) => ({ id, before: after, after: before })),
  ) as Edit;
}

/** One edit that does what `first` and then `second` do. */
export function composeEdits(first: Edit, second: Edit): Edit {
  return forEachTable((table) => {
    const changes = new Map<number, Change<Row>>(first[table].map((change) => [change.id, change]));
    for (const { id, before, after } of second[table]) {
      const earlier = changes.get(id) ?? { before, after };
      changes.set(id, {
        id,
        before: earlier.before && { ...before, ...earlier.before },
        after: after && { ...earlier.after, ...after },
      });
    }
    return [...changes.values()].filter(({ before, after }) => before ?? after);
  }) as Edit;
}

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));

function changesBetween<T extends Row>(before: readonly T[], after: readonly T[]): Change<T>[] {
  if (before === after) return [];
  const gone = new Map(before.map((row) => [row.id, row]));
  const changes: Change<T>[] = [];
  for (const row of after) {
    const old = gone.get(row.id);
    gone.delete(row.id);
    if (!old) changes.push({ id: row.id, before: null, after: row });
    else if (old !== row) {
      const fields = (Object.keys(row) as (keyof T)[]).filter((field) => !isSame(old[field], row[field]));
      const pick = (from: T) => Object.fromEntries(fields.map((field) => [field, from[field]])) as Partial<T>;
      if (fields.length > 0) changes.push({ id: row.id, before: pick(old), after: pick(row) });
    }
  }
  return [...changes, ...[...gone.values()].map((row) => ({ id: row.id, before: row, after: null }))];
}

function applyChanges<T extends Row>(
  rows: readonly T[],
  changes: readonly Change<T>[],
  order: (a: T, b: T) => number,
): readonly T[] {
  if (changes.length === 0) return rows;
  const byId = new Map(rows.map((row) => [row.id, row]));
  for (const { id, after } of changes) {
    if (after) byId.set(id, { ...byId.get(id), ...after } as T);
    else byId.delete(id);
  }
  return [...byId.values()].sort(order);
}
