import { UserError } from '../errors.ts';
import { endsSentence, separatorBetween, splitWords } from '../text/words.ts';

/** A word of an untimed transcript. Its text begins with a space where one stands before it. */
export interface ScriptWord {
  readonly text: string;
  readonly paragraph: number;
  readonly speaker: string | undefined;
}

const STAMP = /^[[(]?\p{Nd}{1,2}:\p{Nd}{2}(?::\p{Nd}{2})?(?:[.,]\p{Nd}+)?[\])]?\s+/u;
const LABEL = /^(\p{L}[^\s:：,!?]*(?: [^\s:：,!?]+){0,3}) ?(?::(?:\s+|$)|：\s*)/u;

/**
 * Reads paragraphs with or without `Name:` before them. Lines that were only wrapped are joined again. A label counts
 * if it opens the text or comes twice, as a sentence may have a colon too.
 */
export function readScript(text: string): ScriptWord[] {
  const lines = text
    .normalize('NFC')
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim()
        .replace(STAMP, ''),
    );
  const labels = lines.map((line) => LABEL.exec(line)?.[1]);
  const found = labels.filter((label) => label !== undefined);
  const spoken = lines.filter(Boolean);
  const isLabelled = new Set(found).size < found.length || found.length > spoken.length / 2;
  const paragraphs: { speaker: string | undefined; text: string }[] = [];
  let isOpen = false;
  lines.forEach((line, index) => {
    const [label, before] = [isLabelled ? labels[index] : undefined, paragraphs.at(-1)];
    if (label !== undefined) paragraphs.push({ speaker: label, text: line.replace(LABEL, '') });
    else if (before && line && (isOpen || !before.text))
      before.text += separatorBetween(before.text, line) + line;
    else if (line) paragraphs.push({ speaker: before?.speaker, text: line });
    isOpen = line !== '' && !endsSentence(line) && !/[」』]$/.test(line);
  });
  const words = paragraphs.flatMap(({ speaker, text: own }, paragraph) =>
    splitWords(own).map(({ from, to }, index) => ({
      text:
        (index === 0 ? separatorBetween('', own) : own[from - 1] === ' ' ? ' ' : '') + own.slice(from, to),
      paragraph,
      speaker,
    })),
  );
  if (words.length === 0) throw new UserError('The transcript has no words.');
  return words;
}
