import { clockTime } from '../formats/clock.ts';
import { blocksOf, labelOf, type Publication } from '../formats/publication.ts';
import { separatorOf } from '../text/words.ts';

const bracketed = (stamp: string | undefined): string => (stamp === undefined ? '' : `[${stamp}] `);

export const writeTxt = (publication: Publication): string =>
  blocksOf(publication)
    .map(({ stamp, speaker, text }) => `${bracketed(stamp)}${labelOf(speaker)}${text}\n`)
    .join('\n');

/** Signs that mean something anywhere, those that do at the start of a line, and those that make a bare link. */
const escapeMarkdown = (text: string): string =>
  text.trim().replace(/[\\`*_[\]<>&|~$#]|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)/g, '\\$&');

export function writeMarkdown(publication: Publication): string {
  const paragraphs = blocksOf(publication).map(({ stamp, speaker, text }) => {
    const label = speaker === undefined ? '' : `**${escapeMarkdown(speaker)}:** `;
    return `${stamp === undefined ? '' : `\`${stamp}\` `}${label}${escapeMarkdown(text)}\n`;
  });
  return [`# ${escapeMarkdown(publication.name)}\n`, ...paragraphs].join('\n');
}

export const inTenths = (timeMs: number): string => clockTime(timeMs, '.').slice(0, -2);

export const writeMaxqda = (publication: Publication): string =>
  blocksOf(publication)
    .map(({ words, speaker, text }) => `${inTenths(words[0].startMs)} ${labelOf(speaker)}${text}\n`)
    .join('\n');

/** OHMS wants every stamp of one fixed interval, in the running text before the first word that follows it. */
export function writeOhms(publication: Publication): string {
  const stepMs = 1000 * publication.options.stampSeconds;
  let dueMs = stepMs;
  const paragraphs = blocksOf(publication).map(({ speaker, text, words, language }) => {
    let [stamped, from] = ['', 0];
    for (const word of words) {
      for (; dueMs <= word.startMs; dueMs += stepMs) {
        stamped += `${text.slice(from, word.from)}[${clockTime(dueMs)}]${separatorOf(language)}`;
        from = word.from;
      }
    }
    return `${labelOf(speaker)}${stamped}${text.slice(from)}\n`;
  });
  return paragraphs.join('\n');
}
