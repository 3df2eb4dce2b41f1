import type { Hit } from '../../core/api/views.ts';
import { firstWhere } from '../../core/numbers.ts';
import { findPhrase, isPrefix, searchTerms } from '../../core/text/search.ts';
import { isUnspaced, type TextRange } from '../../core/text/words.ts';
import type { Word } from '../../core/transcript.ts';
import type { Database } from './database.ts';
import { unpackWords } from './draft-rows.ts';

type Row = Pick<Hit, 'recordingId' | 'recordingName' | 'speakerId' | 'speakerName' | 'language' | 'text'> & {
  words: string;
};

/** Characters on each side of a hit, where words are spaced. Other scripts say as much in half. */
const CONTEXT = 70;

/** Up to `limit` places where the words of `query` are said in a row, by recording and time. */
export function search(database: Database, query: string, limit: number): Hit[] {
  const terms = searchTerms(query);
  const final = terms.at(-1);
  if (final === undefined) return [];
  // Inside quotes, only a quote means anything to FTS5.
  const phrase = `"${terms.join(' ').replaceAll('"', '""')}"${isPrefix(final) ? '*' : ''}`;
  const rows = database.each<Row>(
    `SELECT p.recordingId, r.name AS recordingName, p.speakerId, coalesce(s.name, '') AS speakerName, p.language, p.text, p.words
    FROM search
    CROSS JOIN paragraphs p ON p.searchId = search.rowid
    CROSS JOIN recordings r ON r.id = p.recordingId
    LEFT JOIN speakers s ON s.recordingId = p.recordingId AND s.id = p.speakerId
    WHERE search MATCH ?`,
    phrase,
  );
  const hits: Hit[] = [];
  for (const { words: packed, ...row } of rows) {
    const words = unpackWords(packed);
    hits.push(
      ...findPhrase(row.text, terms).map((range) => ({ ...row, ...inContext(row.text, words, range) })),
    );
    if (hits.length >= limit) break;
  }
  return hits.slice(0, limit).sort((a, b) => a.recordingId - b.recordingId || a.startMs - b.startMs);
}

function inContext(
  text: string,
  words: readonly Word[],
  { from, to }: TextRange,
): Pick<Hit, 'text' | 'from' | 'to' | 'startMs'> {
  const wordAt = (offset: number): Word =>
    words[
      Math.min(
        firstWhere(words.length, (index) => words[index].to > offset),
        words.length - 1,
      )
    ];
  const reach = isUnspaced(text) ? CONTEXT / 2 : CONTEXT;
  const [start, end] = [wordAt(from - reach).from, wordAt(to + reach).to];
  const lead = start > words[0].from ? '…' : '';
  return {
    text: lead + text.slice(start, end) + (end < text.trimEnd().length ? '…' : ''),
    from: from - start + lead.length,
    to: to - start + lead.length,
    startMs: wordAt(from).startMs,
  };
}
