import { ChangeSet } from '@codemirror/state';
import type { Draft } from '../../core/editing/draft.ts';
import { textChanges, type TextChange } from '../../core/editing/lines.ts';
import { replaceText } from '../../core/editing/typing.ts';
import { sum } from '../../core/numbers.ts';
import type { TextRange } from '../../core/text/words.ts';
import type { Intent } from './sync.ts';

export function changeSetBetween(before: Draft, after: Draft): ChangeSet {
  const length = sum(before.paragraphs.map(({ text }) => text.length + 1));
  return ChangeSet.of(textChanges(before, after), Math.max(length - 1, 0));
}

export function listChanges(changes: ChangeSet): TextChange[] {
  const list: TextChange[] = [];
  changes.iterChanges((from, to, _from, _to, inserted) =>
    list.push({ from, to, insert: inserted.toString() }),
  );
  return list;
}

/** Typing that led from `before` to `after`. On any other draft, it is done where those words are now. */
export const typingIntent =
  (before: Draft, after: Draft, changes: ChangeSet): Intent =>
  (draft) =>
    draft === before
      ? after
      : replaceText(draft, listChanges(changes.map(changeSetBetween(before, draft), true)));

/** Something done to a selection in `before`, which follows its words into any other draft. */
export const selectionIntent =
  (before: Draft, { from, to }: TextRange, change: (draft: Draft, range: TextRange) => Draft): Intent =>
  (draft) => {
    const moves = changeSetBetween(before, draft);
    const end = moves.mapPos(to, -1);
    return change(draft, { from: Math.min(moves.mapPos(from, 1), end), to: end });
  };
