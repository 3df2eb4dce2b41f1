import { scoreDrafts, type Scored } from '../../core/scoring/said.ts';

// Hours of text take seconds to score, and the window must not wait for that.
addEventListener('message', ({ data }: MessageEvent<[Scored, Scored]>) => postMessage(scoreDrafts(...data)));
