-- Caches, keyed by content and by the version of the code that read it.
CREATE TABLE documents (digest TEXT NOT NULL, version TEXT NOT NULL, header TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (digest, version));
CREATE TABLE cache (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, stored REAL NOT NULL, PRIMARY KEY (kind, key));
-- What users keep.
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, command TEXT NOT NULL, started TEXT NOT NULL, about TEXT NOT NULL, result TEXT NOT NULL);
CREATE TABLE records (
    run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    identity TEXT NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT,
    label TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (run, position)
);
CREATE INDEX records_by_key ON records (key);
CREATE TABLE trials (id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, trial TEXT NOT NULL);
CREATE INDEX trials_by_fingerprint ON trials (fingerprint);
