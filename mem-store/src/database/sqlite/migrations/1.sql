-- The source of truth. You may edit, add and delete rows; mem notices and updates its indexes.
CREATE TABLE memories (
  id         TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(6))))
             CHECK (id <> '' AND id NOT GLOB '*[^0-9A-Za-z_-]*'),
  kind       TEXT NOT NULL DEFAULT 'fact' CHECK (kind IN ('preference', 'fact', 'decision', 'summary')),
  scope      TEXT NOT NULL DEFAULT 'global',
  project    TEXT,
  text       TEXT NOT NULL CHECK (length(trim(text)) BETWEEN 1 AND 8000),
  reason     TEXT CHECK (length(reason) <= 8000),
  topics     TEXT NOT NULL DEFAULT '[]' CHECK (json_type(topics) = 'array'),
  files      TEXT NOT NULL DEFAULT '[]' CHECK (json_type(files) = 'array'),
  rejects    TEXT NOT NULL DEFAULT '[]' CHECK (json_type(rejects) = 'array'),
  origin     TEXT NOT NULL DEFAULT 'direct' CHECK (origin IN ('direct', 'auto', 'agent', 'import', 'file')),
  status     TEXT NOT NULL DEFAULT 'active' CHECK (status IN ('active', 'superseded', 'archived')),
  pinned     INTEGER NOT NULL DEFAULT 0 CHECK (pinned IN (0, 1)),
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')) CHECK (julianday(created_at) NOT NULL),
  updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')) CHECK (julianday(updated_at) NOT NULL),
  trust      TEXT NOT NULL DEFAULT 'confirmed' CHECK (trust IN ('confirmed', 'likely', 'doubtful')),
  confidence REAL NOT NULL DEFAULT 1 CHECK (confidence BETWEEN 0 AND 1),
  repeats    INTEGER NOT NULL DEFAULT 0 CHECK (repeats BETWEEN 0 AND 4294967295),
  replaces   TEXT NOT NULL DEFAULT '[]' CHECK (json_type(replaces) = 'array'),
  overrides  TEXT NOT NULL DEFAULT '[]' CHECK (json_type(overrides) = 'array'),
  author     TEXT,
  session_id TEXT,
  branch     TEXT,
  project_id TEXT,
  revision   TEXT NOT NULL DEFAULT '',
  parents    TEXT NOT NULL DEFAULT '[]' CHECK (json_type(parents) = 'array'),
  tokens     INTEGER NOT NULL DEFAULT 0 CHECK (tokens BETWEEN 0 AND 4294967295),
  CONSTRAINT "scope is 'global' with no project_id, or 'project' with one"
    CHECK (scope = iif(project_id IS NULL, 'global', 'project') AND project_id IS NOT '')
) STRICT;
CREATE INDEX memories_by_project ON memories (project_id, created_at);

-- Earlier versions of memories, each a JSON object.
CREATE TABLE history (id INTEGER PRIMARY KEY, memory_id TEXT NOT NULL, past TEXT NOT NULL);
CREATE INDEX history_by_memory ON history (memory_id);

-- In these tables an empty project_id is the global scope.
CREATE TABLE tombstones (
  mark TEXT, project_id TEXT, erased_at TEXT NOT NULL, PRIMARY KEY (mark, project_id)
) WITHOUT ROWID;
CREATE TABLE flags (problem TEXT, ids TEXT, verdict TEXT, PRIMARY KEY (problem, ids)) WITHOUT ROWID;
CREATE TABLE project_aliases (
  project_id TEXT, alias TEXT, name TEXT NOT NULL, PRIMARY KEY (project_id, alias)
) WITHOUT ROWID;
CREATE INDEX project_aliases_by_alias ON project_aliases (alias);

-- Rows that were changed by hand, and what they were before. mem's own connections run no triggers.
CREATE TABLE unindexed (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE before_edit AS SELECT * FROM memories WHERE 0;
CREATE UNIQUE INDEX before_edit_by_id ON before_edit (id);
CREATE TRIGGER hand_insert AFTER INSERT ON memories BEGIN
  INSERT OR IGNORE INTO unindexed VALUES (new.id);
END;
CREATE TRIGGER hand_update BEFORE UPDATE ON memories BEGIN
  INSERT OR IGNORE INTO before_edit SELECT * FROM memories WHERE id = old.id AND id = new.id;
  INSERT OR IGNORE INTO unindexed VALUES (old.id), (new.id);
END;
CREATE TRIGGER hand_delete BEFORE DELETE ON memories BEGIN
  INSERT OR IGNORE INTO before_edit SELECT * FROM memories WHERE id = old.id;
  INSERT OR IGNORE INTO unindexed VALUES (old.id);
END;

-- The index. All of it is derived from memories, and mem can rebuild it.
CREATE TABLE index_meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
CREATE TABLE index_shelves (
  shelf INTEGER PRIMARY KEY, project_id TEXT NOT NULL, memories INTEGER NOT NULL, length INTEGER NOT NULL
);
CREATE INDEX index_shelves_by_project ON index_shelves (project_id);
CREATE TABLE index_entries (
  slot INTEGER PRIMARY KEY, memory_id TEXT NOT NULL UNIQUE, vectors BLOB,
  rank INTEGER NOT NULL, digest TEXT NOT NULL, keys TEXT NOT NULL, terms BLOB NOT NULL
);
CREATE INDEX index_entries_unembedded ON index_entries (slot) WHERE vectors IS NULL;
CREATE TABLE index_keys (
  scope INTEGER, key TEXT, rank INTEGER, slot INTEGER, PRIMARY KEY (scope, key, rank, slot)
) WITHOUT ROWID;
CREATE TABLE index_postings (list INTEGER PRIMARY KEY, postings BLOB NOT NULL);
CREATE TABLE index_sketches (block INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
