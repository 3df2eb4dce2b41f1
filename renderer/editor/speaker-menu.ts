import { addSpeaker, assignSpeaker, nextSpeakerId } from '../../core/editing/speakers.ts';
import { keysOf, spell } from '../keys/keys.ts';
import { menu, type Anchor } from '../parts/menu.svelte.ts';
import { nameOfSpeaker, t } from '../strings/index.ts';
import type { Desk } from './desk.svelte.ts';
import { paragraphAt } from './draft-field.ts';

export const giveTo = (desk: Desk, speakerId: number): void =>
  desk.changeSelection('assign', (draft, range) => assignSpeaker(draft, range, speakerId));

export const giveToNewSpeaker = (desk: Desk): void =>
  desk.changeSelection('assign', (draft, range) =>
    assignSpeaker(addSpeaker(draft), range, nextSpeakerId(draft)),
  );

/** The first nine speakers have a key each, by their place in the list. */
export function keyOfSpeaker(index: number): string | undefined {
  const key = keysOf('speakerNumber').at(0);
  return key !== undefined && index < 9 ? spell(key.replace('Digit', String(index + 1))) : undefined;
}

export function showSpeakerMenu(desk: Desk, beside: Event | Anchor): void {
  const present = paragraphAt(desk.text.editor.state, desk.text.selection.from)?.speakerId;
  menu.show(beside, t('Choose the speaker'), [
    ...desk.draft.speakers.map((speaker, index) => ({
      label: nameOfSpeaker(speaker),
      colour: speaker.colour,
      key: keyOfSpeaker(index),
      isChosen: speaker.id === present,
      run: () => giveTo(desk, speaker.id),
    })),
    { label: t('Give to a new speaker'), run: () => giveToNewSpeaker(desk) },
  ]);
}
