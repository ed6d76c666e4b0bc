CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE inputs (path TEXT PRIMARY KEY, subject TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE runs (id INTEGER PRIMARY KEY, summary BLOB NOT NULL);

-- Files that have been read in full. While its stamp holds, a file is not opened again.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

-- The capture of each page that is in force, and what it claims. Blobs are compressed MessagePack.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,   -- the file on disk that it came from
    capture BLOB NOT NULL,
    digest TEXT NOT NULL,
    version TEXT NOT NULL,  -- of the code, KB, corpus model and corrections behind its claims
    tables BLOB NOT NULL,
    article BLOB NOT NULL,
    claims BLOB NOT NULL
);
CREATE INDEX pages_by_digest ON pages (digest);

-- Captures that a run has parsed and not yet put in force.
CREATE TABLE staged (key TEXT PRIMARY KEY, capture BLOB NOT NULL, digest TEXT NOT NULL, article BLOB NOT NULL);
CREATE INDEX staged_by_digest ON staged (digest);

-- A topic is a subject with a property and its synonyms. Facts are fused a topic at a time.
CREATE TABLE topics (topic INTEGER, page INTEGER, PRIMARY KEY (topic, page)) WITHOUT ROWID;
CREATE TABLE dirty (page INTEGER, topic INTEGER UNIQUE, PRIMARY KEY (page, topic)) WITHOUT ROWID;

CREATE TABLE facts (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    topic INTEGER NOT NULL,
    status TEXT NOT NULL,
    confidence REAL NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX facts_by_topic ON facts (topic);
CREATE INDEX facts_by_status ON facts (status, confidence);

-- Each time that a fact entered or left the graph.
CREATE TABLE changes (run INTEGER, fact INTEGER, added INTEGER NOT NULL, PRIMARY KEY (run, fact)) WITHOUT ROWID;

-- What an undone run did to a fact. It is kept out, or kept in until one of its pages changes again.
CREATE TABLE undone (fact TEXT PRIMARY KEY, kept INTEGER NOT NULL, run INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE redirects (old TEXT PRIMARY KEY, new TEXT NOT NULL) WITHOUT ROWID;

-- How many accepted facts need each shared group of triples, such as an entity's label, in the snapshot.
CREATE TABLE shared (key INTEGER PRIMARY KEY, count INTEGER NOT NULL);
