import { FORMATS } from '../../core/formats/catalogue.ts';
import { exportOptions } from '../../core/formats/publication.ts';
import { readTranscripts } from '../../core/readers/read.ts';
import { speakerName } from '../../core/transcript.ts';
import { WRITERS } from '../../core/writers/writers.ts';

export const write = (format, transcript, options = {}, more = {}) =>
  WRITERS[format](
    { name: 'tape 1', transcript, options: exportOptions.parse(options), ...more },
    () => undefined,
  );

export function read(name, content, options?) {
  const { imported, problems } = readTranscripts(name, Buffer.from(content), options);
  return { ...imported[0], problems };
}

export const writtenAndRead = (format, transcript) =>
  read(`a${FORMATS[format].suffix}`, write(format, transcript));

/** Each paragraph as `start-end speaker: text`, or without any, each turn. */
export const rowsOf = (transcript) =>
  (transcript.paragraphs.length > 0 ? transcript.paragraphs : transcript.turns).map(
    ({ speakerId, text = '', startMs, endMs, words = [{ startMs, endMs }] }) =>
      `${words[0].startMs}-${words.at(-1).endMs} ${speakerName(transcript, speakerId) ?? ''}: ${text}`.trim(),
  );
