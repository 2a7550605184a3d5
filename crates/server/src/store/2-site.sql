-- A person is an id on the roster and a round its name, both in lower case. Neither need still be in the workspace.
CREATE TABLE accounts (
    person TEXT PRIMARY KEY,
    -- Its hash, as a PHC string.
    password TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    -- The hash of the cookie.
    key TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE INDEX sessions_by_person ON sessions (person);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round TEXT NOT NULL,
    problem TEXT NOT NULL,
    person TEXT NOT NULL,
    -- None where the names of its files say.
    language TEXT,
    received_at INTEGER NOT NULL
) STRICT;

CREATE INDEX submissions_by_round ON submissions (round);

CREATE TABLE submission_files (
    submission INTEGER NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    contents BLOB NOT NULL,
    PRIMARY KEY (submission, name)
) STRICT;

-- Until it is applied or discarded.
CREATE TABLE rejudgings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL
) STRICT;

CREATE TABLE results (
    submission INTEGER NOT NULL REFERENCES submissions,
    -- 0 for the result that stands.
    rejudging INTEGER NOT NULL,
    -- Both are JSON, the first a summary of the second. A rejudging's have neither until they are judged.
    outcome TEXT,
    result BLOB,
    PRIMARY KEY (submission, rejudging)
) STRICT;

CREATE INDEX results_by_rejudging ON results (rejudging);

CREATE TABLE adjustments (
    round TEXT NOT NULL,
    person TEXT NOT NULL,
    -- Empty for an extension, which is for the whole round.
    problem TEXT NOT NULL,
    score REAL,
    due INTEGER,
    reason TEXT NOT NULL,
    PRIMARY KEY (round, person, problem)
) STRICT;

CREATE TABLE freezes (
    round TEXT PRIMARY KEY,
    frozen_at INTEGER,
    thawed_at INTEGER
) STRICT;

-- An announcement is an answer for all, to no question.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round TEXT NOT NULL,
    problem TEXT,
    person TEXT,
    question TEXT,
    answer TEXT,
    is_for_all INTEGER NOT NULL,
    -- Of the answer, once there is one.
    written_at INTEGER NOT NULL
) STRICT;

-- What staff have done.
CREATE TABLE acts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    done_at INTEGER NOT NULL,
    -- None for a command on the server's own machine.
    person TEXT,
    round TEXT,
    what TEXT NOT NULL
) STRICT;
