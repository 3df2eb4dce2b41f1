/** Each entry raises the format version by one. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    relativePath TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    modifiedMs INTEGER NOT NULL,
    sha256 TEXT,
    durationMs INTEGER NOT NULL DEFAULT 0,
    hasPicture INTEGER NOT NULL DEFAULT 0,
    language TEXT,
    damage TEXT,
    audio TEXT NOT NULL,
    reading TEXT NOT NULL DEFAULT 'null',
    timecode TEXT NOT NULL DEFAULT 'null',
    checkedShare REAL NOT NULL DEFAULT 0,
    addedAtMs INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX recordingsBySize ON recordings (bytes);

  CREATE TABLE speakers (
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    pseudonym TEXT NOT NULL,
    colour INTEGER NOT NULL,
    PRIMARY KEY (recordingId, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE paragraphs (
    searchId INTEGER PRIMARY KEY,
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    id INTEGER NOT NULL,
    startMs INTEGER NOT NULL,
    endMs INTEGER NOT NULL CHECK (endMs >= startMs),
    rank INTEGER NOT NULL,
    speakerId INTEGER,
    language TEXT NOT NULL,
    edited INTEGER NOT NULL,
    assigned INTEGER NOT NULL,
    text TEXT NOT NULL,
    words TEXT NOT NULL,
    UNIQUE (recordingId, id)
  ) STRICT;
  CREATE INDEX paragraphsInOrder ON paragraphs (recordingId, startMs, rank, id, endMs);

  CREATE TABLE turns (
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    id INTEGER NOT NULL,
    speakerId INTEGER NOT NULL,
    startMs INTEGER NOT NULL,
    endMs INTEGER NOT NULL CHECK (endMs > startMs),
    assigned INTEGER NOT NULL,
    PRIMARY KEY (recordingId, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE marks (
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    startMs INTEGER NOT NULL,
    endMs INTEGER NOT NULL CHECK (endMs >= startMs),
    note TEXT NOT NULL,
    PRIMARY KEY (recordingId, id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    atMs INTEGER NOT NULL,
    kind TEXT NOT NULL,
    stack TEXT CHECK (stack IN ('undo', 'redo')),
    removed TEXT NOT NULL,
    added TEXT NOT NULL,
    edit TEXT NOT NULL
  ) STRICT;
  CREATE INDEX historyInOrder ON history (recordingId, id);
  CREATE INDEX historyStacks ON history (recordingId, stack, id);

  -- The last edit of each recent window, which may not have heard that it arrived.
  CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    windowId INTEGER NOT NULL UNIQUE,
    editId INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE findings (
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (recordingId, name)
  ) STRICT;

  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recordingId INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    state TEXT NOT NULL,
    startMs INTEGER,
    endMs INTEGER,
    options TEXT NOT NULL,
    reason TEXT
  ) STRICT;

  CREATE TABLE watched (folder TEXT NOT NULL) STRICT;
  -- Digests of the files that the watch has taken in, so that one which is deleted here does not come back.
  CREATE TABLE arrivals (digest TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  -- The default tokenizer would drop Bengali vowel signs. Short prefixes have too many words to merge in time.
  CREATE VIRTUAL TABLE search USING fts5 (
    terms, prefix = '1 2', tokenize = "unicode61 remove_diacritics 0 categories 'L* N* Co M*'"
  );
  CREATE TRIGGER unindex AFTER DELETE ON paragraphs BEGIN
    DELETE FROM search WHERE rowid = old.searchId;
  END;
  `,
];
