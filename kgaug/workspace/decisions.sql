-- A log that only grows. It is a database of its own, so that it can be written while a run holds the ledger.
CREATE TABLE decisions (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
