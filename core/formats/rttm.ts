import { lengthMs } from '../spans.ts';
import { speakerName, type Transcript } from '../transcript.ts';

/** Spaces part RTTM's fields, so no field may hold one. */
const field = (text: string): string => text.replace(/\s+/g, '_');
const seconds = (timeMs: number): string => (timeMs / 1000).toFixed(3);

export function writeRttm(transcript: Transcript, recordingName: string): string {
  const rows = transcript.turns.map((turn) => {
    const speaker = field(speakerName(transcript, turn.speakerId) ?? '<NA>');
    const times = `${seconds(turn.startMs)} ${seconds(lengthMs(turn))}`;
    return `SPEAKER ${field(recordingName)} 1 ${times} <NA> <NA> ${speaker} <NA> <NA>\n`;
  });
  return rows.join('');
}
