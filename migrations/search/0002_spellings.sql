-- A document's own spelling, where the index holds another: without vowel marks, or in another width. Null where it is the same.
-- It is a table of its own because one row could not hold a long page twice.
CREATE TABLE spellings (
  id INTEGER PRIMARY KEY,
  title TEXT,
  body TEXT
);

CREATE TRIGGER spelling_removed AFTER DELETE ON documents BEGIN DELETE FROM spellings WHERE id = old.id; END;
CREATE TRIGGER spelling_outdated AFTER UPDATE ON documents BEGIN DELETE FROM spellings WHERE id = old.id; END;
