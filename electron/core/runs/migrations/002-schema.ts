const refuseUpdates = (table: string, columns = ''): string => `
  CREATE TRIGGER ${table}_are_immutable BEFORE UPDATE ${columns && `OF ${columns}`} ON ${table}
  BEGIN SELECT RAISE(ABORT, 'a saved run cannot be changed'); END;`;

/** The bulky columns have a table of their own, so that a search reads few pages. */
export const createTables = `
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
    serial_number TEXT,
    operator TEXT NOT NULL DEFAULT '',
    notes TEXT NOT NULL DEFAULT '',
    tags TEXT NOT NULL DEFAULT '[]',
    job TEXT,
    parent TEXT,
    relation TEXT,
    figures TEXT NOT NULL DEFAULT '{}'
  ) STRICT;
  CREATE INDEX runs_by_time ON runs (created_at, id);

  CREATE TABLE run_contents (
    run_id INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    seal TEXT NOT NULL,
    unmasked_errors INTEGER NOT NULL,
    details TEXT NOT NULL,
    recipe TEXT NOT NULL,
    packed_mask BLOB NOT NULL
  ) STRICT;

  CREATE TABLE run_inputs (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified_ms REAL NOT NULL,
    roles TEXT NOT NULL DEFAULT '',
    sha256 TEXT,
    moved_to TEXT,
    PRIMARY KEY (run_id, path)
  ) STRICT;
  CREATE INDEX inputs_by_path ON run_inputs (path);

  CREATE TABLE run_objects (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (run_id, kind, name)
  ) STRICT;

  CREATE TABLE bin (
    run_id INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    deleted_at TEXT NOT NULL
  ) STRICT;

  ${['runs', 'run_contents', 'run_objects'].map((table) => refuseUpdates(table)).join('')}
  ${refuseUpdates('run_inputs', 'run_id, path, size, modified_ms, roles')}
  CREATE TRIGGER hashes_are_set_once BEFORE UPDATE OF sha256 ON run_inputs WHEN OLD.sha256 IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'a saved run cannot be changed'); END;
`;
