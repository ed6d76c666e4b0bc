CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE inputs (path TEXT PRIMARY KEY, subject TEXT NOT NULL, paper TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE runs (id INTEGER PRIMARY KEY, summary BLOB NOT NULL);

-- Files that have been read in full. While its stamp holds, a file is not opened again.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

-- The capture of each page that is in force, and what it claims. Blobs are compressed MessagePack.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,   -- the file on disk that it came from
    title TEXT NOT NULL DEFAULT '',
    url TEXT NOT NULL DEFAULT '',
    capture BLOB NOT NULL,
    digest TEXT NOT NULL,
    version TEXT NOT NULL,  -- of the code, KB, corpus model and corrections behind its claims
    tables BLOB NOT NULL,
    article BLOB NOT NULL,
    claims BLOB NOT NULL
);
CREATE INDEX pages_by_digest ON pages (digest);
CREATE INDEX pages_by_title ON pages (title);
CREATE INDEX pages_by_url ON pages (url);

-- Captures that a run has parsed and not yet put in force.
CREATE TABLE staged (key TEXT PRIMARY KEY, capture BLOB NOT NULL, article BLOB NOT NULL);

-- A topic is a subject with a property and its synonyms. Facts are fused a topic at a time.
CREATE TABLE topics (topic INTEGER, page INTEGER, PRIMARY KEY (topic, page)) WITHOUT ROWID;
CREATE TABLE dirty (page INTEGER, topic INTEGER UNIQUE, PRIMARY KEY (page, topic)) WITHOUT ROWID;

CREATE TABLE facts (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    topic INTEGER NOT NULL,
    status TEXT NOT NULL,
    confidence REAL NOT NULL,
    subject INTEGER NOT NULL,  -- these four are hashes to search by
    property INTEGER NOT NULL,
    object INTEGER,
    col INTEGER NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX facts_by_topic ON facts (topic);
CREATE INDEX facts_by_status ON facts (status);
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_property ON facts (property);
CREATE INDEX facts_by_object ON facts (object) WHERE object IS NOT NULL;
CREATE INDEX facts_by_column ON facts (col);
CREATE INDEX doubtful ON facts (col, status) WHERE status IN ('held', 'conflict');

-- Each time that a fact entered the graph (added is 1), left it (0), or changed its triples in it (null).
CREATE TABLE changes (run INTEGER, fact INTEGER, added INTEGER, before BLOB, PRIMARY KEY (run, fact)) WITHOUT ROWID;

-- What an undone run did to a fact. It is kept out, or kept in until one of its pages changes again.
CREATE TABLE undone (fact TEXT PRIMARY KEY, kept INTEGER NOT NULL, page TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX undone_by_page ON undone (page);

-- Files, folders and URLs that the user has had forgotten.
CREATE TABLE forgotten (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE redirects (old TEXT PRIMARY KEY, new TEXT NOT NULL) WITHOUT ROWID;

-- How many accepted facts need each shared group of triples, such as an entity's label, in the snapshot.
CREATE TABLE shared (key INTEGER PRIMARY KEY, count INTEGER NOT NULL);
