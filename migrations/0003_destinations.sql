-- How far a crawl's destination has got. While `is_idle`, no prompt is on its way, and a commit has to send one.
CREATE TABLE destinations (
  crawl TEXT NOT NULL PRIMARY KEY,
  revision INTEGER NOT NULL,
  wake_at INTEGER,
  wakes INTEGER NOT NULL,
  is_idle INTEGER NOT NULL,
  state TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX destinations_to_wake ON destinations (wake_at) WHERE wake_at IS NOT NULL;

-- The ledger: which documents of each page an engine may hold. At `due_at` the page is sent again, changed or not.
CREATE TABLE destination_pages (
  crawl TEXT NOT NULL,
  site TEXT NOT NULL,
  key TEXT NOT NULL,
  due_at INTEGER,
  problem TEXT,
  entry TEXT NOT NULL,
  PRIMARY KEY (crawl, site, key)
) WITHOUT ROWID;
CREATE INDEX destination_pages_due ON destination_pages (crawl, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX destination_pages_with_problems ON destination_pages (crawl, problem) WHERE problem IS NOT NULL;
