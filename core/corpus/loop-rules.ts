import { clockTime } from '../formats/clock.ts';
import { readTable } from '../readers/table.ts';

/** Where an annotator's file of turns breaks Bengali-Loop's rules, by line. */
export function checkTurnFile(text: string): string[] {
  const faults: [line: number, fault: string][] = [];
  const { passages } = readTable(text, (line, fault) =>
    faults.push([line ?? 1, fault.replace(/, so .*/, '')]),
  );
  const lines = text.split(/\r\n?|\n/);
  if (lines[0].replaceAll('"', '').trim() !== 'start_time,end_time,speaker_id')
    faults.push([1, 'the first line should be start_time,end_time,speaker_id']);
  const known = new Set<string>();
  let latest: (typeof passages)[number] | undefined;
  for (const passage of passages) {
    const { line = 0, speaker = '', startMs, endMs } = passage;
    const fault = (words: string): void => void faults.push([line, words]);
    if ((lines[line - 1].match(/(?<![\d:])\d\d:\d\d:\d\d(?![\d.:])/g)?.length ?? 0) < 2)
      fault('its times should be HH:MM:SS');
    if (!/^[1-9]\d*$/.test(speaker)) fault(`the speaker ${speaker} should be a whole number from 1`);
    else if (!known.has(speaker) && Number(speaker) !== known.size + 1)
      fault(`speaker ${speaker} is new here, and should be number ${known.size + 1}`);
    known.add(speaker);
    if (latest && startMs < latest.startMs) fault(`it starts before line ${latest.line ?? 0}`);
    else if (latest && startMs < latest.endMs)
      fault(
        `it overlaps line ${latest.line ?? 0}, whose speaker began first and keeps all until ${clockTime(latest.endMs)}`,
      );
    if (endMs > (latest?.endMs ?? 0)) latest = passage;
  }
  return faults.sort(([a], [b]) => a - b).map(([line, fault]) => `line ${line}: ${fault}`);
}
