import { crop, lengthMs, union, type Span } from '../../core/spans.ts';
import { errorIn } from './ffmpeg.ts';
import type { Probe } from './probe.ts';

/** A filter that changes nothing. It logs -1 when it is set up, and both ends of each jump in the time stamps. */
export const WATCH_FOR_GAPS =
  "asetpts='if(eq(N,0),print(-1,24),if(gt(T-ld(0),0.015),print(ld(0),24)+print(T,24)));st(0,T+NB_SAMPLES/SR);PTS'";

/** Where the decoder has no complaint, a shorter jump is only a coarse time stamp. */
const SHORTEST_SILENT_GAP_MS = 200;
/** Encoders pad, and a recorder's clock runs a little off its time stamps. */
const HARMLESS_SHORTFALL_MS = 400;
const CLOCK_DRIFT = 0.001;
const ONE_FAULT_MS = 1000;

/** What ffmpeg's log says of one decoding. */
export class DecodeLog {
  firstError: string | undefined;
  isDiskFull = false;
  /** More than one for each track means that the channels or the rate changed on the way. */
  setUps = 0;
  private readonly edgesMs: number[] = [];
  private hasBrokenPacket = false;
  private isOpenEnded = false;

  readonly read = (line: string): void => {
    const printed = /^(?:\[[^\]]* @ [^\]]*\] )*\[warning\] (-?\d+\.\d{6})$/.exec(line)?.[1];
    if (printed === '-1.000000') this.setUps++;
    else if (printed) this.edgesMs.push(Math.round(1000 * Number(printed)));
    this.hasBrokenPacket ||= line.includes('Packet corrupt');
    this.isOpenEnded ||= line.includes('Ignoring maximum wav data size');
    const error = errorIn(line);
    this.isDiskFull ||= error?.includes('No space left on device') === true;
    // The picture is only probed, and a muxer's complaint is about our own output.
    if (!/^\[(?:h26\d|hevc|mpeg\d\w*|f32le|null|webm) @/.test(line)) this.firstError ??= error;
  };

  get gaps(): Span[] {
    const { edgesMs } = this;
    return edgesMs
      .flatMap((startMs, index) =>
        index % 2 === 0 && index + 1 < edgesMs.length ? { startMs, endMs: edgesMs[index + 1] } : [],
      )
      .filter((gap) => this.firstError !== undefined || lengthMs(gap) >= SHORTEST_SILENT_GAP_MS);
  }

  /** The file stops before its stated end. ffmpeg takes a cut WAV's length from its size, and sees a broken packet. */
  endsEarly({ format, statedMs, isStatedLoosely }: Probe, durationMs: number): boolean {
    if (isStatedLoosely) return format === 'wav' && this.hasBrokenPacket && !this.isOpenEnded;
    return statedMs - durationMs > HARMLESS_SHORTFALL_MS + CLOCK_DRIFT * statedMs;
  }
}

/** The places to show, where an early end is its last second. */
export function damagedSpans(gaps: readonly Span[], endsEarly: boolean, durationMs: number): Span[] {
  const end = endsEarly ? [{ startMs: durationMs - ONE_FAULT_MS, endMs: durationMs }] : [];
  return crop(union([...gaps, ...end], ONE_FAULT_MS), { startMs: 0, endMs: durationMs });
}
