-- Used only in DB: what pages said when they were scraped with change tracking. `key` is a hash of the URL, the tag and the login.
-- `place` counts the bytes written up to this row's end, so the oldest can be dropped by size.
CREATE TABLE sightings (
  place INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  at INTEGER NOT NULL,
  record TEXT NOT NULL,
  UNIQUE (key, at)
);
