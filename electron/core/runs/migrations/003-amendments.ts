/** A run stays sealed. What is said of it later is a list that only grows, and `run_labels` is what that list comes to. */
export const addAmendments = `
  CREATE TABLE run_amendments (
    uuid TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    made_at TEXT NOT NULL,
    made_by TEXT NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (run_id, uuid)
  ) STRICT;
  CREATE TRIGGER run_amendments_are_immutable BEFORE UPDATE ON run_amendments
  BEGIN SELECT RAISE(ABORT, 'the record of a run cannot be changed'); END;

  CREATE TABLE run_labels (
    run_id INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    operator TEXT NOT NULL,
    notes TEXT NOT NULL,
    tags TEXT NOT NULL,
    serial_number TEXT,
    withdrawn_at TEXT
  ) STRICT;

  CREATE VIEW labelled_runs AS SELECT
    id, uuid, created_at, app_version, device, series, detector, simulated, frame_rows, frame_columns,
    job, parent, relation, figures, withdrawn_at,
    coalesce(later.name, runs.name) AS name,
    coalesce(later.operator, runs.operator) AS operator,
    coalesce(later.notes, runs.notes) AS notes,
    coalesce(later.tags, runs.tags) AS tags,
    iif(later.run_id IS NULL, runs.serial_number, later.serial_number) AS serial_number
  FROM runs LEFT JOIN run_labels AS later ON later.run_id = id;
`;
