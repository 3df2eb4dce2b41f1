import { SvelteSet } from 'svelte/reactivity';
import { setChecked } from '../../core/editing/marks.ts';
import { concernsOf, gravestFirst, type Concern } from '../../core/editing/review.ts';
import { byStart } from '../../core/spans.ts';
import type { Desk } from '../editor/desk.svelte.ts';
import { messages } from '../shell/messages.svelte.ts';
import { t } from '../strings/index.ts';

/** A word is judged in its sentence. */
const LEAD_MS = 1500;
const TAIL_MS = 800;

const inTime = (a: Concern, b: Concern): number => byStart(a, b) || a.kind.localeCompare(b.kind);

/** Steps through a recording's concerns. The place is kept even when the concern there has been put right. */
export class Review {
  readonly hidden = new SvelteSet<Concern['kind']>();
  isWorstFirst = $state(false);
  current = $state.raw<Concern>();
  readonly all: readonly Concern[];
  readonly listed: readonly Concern[];

  constructor(private readonly desk: Desk) {
    this.all = $derived(concernsOf(desk.draft));
    this.listed = $derived(
      this.all.filter(({ kind }) => !this.hidden.has(kind)).sort((a, b) => this.compare(a, b)),
    );
  }

  compare(a: Concern, b: Concern): number {
    return (this.isWorstFirst ? gravestFirst(a, b) : 0) || inTime(a, b);
  }

  /** Selects its words, so that typing replaces them, and plays them. */
  visit(concern: Concern): void {
    const { desk } = this;
    this.current = concern;
    desk.panel = 'Review';
    desk.player.playFrom(concern.startMs - LEAD_MS, concern.endMs + TAIL_MS);
    desk.mark(concern);
    desk.text.editor.focus();
  }

  step(direction: 1 | -1): void {
    const { current } = this;
    const ahead = direction > 0 ? this.listed : this.listed.toReversed();
    const next =
      ahead.find((concern) => !current || direction * this.compare(concern, current) > 0) ?? ahead.at(0);
    if (next) this.visit(next);
    else messages.say(t('Nothing is left to review'));
  }

  accept(): void {
    const { current } = this;
    if (current) this.desk.change('checked', (draft) => setChecked(draft, current, true));
    this.step(1);
  }
}
