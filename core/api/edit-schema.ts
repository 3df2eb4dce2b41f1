import { z } from 'zod';
import type { Edit } from '../editing/edit.ts';
import { MARK_KINDS } from '../editing/draft.ts';

export const id = z.int().positive();
const count = z.int().nonnegative();

export const span = z.object({ startMs: count, endMs: count });

const word = span
  .extend({ from: count, to: count, probability: z.number(), estimated: z.literal(true).optional() })
  .refine(({ from, to, startMs, endMs }) => from < to && startMs < endMs, 'A word must have some length');

function changesOf<Shape extends z.ZodRawShape>(shape: Shape) {
  const fields = z
    .strictObject({ id, ...shape })
    .partial()
    .nullable();
  return z.array(z.object({ id, before: fields, after: fields })).readonly();
}

export const edit = z.object({
  speakers: changesOf({ name: z.string(), pseudonym: z.string(), colour: count }),
  paragraphs: changesOf({
    ...span.shape,
    rank: count,
    speakerId: id.nullable(),
    language: z.string().regex(/^(?:[a-z]{2,3})?$/),
    edited: z.boolean(),
    assigned: z.boolean(),
    text: z.string().regex(/^[^\r\n]*$/),
    words: z.array(word).readonly(),
  }),
  turns: changesOf({ ...span.shape, speakerId: id, assigned: z.boolean() }),
  marks: changesOf({
    ...span.shape,
    kind: z.enum(MARK_KINDS),
    note: z.string(),
  }),
}) satisfies z.ZodType<Edit>;
