CREATE TABLE state (record BLOB NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, summary BLOB NOT NULL);

-- Sources. A path only says where to look: it changes when its file is moved.

CREATE TABLE inputs (path TEXT PRIMARY KEY, subject TEXT NOT NULL, paper TEXT NOT NULL, name TEXT NOT NULL) WITHOUT ROWID;

-- Files, folders, addresses and places that are left out, each with the path or URL that the user gave.
CREATE TABLE forgotten (name TEXT PRIMARY KEY, given TEXT NOT NULL) WITHOUT ROWID;

-- Each file ever read. Its row outlasts it, so that its pages are known again if it comes back.
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL DEFAULT '',     -- as the user would write it
    subject TEXT NOT NULL DEFAULT '',
    content TEXT NOT NULL DEFAULT '',  -- a digest of its bytes
    stamp TEXT NOT NULL DEFAULT '',    -- while this holds, it is not opened again
    flaw TEXT NOT NULL DEFAULT '',     -- why a page that it lacks may not really be gone
    missing INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX files_by_name ON files (name);
CREATE INDEX missing_files ON files (content) WHERE missing;

-- Digests of the KB's files.
CREATE TABLE digests (stamp TEXT PRIMARY KEY, content TEXT NOT NULL) WITHOUT ROWID;

-- Captures: what the files hold. Articles, claims and records are MessagePack, compressed with Zstandard.

CREATE TABLE parses (digest TEXT NOT NULL UNIQUE, summary BLOB NOT NULL, article BLOB NOT NULL);

CREATE TABLE sightings (
    file INTEGER,
    number INTEGER,
    place TEXT NOT NULL,
    url TEXT NOT NULL,
    time REAL NOT NULL,
    digest TEXT NOT NULL,  -- of its parse; empty for a visit that brought no page
    gone INTEGER NOT NULL,
    payload TEXT NOT NULL,
    details BLOB NOT NULL,
    PRIMARY KEY (file, number)
) WITHOUT ROWID;
CREATE INDEX sightings_by_place ON sightings (place);
CREATE INDEX sightings_by_payload ON sightings (payload) WHERE payload != '';
CREATE INDEX absences ON sightings (url) WHERE gone;

-- The latest capture at each place, and the name of the page that it is a copy of.
CREATE TABLE places (
    place TEXT PRIMARY KEY,
    file INTEGER NOT NULL,
    url TEXT NOT NULL,
    address TEXT NOT NULL,
    name TEXT NOT NULL,
    capture BLOB NOT NULL
);
CREATE INDEX places_by_url ON places (url);
CREATE INDEX places_by_address ON places (address);
CREATE INDEX places_by_name ON places (name);

-- Names whose captures have changed, and whose pages have not yet followed.
CREATE TABLE pending (
    name TEXT PRIMARY KEY,
    trouble TEXT NOT NULL DEFAULT '',  -- the guard that holds it back
    reported INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Pages

-- The key of each page that has ever been in force, with the name that it now goes by and where it was last seen.
CREATE TABLE keys (key TEXT PRIMARY KEY, name TEXT UNIQUE, file INTEGER NOT NULL, url TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX keys_by_file ON keys (file);
CREATE INDEX keys_by_url ON keys (url);

-- The capture of each page that is in force, and what became of its tables.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    file INTEGER NOT NULL,
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    nights_gone INTEGER NOT NULL,
    capture BLOB NOT NULL,
    version TEXT NOT NULL DEFAULT '',  -- of the code, KB and corpus model behind its claims; empty after a correction
    tables BLOB NOT NULL DEFAULT x'90'
);
CREATE INDEX pages_by_file ON pages (file);
CREATE INDEX pages_by_digest ON pages (digest);
CREATE INDEX pages_by_title ON pages (title);
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_going ON pages (id) WHERE nights_gone > 0;
CREATE INDEX pages_corrected ON pages (id) WHERE version = '';

-- A page's claims, in bundles. Each goes by the number of its first claim.
CREATE TABLE claims (page INTEGER NOT NULL, first INTEGER NOT NULL, bundle BLOB NOT NULL, UNIQUE (page, first));

-- What a page's claims took from the KB. A page without a row is read again whenever the KB changes.
CREATE TABLE traces (page INTEGER PRIMARY KEY, trace BLOB NOT NULL);

-- Facts

-- A topic is a subject with a property and its synonyms. Facts are fused a topic at a time.
CREATE TABLE topics (topic INTEGER, page INTEGER, first INTEGER, PRIMARY KEY (topic, page, first)) WITHOUT ROWID;
CREATE TABLE dirty (topic INTEGER UNIQUE);  -- those to be fused anew, in this order

CREATE TABLE facts (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    topic INTEGER NOT NULL,
    status TEXT NOT NULL,
    confidence REAL NOT NULL,
    subject INTEGER NOT NULL,  -- these four are hashes to search by
    property INTEGER NOT NULL,
    object INTEGER,
    col INTEGER NOT NULL
);
CREATE INDEX facts_by_topic ON facts (topic);
CREATE INDEX facts_by_status ON facts (status);
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_property ON facts (property);
CREATE INDEX facts_by_object ON facts (object) WHERE object IS NOT NULL;
CREATE INDEX facts_by_column ON facts (col);
CREATE INDEX doubtful ON facts (col, status) WHERE status IN ('held', 'conflict');

-- The facts themselves, in blocks of consecutive numbers.
CREATE TABLE records (block INTEGER PRIMARY KEY, records BLOB NOT NULL);

-- Each time that a fact entered the graph (added is 1), left it (0), or changed its triples in it (null).
CREATE TABLE changes (run INTEGER, fact INTEGER, added INTEGER, before BLOB, PRIMARY KEY (run, fact)) WITHOUT ROWID;

-- What an undone run did to a fact. It is kept out, or kept in until its page changes again.
CREATE TABLE undone (fact TEXT PRIMARY KEY, kept INTEGER NOT NULL, page TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX undone_by_page ON undone (page);

-- The cells behind the facts that are kept out, which a new KB or release may give other ids.
CREATE TABLE undone_cells (page TEXT, cell INTEGER, fact TEXT, PRIMARY KEY (page, cell, fact)) WITHOUT ROWID;
CREATE INDEX undone_cells_by_fact ON undone_cells (fact);

-- The review decisions that have been taken over from their log.
CREATE TABLE decisions (id INTEGER PRIMARY KEY, record BLOB NOT NULL);

CREATE TABLE redirects (old TEXT PRIMARY KEY, new TEXT NOT NULL) WITHOUT ROWID;

-- How many accepted facts need each shared quad, such as an entity's label, in the snapshot.
CREATE TABLE shared (key INTEGER PRIMARY KEY, count INTEGER NOT NULL);
