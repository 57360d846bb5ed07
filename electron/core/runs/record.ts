// A run as it lies in the database and in a bundle. Its JSON stays text here, so that the seal covers every byte.
import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { longestNotes, relationSchema, sha256Schema, storedInputSchema } from '../../model/runs.ts';
import { hashBytes } from '../base/files/hashing.ts';

export const planeTypes = { float32: Float32Array, uint32: Uint32Array, uint8: Uint8Array };
export type PlaneType = keyof typeof planeTypes;

const text = z.string().max(longestNotes);
const rowSchema = z.object({
  uuid: z.uuid(),
  name: text,
  created_at: z.iso.datetime({ precision: 3 }),
  app_version: text,
  device: text,
  series: text,
  detector: text.nullable(),
  serial_number: text.nullable(),
  simulated: z.literal([0, 1]),
  frame_rows: z.int().positive(),
  frame_columns: z.int().positive(),
  operator: text,
  notes: text,
  tags: z.string().max(1 << 17),
  job: text.nullable(),
  parent: z.uuid().nullable(),
  relation: relationSchema.nullable(),
  figures: text,
});
export type RunRow = z.infer<typeof rowSchema>;
const rowColumns = Object.keys(rowSchema.shape) as (keyof RunRow)[];

const objectSchema = z.object({
  /** A map's sample type, a kept input, or the picture for the report. */
  kind: z.enum(['float32', 'uint32', 'uint8', 'file', 'preview']),
  /** A map's name, or a kept input's path. */
  name: z.string(),
  size: z.int().nonnegative(),
  sha256: sha256Schema,
});
export type RunObject = z.infer<typeof objectSchema>;

export const recordSchema = z.object({
  run: rowSchema,
  seal: sha256Schema,
  details: z.string(),
  unmaskedErrors: z.int().nonnegative(),
  recipe: z.string(),
  inputs: z.array(storedInputSchema),
  objects: z.array(objectSchema).max(10_000),
});
export type RunRecord = z.infer<typeof recordSchema> & { packedMask: Uint8Array };

/** The hash of all that can never change. SQLite has no checksums, and would not notice an altered digit. */
export function sealOf({ run, details, unmaskedErrors, recipe, packedMask, inputs, objects }: RunRecord): string {
  const parts = [
    rowColumns.map((column) => run[column]),
    [details, unmaskedErrors, recipe, hashBytes(packedMask)],
    inputs.map(({ path, size, modifiedMs, roles }) => [path, size, modifiedMs, roles]),
    objects.map(({ kind, name, size, sha256 }) => [kind, name, size, sha256]),
  ];
  // Half of a surrogate pair does not survive being stored.
  const asStored = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? Buffer.from(value).toString() : value;
  return hashBytes(JSON.stringify(parts, asStored));
}

export function insertRecord(database: Database, record: RunRecord): number {
  const { lastInsertRowid } = database
    .prepare(`INSERT INTO runs (${rowColumns.join()}) VALUES (${rowColumns.map((column) => `@${column}`).join()})`)
    .run(record.run);
  const id = Number(lastInsertRowid);
  database
    .prepare('INSERT INTO run_contents VALUES (@id, @seal, @unmaskedErrors, @details, @recipe, @packedMask)')
    .run({ id, ...record });
  const addInput = database.prepare(
    'INSERT INTO run_inputs VALUES (@id, @path, @size, @modifiedMs, @roles, @sha256, @movedTo)',
  );
  for (const input of record.inputs) addInput.run({ id, ...input });
  const addObject = database.prepare('INSERT INTO run_objects VALUES (@id, @kind, @name, @size, @sha256)');
  for (const object of record.objects) addObject.run({ id, ...object });
  return id;
}

/** Undefined if a part of it is absent. */
export function readRecord(database: Database, id: number): RunRecord | undefined {
  const select = <Row>(query: string): Row[] => database.prepare<[number], Row>(query).all(id);
  const [run] = select<RunRow>(`SELECT ${rowColumns.join()} FROM runs WHERE id = ?`);
  const [contents] = select<Omit<RunRecord, 'run' | 'inputs' | 'objects'>>(
    `SELECT seal, details, unmasked_errors AS unmaskedErrors, recipe, packed_mask AS packedMask
     FROM run_contents WHERE run_id = ?`,
  );
  if (!run || !contents) return undefined;
  return {
    run,
    ...contents,
    inputs: select(
      `SELECT path, size, modified_ms AS modifiedMs, roles, sha256, moved_to AS movedTo
       FROM run_inputs WHERE run_id = ? ORDER BY rowid`,
    ),
    objects: select('SELECT kind, name, size, sha256 FROM run_objects WHERE run_id = ? ORDER BY rowid'),
  };
}
