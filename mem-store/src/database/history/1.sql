-- What was said and done. It outlives the transcripts, so it cannot be built again.
CREATE TABLE projects (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
CREATE TABLE sessions (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  client TEXT NOT NULL,
  project INTEGER NOT NULL REFERENCES projects,
  branch TEXT,
  folder TEXT NOT NULL
);
-- A run of passages of one turn. A slot is the project's number times 2^24, plus a position.
-- Times are milliseconds since 1970, and `length` is in keywords.
CREATE TABLE segments (
  slot INTEGER PRIMARY KEY,
  count INTEGER NOT NULL,
  session INTEGER NOT NULL REFERENCES sessions,
  turn INTEGER NOT NULL,
  began INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  length INTEGER NOT NULL
);
CREATE INDEX segments_by_turn ON segments (session, turn);
-- The kinds are 0 typed, 1 plan, 2 reply, 3 report, 4 command, 5 error and 6 file.
CREATE TABLE passages (
  slot INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  at INTEGER NOT NULL,
  exit INTEGER,
  text TEXT NOT NULL
);
CREATE INDEX passages_by_file ON passages (text) WHERE kind = 6;
CREATE INDEX passages_by_error ON passages (slot, at, text) WHERE kind = 5;

-- How far each transcript has been read, as JSON that holds none of its text.
CREATE TABLE transcripts (path TEXT PRIMARY KEY, progress TEXT NOT NULL);

-- Derived from the passages. An entry with no vectors waits for them.
CREATE TABLE index_meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
CREATE TABLE index_entries (slot INTEGER PRIMARY KEY, vectors BLOB);
CREATE INDEX index_waiting ON index_entries (slot) WHERE vectors IS NULL;
CREATE TABLE index_postings (list INTEGER PRIMARY KEY, postings BLOB NOT NULL);
CREATE TABLE index_sketches (block INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
