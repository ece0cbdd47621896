-- A project, at schema version 1. Projects must open in every later release, so nothing here may
-- change: a new version adds a migration. Times are UTC, in ISO 8601.

PRAGMA application_id = 0x6A756661;  -- "jufa"
PRAGMA user_version = 1;
PRAGMA journal_mode = WAL;

-- Values are JSON. 'scheme' is a built-in scheme's name, or a whole scheme; see stored.py.
CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE imports (
    id     INTEGER PRIMARY KEY,
    file   TEXT NOT NULL,
    author TEXT NOT NULL,
    time   TEXT NOT NULL,
    ranked INTEGER NOT NULL        -- 1 if queued by usefulness, 0 if in the file's order
);

-- Where each sentence stands. The queue runs in order of rank, and the text in order of position.
-- An imported sentence's position is its id * 2^32. The second part of a split one adds the
-- characters before it, other than white space.
CREATE TABLE sentences (
    id          INTEGER PRIMARY KEY,
    import      INTEGER NOT NULL REFERENCES imports,
    text        TEXT NOT NULL,
    rank        INTEGER NOT NULL,
    stage       TEXT NOT NULL,     -- first, returned, second, done, aside or replaced
    revision    INTEGER NOT NULL,  -- the latest
    draft       INTEGER NOT NULL,  -- the revision that the first pass began from
    first_pass  INTEGER,           -- the revision that first ended the first pass
    first_by    TEXT COLLATE NOCASE,
    second_pass INTEGER,
    second_by   TEXT COLLATE NOCASE,
    position    INTEGER NOT NULL
);
CREATE INDEX text_order ON sentences (position, stage) WHERE stage != 'replaced';
CREATE INDEX queue ON sentences (stage, rank, id, first_by);
CREATE INDEX first_passes ON sentences (first_pass) WHERE first_pass IS NOT NULL;
CREATE INDEX second_passes ON sentences (second_pass) WHERE second_pass IS NOT NULL;
CREATE INDEX authors ON sentences (first_by, second_by) WHERE first_by IS NOT NULL;

-- The sentences that a split or a join made of others, unless it was undone.
CREATE TABLE replacements (
    old INTEGER NOT NULL REFERENCES sentences,
    new INTEGER NOT NULL REFERENCES sentences,
    PRIMARY KEY (old, new)
) WITHOUT ROWID;
CREATE INDEX replacing ON replacements (new);

-- The lines of a sentence that came from CoNLL, which hold the columns that nobody edits here.
CREATE TABLE originals (
    sentence INTEGER PRIMARY KEY REFERENCES sentences,
    comments TEXT NOT NULL,
    rows     TEXT NOT NULL
);

-- Only ever added to. Each row holds the whole analysis, so none depends on another.
CREATE TABLE revisions (
    id       INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL REFERENCES sentences,
    author   TEXT COLLATE NOCASE,  -- NULL is the model
    time     TEXT NOT NULL,
    action   TEXT NOT NULL,
    note     TEXT NOT NULL DEFAULT '',
    stage    TEXT NOT NULL,        -- the sentence's, after this
    undo     INTEGER,              -- the revisions that undo and redo go to from here
    redo     INTEGER,
    analysis TEXT NOT NULL         -- JSON; see stored.py
);
CREATE INDEX history ON revisions (sentence);

-- Who has which sentence open, so that the queue gives it to nobody else.
CREATE TABLE holds (
    person   TEXT PRIMARY KEY COLLATE NOCASE,
    sentence INTEGER NOT NULL REFERENCES sentences,
    time     TEXT NOT NULL
);

CREATE TABLE trainings (
    id        INTEGER PRIMARY KEY,
    author    TEXT NOT NULL,
    time      TEXT NOT NULL,
    sentences INTEGER NOT NULL,
    held_out  INTEGER NOT NULL,
    curve     TEXT NOT NULL,       -- JSON: a list of {"sentences", "words", "tags", "uas", "las"}
    adopted   INTEGER NOT NULL
);

-- Model files: the latest adopted one and, as training 0, a starting model other than the default.
CREATE TABLE models (
    training INTEGER PRIMARY KEY,
    content  BLOB NOT NULL
);
