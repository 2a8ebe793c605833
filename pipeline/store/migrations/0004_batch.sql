-- What each watch knew when its changes were last reported.
CREATE TABLE watches (watchlist TEXT NOT NULL, name TEXT NOT NULL, baseline TEXT NOT NULL, PRIMARY KEY (watchlist, name));
-- The text of recommended skills' files, for the diff when they change.
CREATE TABLE watched_texts (watchlist TEXT NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (watchlist, digest));
-- A run that is not yet reported belongs to a batch that is under way, or was cut short.
CREATE TABLE watch_runs (
    run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    watchlist TEXT NOT NULL,
    name TEXT NOT NULL,
    reported INTEGER NOT NULL DEFAULT 0
);
