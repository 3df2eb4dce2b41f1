import type { Extension } from '@codemirror/state';
import { gutter, GutterMarker, type EditorView } from '@codemirror/view';
import { isCovered, marksOf } from '../../core/editing/marks.ts';
import { speakerColour } from '../parts/menu.svelte.ts';
import { nameOfSpeaker } from '../strings/index.ts';
import { draftIn, paragraphAt, shownField } from './draft-field.ts';

const element = (className: string, textContent = ''): HTMLElement =>
  Object.assign(document.createElement('span'), { className, textContent });

class Label extends GutterMarker {
  constructor(
    private readonly name: string,
    private readonly colour: string,
    private readonly time: string,
    private readonly isChecked: boolean,
  ) {
    super();
  }

  override eq({ name, colour, time, isChecked }: Label): boolean {
    return name === this.name && colour === this.colour && time === this.time && isChecked === this.isChecked;
  }

  override toDOM(): Node {
    const [label, who] = [element('label'), element('who clipped', this.name)];
    who.style.color = this.colour;
    who.title = this.name;
    label.append(who, element('when figures', this.time), element('tick', this.isChecked ? '✓' : ''));
    return label;
  }
}

export interface LabelClicks {
  readonly onSpeaker: (beside: DOMRect) => void;
  readonly labelTime: (timeMs: number) => string;
  readonly onTime: (timeMs: number) => void;
}

/** Speaker and time beside each paragraph. They are not text, so no typing or replacing can touch them. */
export function paragraphLabels({ onSpeaker, onTime, labelTime }: LabelClicks): Extension {
  const click = (
    view: EditorView,
    { from, to }: { from: number; to: number },
    { target }: Event,
  ): boolean => {
    const paragraph = paragraphAt(view.state, from);
    if (!paragraph || !(target instanceof Element)) return false;
    if (target.matches('.when')) onTime(paragraph.startMs);
    else if (target.matches('.who')) {
      view.dispatch({ selection: { anchor: to, head: from } });
      view.focus();
      onSpeaker(target.getBoundingClientRect());
    }
    return true;
  };
  return gutter({
    lineMarker({ state }, { from }) {
      const [paragraph, { speakers, marks }] = [paragraphAt(state, from), draftIn(state)];
      if (!paragraph) return null;
      const speaker = speakers.find(({ id }) => id === paragraph.speakerId);
      return new Label(
        speaker ? nameOfSpeaker(speaker) : '…',
        speakerColour(speaker?.colour),
        labelTime(paragraph.startMs),
        isCovered(paragraph, marksOf(marks, 'checked')),
      );
    },
    lineMarkerChange: ({ state, startState }) => state.field(shownField) !== startState.field(shownField),
    domEventHandlers: { click },
  });
}
