import type { EditorState } from '@codemirror/state';

const SEGMENTERS = {
  grapheme: new Intl.Segmenter(undefined, { granularity: 'grapheme' }),
  word: new Intl.Segmenter('ja', { granularity: 'word' }),
};

/** No grapheme or word is longer than this, so no more need be read to find its edge. */
const REACH = 40;

/** Whether a position lies between two graphemes or words, rather than inside one. */
export function isBoundary({ doc }: EditorState, position: number, unit: keyof typeof SEGMENTERS): boolean {
  const start = Math.max(position - REACH, 0);
  const around = SEGMENTERS[unit]
    .segment(doc.sliceString(start, position + REACH))
    .containing(position - start);
  return around === undefined || start + around.index === position;
}

/** CodeMirror takes a Bengali vowel sign for the end of a word, and knows no Japanese words. */
export const wholeWordTest = (_: string, state: EditorState, from: number, to: number): boolean =>
  isBoundary(state, from, 'word') && isBoundary(state, to, 'word');
