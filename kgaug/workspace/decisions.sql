-- A log that only grows. It is a database of its own, so that it can be written while a run holds the ledger.
CREATE TABLE decisions (id INTEGER PRIMARY KEY, page TEXT NOT NULL, undoes INTEGER, record BLOB NOT NULL);
CREATE INDEX decisions_by_page ON decisions (page);
CREATE INDEX decisions_by_undoing ON decisions (undoes);
