-- URLs whose answer waits for the end of their round, in case it is a wall's.
CREATE TABLE held (
  crawl TEXT NOT NULL,
  site TEXT NOT NULL,
  key TEXT NOT NULL,
  PRIMARY KEY (crawl, site, key)
) WITHOUT ROWID;
