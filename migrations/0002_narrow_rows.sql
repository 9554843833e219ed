-- No statement here reads or writes the rows of a table that grows, so it takes no longer on a full database.

-- Takes over from `version`, which a commit now sets to -1: code from before this file, still running during a deploy, then cannot commit.
ALTER TABLE crawls ADD COLUMN revision INTEGER;
-- Prompts that the cron has sent and that have not been answered.
ALTER TABLE crawls ADD COLUMN wakes INTEGER NOT NULL DEFAULT 0;

-- The last round that requested or refused the URL.
ALTER TABLE urls ADD COLUMN round INTEGER;
-- A row gains these when it is next written. `details` holds most of what `page` did, deflated with that dictionary.
ALTER TABLE urls ADD COLUMN status INTEGER;
ALTER TABLE urls ADD COLUMN bytes INTEGER;
ALTER TABLE urls ADD COLUMN dictionary INTEGER;
ALTER TABLE urls ADD COLUMN details BLOB;

CREATE TABLE dictionaries (
  crawl TEXT NOT NULL,
  id INTEGER NOT NULL,
  sample TEXT NOT NULL,
  UNIQUE (crawl, id)
);

-- Pages that the search index has yet to look at, numbered up to `last`.
CREATE TABLE index_tasks (
  crawl TEXT NOT NULL,
  last INTEGER NOT NULL,
  pages TEXT NOT NULL,
  PRIMARY KEY (crawl, last)
) WITHOUT ROWID;

-- How far a crawl's webhook has got. `wake_at` is set while it has something to send.
CREATE TABLE webhooks (
  crawl TEXT NOT NULL PRIMARY KEY,
  revision INTEGER NOT NULL,
  wake_at INTEGER,
  wakes INTEGER NOT NULL,
  state TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX webhooks_to_wake ON webhooks (wake_at) WHERE wake_at IS NOT NULL;

-- Ends of rounds that the webhook has yet to be told of.
CREATE TABLE completions (
  crawl TEXT NOT NULL,
  number INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (crawl, number)
) WITHOUT ROWID;

-- URLs that wait for the end of their round to be judged.
CREATE TABLE reviews (
  crawl TEXT NOT NULL,
  site TEXT NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (crawl, site, key)
) WITHOUT ROWID;

-- Pages that were read in full because they looked like copies. Those with one `print` are.
CREATE TABLE copies (
  crawl TEXT NOT NULL,
  print TEXT NOT NULL,
  seq INTEGER NOT NULL,
  site TEXT NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (crawl, print, seq)
) WITHOUT ROWID;

-- Three bytes of hash for each URL that the pack's pages link to. With none, it may link anywhere.
ALTER TABLE packs ADD COLUMN links BLOB;

ALTER TABLE changes ADD COLUMN round INTEGER;

-- What a page said before its present content, or before it was removed. Their bytes count as live in their packs.
CREATE TABLE versions (
  crawl TEXT NOT NULL,
  key TEXT NOT NULL,
  version INTEGER NOT NULL,
  pack TEXT,
  start INTEGER,
  length INTEGER,
  record TEXT NOT NULL,
  PRIMARY KEY (crawl, key, version)
) WITHOUT ROWID;
