import { moveTurnEdge, moveWordEdge, type Edge } from '../../core/editing/boundaries.ts';
import { isInside, newMark } from '../../core/editing/draft.ts';
import {
  addMark,
  citation,
  isCovered,
  marksOf,
  removeMark,
  setChecked,
  setMarked,
  utterancesIn,
} from '../../core/editing/marks.ts';
import { argmax, clamp, firstWhere } from '../../core/numbers.ts';
import { middleMs, type Span } from '../../core/spans.ts';
import type { Command } from '../keys/commands.ts';
import type { Action } from '../keys/keys.ts';
import { app } from '../shell/app.svelte.ts';
import { messages } from '../shell/messages.svelte.ts';
import { nameOfSpeaker, t } from '../strings/index.ts';
import type { Desk } from './desk.svelte.ts';
import { paragraphAt, wordAtPosition } from './draft-field.ts';
import { SPEEDS } from './player.svelte.ts';
import { giveTo, giveToNewSpeaker, showSpeakerMenu } from './speaker-menu.ts';
import { spokenAt } from './spoken-word.ts';
import { withPauses } from '../../core/editing/passages.ts';
import { disclose } from '../../core/editing/withholding.ts';
import { clockTime } from '../../core/formats/clock.ts';

export async function copyCitation(desk: Desk, span: Span): Promise<void> {
  const { draft, disguise } = disclose(desk.sync.draft, false);
  const utterances = utterancesIn(draft, span);
  if (utterances.length === 0) {
    messages.say(t('There are no words on the record here.'));
    return;
  }
  const nameOf = (id: number): string =>
    nameOfSpeaker(draft.speakers.find((speaker) => speaker.id === id) ?? { id, name: '' });
  await navigator.clipboard.writeText(
    citation(
      utterances,
      nameOf,
      disguise(desk.recording.name),
      (timeMs) => desk.timecodeAt(timeMs) ?? clockTime(timeMs),
    ),
  );
  messages.say(t('Copied with speaker and time.'));
}

function changeSpeed(step: 1 | -1): Promise<unknown> {
  const index = firstWhere(SPEEDS.length, (place) => SPEEDS[place] >= app.preferences.speed);
  return app.prefer({ speed: SPEEDS[clamp(index + step, 0, SPEEDS.length - 1)] });
}

/** What the commands do to an open recording. */
export function actionsOf(desk: Desk): Partial<Record<Command, Action>> {
  const { player, text } = desk;
  const caretWord = () => wordAtPosition(text.editor.state, text.selection.from);
  const onPassage = (act: (span: Span) => unknown) => () =>
    desk.passage ? act(desk.passage) : messages.say(t('Select some text or sound first.'));

  const moveWord = (edge: Edge) => () => {
    const [word, { timeMs }] = [caretWord(), player];
    if (word) desk.change('timing', (draft) => moveWordEdge(draft, word, edge, timeMs));
  };
  const moveTurn = (edge: Edge) => () => {
    const [word, { timeMs }] = [caretWord(), player];
    const speakerId = paragraphAt(text.editor.state, text.selection.from)?.speakerId;
    const turns = desk.draft.turns.filter((turn) => turn.speakerId === speakerId);
    if (!word || turns.length === 0) return;
    const { id } =
      turns[
        argmax(turns.map(({ startMs, endMs }) => Math.min(middleMs(word) - startMs, endMs - middleMs(word))))
      ];
    desk.change('timing', (draft) => moveTurnEdge(draft, id, edge, timeMs, false));
  };

  return {
    play: () => player.toggle(),
    playHere: () =>
      player.playFrom(
        (desk.marked ?? caretWord() ?? paragraphAt(text.editor.state, text.selection.from))?.startMs ?? 0,
      ),
    hold() {
      player.play();
      return () => player.pause();
    },
    back: () => player.jumpTo(player.timeMs - app.preferences.skipMs),
    forward: () => player.jumpTo(player.timeMs + app.preferences.skipMs),
    slower: () => changeSpeed(-1),
    faster: () => changeSpeed(1),
    skipSilence: () => app.prefer({ skipsSilence: !app.preferences.skipsSilence }),
    loop() {
      if (player.loop) player.loop = undefined;
      else
        onPassage((span) => {
          player.playFrom(span.startMs);
          player.loop = span;
        })();
    },

    undo: () => desk.step('undo'),
    redo: () => desk.step('redo'),
    focusText: () => text.editor.focus(),
    caretToPlayhead() {
      text.select(spokenAt(text.editor.state, player.timeMs, Infinity) ?? { from: 0, to: 0 });
      text.editor.focus();
    },

    speakerNumber(event) {
      const speaker = desk.draft.speakers.at(Number(event?.code.at(-1)) - 1);
      if (speaker) giveTo(desk, speaker.id);
    },
    newSpeaker: () => giveToNewSpeaker(desk),
    chooseSpeaker: () =>
      showSpeakerMenu(
        desk,
        text.editor.coordsAtPos(text.selection.from) ?? text.editor.dom.getBoundingClientRect(),
      ),

    check: onPassage((span) => {
      const isChecked = isCovered(span, marksOf(desk.draft.marks, 'checked'));
      desk.change('checked', (draft) => setChecked(draft, span, !isChecked));
    }),
    quote: onPassage((span) => {
      const word = text.selection.from === text.selection.to && !desk.marked ? caretWord() : undefined;
      const quote = marksOf(desk.draft.marks, 'quote').find((mark) =>
        word ? isInside(word, mark) : mark.startMs === span.startMs && mark.endMs === span.endMs,
      );
      // A note is not thrown away by a key that toggles.
      if (!quote?.note)
        desk.change('quote', (draft) =>
          quote ? removeMark(draft, quote.id) : addMark(draft, newMark('quote', span)),
        );
      desk.panel = 'Quotes';
    }),
    offRecord: onPassage((span) => {
      const isWithheld = isCovered(span, marksOf(desk.sync.draft.marks, 'off-record'));
      // The pauses on both sides go too, as the edges of words are rough.
      const whole = desk.marked ?? withPauses(desk.sync.draft, span);
      desk.change('off-record', (draft) => setMarked(draft, 'off-record', whole, !isWithheld));
    }),
    cite: onPassage((span) => copyCitation(desk, span)),

    wordStart: moveWord('startMs'),
    wordEnd: moveWord('endMs'),
    turnStart: moveTurn('startMs'),
    turnEnd: moveTurn('endMs'),
  };
}
