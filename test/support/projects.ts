import { draftOf } from '../../core/editing/draft.ts';
import { assembleTranscript } from '../../core/assembly.ts';
import { splitWords } from '../../core/text/words.ts';
import { extent } from '../../core/spans.ts';

let sources = 0;

/** Puts a transcript into a project, as a job would have. Without a file, the recording's own is missing. */
export function storeTranscript(project, name, transcript, recordingId = undefined) {
  const source = {
    path: `/gone/${++sources}.wav`,
    relativePath: `../gone/${sources}.wav`,
    bytes: sources,
    modifiedMs: 0,
    sha256: null,
  };
  recordingId ??= project.recordings.add(name, source);
  project.recordings.update(recordingId, {
    name,
    language: transcript.language,
    ...(project.recordings.get(recordingId).durationMs === 0 && { durationMs: transcript.durationMs }),
  });
  project.drafts.append(recordingId, () => draftOf(transcript));
  project.findings(recordingId).set('transcript', transcript);
  return recordingId;
}

/** Two speakers who take turns in any language, at 400 ms a word. */
export function spokenIn(language, ...lines) {
  let startMs = 500;
  const said = lines.map((line) => {
    const words = splitWords(line).map(({ to }, index, all) => ({
      text: index === 0 ? ` ${line.slice(0, to)}` : line.slice(all[index - 1].to, to),
      startMs: startMs + 400 * index,
      endMs: startMs + 400 * (index + 1),
      probability: 0.9,
      language,
    }));
    startMs = words.at(-1).endMs + 600;
    return words;
  });
  const turns = said.map((words, index) => ({ ...extent(words), speakerId: 1 + (index % 2) }));
  return assembleTranscript(startMs, { words: said.flat(), doubts: [] }, turns);
}
