const refuseUpdates = (table: string, columns = ''): string => `
  CREATE TRIGGER ${table}_are_immutable BEFORE UPDATE ${columns && `OF ${columns}`} ON ${table}
  BEGIN SELECT RAISE(ABORT, 'a saved run cannot be changed'); END;`;

/** Labels, hashes, stored maps and the bin. The bulky columns move out, so that a search reads few pages. */
export const addHistory = `
  ALTER TABLE runs ADD COLUMN serial_number TEXT;
  ALTER TABLE runs ADD COLUMN operator TEXT NOT NULL DEFAULT '';
  ALTER TABLE runs ADD COLUMN notes TEXT NOT NULL DEFAULT '';
  ALTER TABLE runs ADD COLUMN tags TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE runs ADD COLUMN job TEXT;
  ALTER TABLE runs ADD COLUMN parent TEXT;
  ALTER TABLE runs ADD COLUMN relation TEXT;
  ALTER TABLE runs ADD COLUMN figures TEXT NOT NULL DEFAULT '{}';

  UPDATE runs SET figures = (
    SELECT json_group_object(key, json_object('value', runs.recipe -> fullkey))
    FROM json_each(runs.recipe, '$.geometry')
    WHERE key IN ('distance', 'poni1', 'poni2', 'rot1', 'rot2', 'rot3', 'wavelength') AND type IN ('real', 'integer')
  ) WHERE json_valid(recipe);

  CREATE TABLE run_contents (
    run_id INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    seal TEXT,
    unmasked_errors INTEGER NOT NULL,
    details TEXT,
    recipe TEXT NOT NULL,
    packed_mask BLOB NOT NULL
  ) STRICT;
  INSERT INTO run_contents SELECT id, NULL, unmasked_errors, NULL, recipe, packed_mask FROM runs;
  ALTER TABLE runs DROP COLUMN unmasked_errors;
  ALTER TABLE runs DROP COLUMN recipe;
  ALTER TABLE runs DROP COLUMN packed_mask;
  CREATE INDEX runs_by_time ON runs (created_at, id);

  ALTER TABLE run_inputs ADD COLUMN roles TEXT NOT NULL DEFAULT '';
  ALTER TABLE run_inputs ADD COLUMN sha256 TEXT;
  ALTER TABLE run_inputs ADD COLUMN moved_to TEXT;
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
