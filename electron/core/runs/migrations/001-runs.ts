export const createRuns = `
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    app_version TEXT NOT NULL,
    device TEXT NOT NULL,
    series TEXT NOT NULL,
    detector TEXT,
    simulated INTEGER NOT NULL,
    frame_rows INTEGER NOT NULL,
    frame_columns INTEGER NOT NULL,
    unmasked_errors INTEGER NOT NULL,
    recipe TEXT NOT NULL,
    packed_mask BLOB NOT NULL
  ) STRICT;

  CREATE TABLE run_inputs (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified_ms REAL NOT NULL,
    PRIMARY KEY (run_id, path)
  ) STRICT;
`;
