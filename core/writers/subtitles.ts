import { clockTime } from '../formats/clock.ts';
import { escapeMarkup, labelOf, type Cue, type Note, type Publication } from '../formats/publication.ts';
import { threeLetterCode } from '../text/languages.ts';
import { cuesOf } from './cues.ts';

const timing = (cue: Cue, mark: '.' | ','): string =>
  `${clockTime(cue.startMs, mark)} --> ${clockTime(cue.endMs, mark)}`;

/** SRT has no escapes. An invisible word joiner keeps players from taking text for a tag, a code or a time. */
const inSrt = (markup: string): string =>
  markup
    .replace(/&lt;(?=.*&gt;)|\{(?=[\\A-Za-z].*\})|--(?=&gt;)|\\(?=[nNh])/g, '$&\u2060')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

export const writeSrt = (publication: Publication, note: Note): string =>
  cuesOf(publication, true, note)
    .map((cue, index) => {
      const label = cue.isLabelled ? escapeMarkup(labelOf(cue.speaker)) : '';
      return `${index + 1}\n${timing(cue, ',')}\n${inSrt(label + cue.lines.join('\n'))}\n\n`;
    })
    .join('');

/** FADGI's fields, in a comment so that every player passes over them. */
function fadgiBlock({ name, mediaName, transcript, options }: Publication): string {
  if (options.fadgi === null) return '';
  const fields = {
    Type: 'caption',
    Language: threeLetterCode(transcript.language),
    'Responsible Party': options.fadgi,
    'Media Identifier': name,
    'Originating File': mediaName ?? name,
    'File Creator': 'Tapescript',
    'File Creation Date': new Date().toISOString().slice(0, 10),
    Title: name,
  };
  const lines = Object.entries(fields).map(
    ([key, value]) => `${key}: ${value.replace(/\s+/g, ' ').replace(/-{2,}>/g, '->')}\n`,
  );
  return `NOTE\n${lines.join('')}\n`;
}

export function writeVtt(publication: Publication, note: Note): string {
  const blocks = cuesOf(publication, false, note).map((cue) => {
    // A name that ends in two hyphens would make an arrow with the tag's bracket.
    const voice = cue.speaker === undefined ? '' : `<v ${escapeMarkup(cue.speaker).replace(/--$/, '-- ')}>`;
    return `${timing(cue, '.')}\n${voice}${cue.lines.join('\n')}\n\n`;
  });
  return `WEBVTT\n\n${fadgiBlock(publication)}${blocks.join('')}`;
}
