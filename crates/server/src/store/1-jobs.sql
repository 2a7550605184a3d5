-- Times are milliseconds since 1970.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    api TEXT NOT NULL,
    client INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    finished_at INTEGER,
    -- A URL that is yet to be told of the result.
    callback TEXT,
    -- JSON, as the API wrote it. A job that was cancelled has none.
    result BLOB
) STRICT;

CREATE INDEX jobs_by_end ON jobs (finished_at);
CREATE INDEX jobs_to_call_back ON jobs (finished_at) WHERE callback IS NOT NULL;

-- Apart, so that a large one is not written again with its job's result.
CREATE TABLE requests (
    job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    body BLOB NOT NULL
) STRICT;
