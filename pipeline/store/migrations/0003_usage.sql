-- How each run of a skill went. `key` is null when the name was not that of a known skill.
-- `semantic` and `context` are the factors that `rank` gave it for that run, if known.
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    skill TEXT NOT NULL,
    key TEXT,
    success INTEGER NOT NULL,
    tokens REAL,
    duration_ms REAL,
    domain TEXT,
    semantic REAL,
    context REAL,
    recorded TEXT NOT NULL
);
-- Weights that a refit has shown to beat the default ones.
CREATE TABLE fitted_weights (factor TEXT PRIMARY KEY, weight REAL NOT NULL);
CREATE TABLE pins (name TEXT PRIMARY KEY);
