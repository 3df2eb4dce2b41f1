import { clamp, firstWhere } from '../../core/numbers.ts';
import type { Span } from '../../core/spans.ts';
import { app } from '../shell/app.svelte.ts';

export const SPEEDS = [0.5, 0.6, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3];

/** Of a skipped pause, this much is heard on each side. */
const PAUSE_MARGIN_MS = 250;
const SHORTEST_SKIP_MS = 300;
const TYPING_PAUSE_MS = 1200;

/** Plays a recording's sound. All that moves with it reads `timeMs`, which is the media's own clock. */
export class Player {
  timeMs = $state(0);
  isPlaying = $state(false);
  loop = $state.raw<Span>();
  /** Counts the user's jumps, after which the views go to the playhead whether or not it plays. */
  jumps = $state(0);
  speech: readonly Span[] = [];
  private readonly audio = new Audio();
  private stopMs: number | undefined;
  /** Set by a pause, and cleared by a jump: who has just chosen a place wants to hear that place. */
  private owesRewind = false;
  private resumeTimer: number | undefined;
  private frame = 0;

  constructor(private readonly durationMs: () => number) {
    this.audio.preservesPitch = true;
    this.audio.onplay = this.audio.onpause = () => this.tick();
    // Frames stop while the window is hidden, and a loop must not.
    this.audio.ontimeupdate = () => document.hidden && this.tick();
  }

  load(url: string): void {
    this.audio.src = url;
    this.audio.currentTime = this.timeMs / 1000;
  }

  setSpeed(speed: number): void {
    this.audio.defaultPlaybackRate = this.audio.playbackRate = speed;
  }

  play(): void {
    if (!this.audio.src) return;
    if (this.audio.ended) this.moveTo(0);
    else if (this.owesRewind && this.audio.paused)
      this.moveTo(Math.max(this.timeMs - app.preferences.rewindMs, this.loop?.startMs ?? 0));
    this.forgetPlans();
    void this.audio.play();
  }

  pause(): void {
    this.forgetPlans();
    this.owesRewind = !this.audio.paused || this.owesRewind;
    this.audio.pause();
  }

  toggle(): void {
    if (this.audio.paused && this.resumeTimer === undefined) this.play();
    else this.pause();
  }

  jumpTo(timeMs: number): void {
    if (this.loop && (timeMs < this.loop.startMs || timeMs > this.loop.endMs)) this.loop = undefined;
    this.stopMs = undefined;
    this.moveTo(timeMs);
    this.jumps++;
  }

  playFrom(startMs: number, stopMs?: number): void {
    this.jumpTo(startMs);
    this.play();
    this.stopMs = stopMs;
  }

  /** Waits while the user types, and goes on when they stop. `isBusy` says that a word is still being composed. */
  yieldToTyping(isBusy: () => boolean): void {
    if (
      !app.preferences.pausesWhileTyping ||
      this.stopMs !== undefined ||
      (this.audio.paused && this.resumeTimer === undefined)
    )
      return;
    this.pause();
    this.resumeTimer = window.setTimeout(
      () => (isBusy() ? this.yieldToTyping(isBusy) : this.play()),
      TYPING_PAUSE_MS,
    );
  }

  close(): void {
    this.pause();
    cancelAnimationFrame(this.frame);
    // Frees the connection, of which a browser has only a few.
    this.audio.removeAttribute('src');
    this.audio.load();
  }

  private forgetPlans(): void {
    clearTimeout(this.resumeTimer);
    this.resumeTimer = this.stopMs = undefined;
  }

  private moveTo(timeMs: number): void {
    this.timeMs = clamp(Math.round(timeMs), 0, this.durationMs());
    this.audio.currentTime = this.timeMs / 1000;
    this.owesRewind = false;
  }

  private tick(): void {
    const { audio, loop } = this;
    cancelAnimationFrame(this.frame);
    this.isPlaying = !audio.paused;
    if (audio.readyState > audio.HAVE_NOTHING) this.timeMs = Math.round(1000 * audio.currentTime);
    if (loop && (audio.ended || (this.isPlaying && this.timeMs >= loop.endMs))) {
      this.moveTo(loop.startMs);
      void audio.play();
    } else if (!this.isPlaying) return;
    else if (this.stopMs !== undefined && this.timeMs >= this.stopMs) this.pause();
    else if (app.preferences.skipsSilence && !loop && this.stopMs === undefined) this.skipPause();
    this.frame = requestAnimationFrame(() => this.tick());
  }

  private skipPause(): void {
    const { speech, timeMs } = this;
    const next = speech.at(
      firstWhere(speech.length, (index) => speech[index].endMs + PAUSE_MARGIN_MS > timeMs),
    );
    if (next && next.startMs - PAUSE_MARGIN_MS - timeMs > SHORTEST_SKIP_MS)
      this.moveTo(next.startMs - PAUSE_MARGIN_MS);
  }
}
