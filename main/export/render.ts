import { createReadStream } from 'node:fs';
import type { Format } from '../../core/formats/catalogue.ts';
import type { Note, Publication } from '../../core/formats/publication.ts';
import { soundPiece, writePage } from '../../core/writers/page.ts';

export interface Rendering {
  readonly publication: Publication;
  readonly note: Note;
  /** Gives the file of the sound for a page, with all that is off the record silenced. */
  readonly sound?: () => Promise<string | undefined>;
}

/** A multiple of three, so that the pieces need no padding. */
const PIECE_BYTES = 3 << 20;

/** The bytes of an export. The larger libraries are loaded only for the formats that need them. */
export async function* render(
  format: Format,
  { publication, note, sound }: Rendering,
): AsyncGenerator<string | Uint8Array> {
  if (format === 'docx') yield await (await import('./docx.ts')).writeDocx(publication);
  else if (format === 'pdf') yield await (await import('./pdf.ts')).writePdf(publication, note);
  else if (format === 'html') {
    const [[head, tail], path] = [writePage(publication), await sound?.()];
    yield head;
    for await (const bytes of path === undefined
      ? []
      : createReadStream(path, { highWaterMark: PIECE_BYTES }))
      yield Buffer.from(soundPiece((bytes as Buffer).toString('base64')), 'latin1');
    yield tail;
  } else yield (await import('../../core/writers/writers.ts')).WRITERS[format](publication, note);
}
