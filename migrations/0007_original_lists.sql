-- Takes over from `originals`, whose rows are still read. A row lists fingerprints that start with `prefix`, newest first.
-- Once `is_split`, older ones are in the rows whose prefix is a digit longer.
CREATE TABLE original_lists (
  crawl TEXT NOT NULL,
  prefix TEXT NOT NULL,
  is_split INTEGER NOT NULL,
  fingerprints TEXT NOT NULL,
  urls TEXT NOT NULL,
  UNIQUE (crawl, prefix)
);
