import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { reasonOf, UserError } from '../../core/errors.ts';

/** Parses the JSON that `read` returns. Whatever is wrong with it becomes one line that names `path`. */
export function parseJson<T>(path: string, schema: z.ZodType<T>, read: () => Uint8Array): T {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(read())));
  } catch (error) {
    const reason =
      error instanceof z.ZodError
        ? `${error.issues[0].path.join('.')}: ${error.issues[0].message}`
        : reasonOf(error);
    throw new UserError(`${path} is damaged or not a Whisper model's file (${reason}).`);
  }
}

export function readJsonIfPresent<T>(path: string, schema: z.ZodType<T>): T | undefined {
  return existsSync(path) ? parseJson(path, schema, () => readFileSync(path)) : undefined;
}
