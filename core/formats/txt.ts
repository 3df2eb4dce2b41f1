import { speakerName, type Transcript } from '../transcript.ts';
import { clockTime } from './clock.ts';

export function writeTxt(transcript: Transcript): string {
  const paragraphs = transcript.paragraphs.map(({ speakerId, text, words }) => {
    const name = speakerName(transcript, speakerId);
    return `[${clockTime(words[0].startMs)}] ${name === undefined ? '' : `${name}: `}${text}\n`;
  });
  return paragraphs.join('\n');
}
