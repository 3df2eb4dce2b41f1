import { readScript } from '../core/alignment/script.ts';
import { reasonOf, UserError } from '../core/errors.ts';
import { decodeText } from '../core/readers/read.ts';

/** The text of an untimed transcript, in TXT or DOCX. */
export async function scriptIn(name: string, bytes: Uint8Array): Promise<string> {
  if (!/\.(?:txt|md|docx)$/i.test(name))
    throw new UserError(`${name}: an untimed transcript is a .txt or .docx file.`);
  const plain = /\.docx$/i.test(name) ? undefined : decodeText(name, bytes);
  try {
    const text =
      plain ?? (await (await import('mammoth')).default.extractRawText({ buffer: Buffer.from(bytes) })).value;
    readScript(text);
    return text;
  } catch (error) {
    throw new UserError(`${name}: it cannot be read (${reasonOf(error)}).`);
  }
}
