-- Used only in DB. A token is kept as its SHA-256, and `crawls` is a JSON list, or null for all.
CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  access TEXT NOT NULL,
  crawls TEXT,
  created_at INTEGER NOT NULL
) WITHOUT ROWID;

ALTER TABLE crawls ADD COLUMN name TEXT;
CREATE UNIQUE INDEX crawls_by_name ON crawls (name) WHERE name IS NOT NULL;
