import type { Database } from 'better-sqlite3';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import type { RunInput, RunSummary, Snapshot } from '../../contract/runs.ts';
import { makeDirectory } from '../files/publish.ts';
import { parseRecipe } from '../recipe/recipe-file.ts';
import { appVersion } from '../version.ts';
import { fiducialHome } from './home.ts';
import { migrate } from './migrations/migrate.ts';

const busyTimeoutMs = 20_000;
const summaryColumns =
  'id, name, created_at AS createdAt, series, detector, simulated, device, app_version AS appVersion';

type SummaryRow = Omit<RunSummary, 'simulated'> & { simulated: number };
const summaryOf = (row: SummaryRow): RunSummary => ({ ...row, simulated: row.simulated !== 0 });

export interface Run {
  run: RunSummary;
  snapshot: Snapshot;
}

/** The saved runs. The database is open only during a call, so the window and commands can share it. */
export class RunStore {
  readonly file: string;

  constructor(private readonly home = fiducialHome()) {
    this.file = join(home, 'runs.sqlite');
  }

  /** Fails now if a later save would. */
  async check(): Promise<void> {
    await this.use(() => undefined);
  }

  save(name: string, device: string, snapshot: Snapshot): Promise<RunSummary> {
    return this.use((database) => {
      const insertRun = database.prepare<object, SummaryRow>(
        `INSERT INTO runs (uuid, name, created_at, app_version, device, series, detector, simulated, frame_rows,
                           frame_columns, unmasked_errors, recipe, packed_mask)
         VALUES (@uuid, @name, @createdAt, @appVersion, @device, @series, @detector, @simulated, @rows,
                 @columns, @unmaskedErrors, @recipe, @packedMask)
         RETURNING ${summaryColumns}`,
      );
      const insertInput = database.prepare('INSERT INTO run_inputs VALUES (@id, @path, @size, @modifiedMs)');
      const insert = database.transaction(() => {
        const row = insertRun.get({
          ...snapshot,
          uuid: randomUUID(),
          name,
          createdAt: new Date().toISOString(),
          appVersion,
          device,
          simulated: Number(snapshot.simulated),
          rows: snapshot.shape[0],
          columns: snapshot.shape[1],
          recipe: JSON.stringify(snapshot.recipe),
        });
        if (!row) throw new Error('SQLite returned no row for the new run.');
        for (const input of snapshot.inputs) insertInput.run({ id: row.id, ...input });
        return summaryOf(row);
      });
      return insert.immediate();
    });
  }

  /** Newest first. */
  async list(): Promise<RunSummary[]> {
    if (!existsSync(this.file)) return [];
    const query = `SELECT ${summaryColumns} FROM runs ORDER BY id DESC`;
    return this.use((database) => database.prepare<[], SummaryRow>(query).all().map(summaryOf));
  }

  /** By id or, failing that, by a name that only one run has. */
  async find(idOrName: number | string): Promise<Run> {
    const runs = await this.list();
    const byId = runs.filter(({ id }) => String(id) === String(idOrName));
    const [run, ...others] = byId.length > 0 ? byId : runs.filter(({ name }) => name === idOrName);
    if (!run) throw new FiducialError('no-such-run', `${this.file}: has no run "${idOrName}".`);
    if (others.length > 0) {
      const ids = [run, ...others].map(({ id }) => id).join(', ');
      throw new FiducialError('no-such-run', `${this.file}: several runs are named "${idOrName}". Give an id: ${ids}.`);
    }
    return this.use((database) => ({ run, snapshot: this.snapshotOf(database, run) }));
  }

  private snapshotOf(database: Database, { id, series, detector, simulated }: RunSummary): Snapshot {
    const row = database
      .prepare<[number], { recipe: string; rows: number; columns: number; errors: number; mask: Buffer<ArrayBuffer> }>(
        `SELECT recipe, frame_rows AS rows, frame_columns AS columns, unmasked_errors AS errors, packed_mask AS mask
         FROM runs WHERE id = ?`,
      )
      .get(id);
    if (!row) throw new FiducialError('no-such-run', `${this.file}: has no run ${id}.`);
    const inputs = database
      .prepare<[number], RunInput>(
        'SELECT path, size, modified_ms AS modifiedMs FROM run_inputs WHERE run_id = ? ORDER BY rowid',
      )
      .all(id);
    const recipe = parseRecipe(row.recipe, `${this.file}, run ${id}`);
    const shape: Snapshot['shape'] = [row.rows, row.columns];
    return { recipe, series, detector, simulated, shape, packedMask: row.mask, unmaskedErrors: row.errors, inputs };
  }

  private async use<T>(work: (database: Database) => T): Promise<T> {
    // The library's binary crashes older versions of Node.js, which may still run every other command.
    if (Number(process.versions.napi) < 10) {
      throw new FiducialError('store-unusable', `Saved runs need Node.js 22 or later, and this is ${process.version}.`);
    }
    const { default: Sqlite } = await import('better-sqlite3');
    await makeDirectory(this.home);
    let database: Database | undefined;
    try {
      // The default rollback journal is kept: write-ahead logging is unsafe where home folders are on NFS.
      database = new Sqlite(this.file, { timeout: busyTimeoutMs });
      migrate(database);
      return work(database);
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      throw new FiducialError('store-unusable', `${this.file}: the run database cannot be used (${error.message}).`);
    } finally {
      database?.close();
    }
  }
}
