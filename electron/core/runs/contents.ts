// Between a stored record and the values that the program works with.
import { inflateSync } from 'node:zlib';
import { z } from 'zod';
import { FiducialError } from '../../model/errors.ts';
import { isDerivedMap } from '../../model/input.ts';
import { noticesSchema } from '../../model/notice.ts';
import type { Shape } from '../../model/recipe.ts';
import type { Work } from '../../model/results/work.ts';
import { figuresSchema, type Figures } from '../../model/run-figures.ts';
import type { RunSummary, StoredInput } from '../../model/runs.ts';
import { dtypeSchema, headerSchema } from '../../model/series.ts';
import { parseWork } from '../base/files/recipe-file.ts';
import {
  planeTypes,
  recordSchema,
  sealOf,
  type PlaneType,
  type RunObject,
  type RunRecord,
  type RunRow,
} from './record.ts';
import { withStoredJob } from './stored-job.ts';

export type StoredMap = Float32Array | Uint32Array | Uint8Array;

const detailsSchema = z.object({
  header: headerSchema,
  dtype: dtypeSchema.nullable(),
  frames: z.int().nullable(),
  /** The record of frames that Fiducial wrote, which says where their pixels lie. */
  history: z.string().optional(),
  /** What was doubtful about its recipe. */
  notices: noticesSchema.default([]),
});
export type Details = z.infer<typeof detailsSchema>;

/** A recipe with what it came to when it was taken, so that it stays whole once its inputs are gone. */
export interface Snapshot extends Details, Work {
  series: string;
  detector: string | null;
  serialNumber: string | null;
  simulated: boolean;
  shape: Shape;
  /** One byte of MaskLayer bits for each pixel, deflated. */
  packedMask: Uint8Array;
  /** Pixels of the first frame that hold error values and are not masked. */
  unmaskedErrors: number;
  inputs: StoredInput[];
  figures: Figures;
  maps: Partial<Record<string, StoredMap>>;
  /** A small picture of the first frame. */
  preview?: Uint8Array;
}

/** A saved run without its maps, which are read on demand. */
export interface Run {
  run: RunSummary;
  snapshot: Omit<Snapshot, 'maps' | 'preview'>;
  objects: RunObject[];
}

export type SummaryRow = RunRow & { id: number; deleted_at: string | null; withdrawn_at: string | null };

function parseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

const tagsSchema = z.array(z.string());

/** One spoilt run must not hide the others from a list. `unpack` is the one to refuse it. */
export function summaryOf(row: SummaryRow): RunSummary {
  const { id, uuid, name, series, detector, operator, notes, job, device, parent, relation } = row;
  return {
    ...{ id, uuid, name, createdAt: row.created_at, series, detector, serialNumber: row.serial_number },
    shape: [row.frame_rows, row.frame_columns],
    simulated: row.simulated !== 0,
    ...{ operator, notes, tags: parseJson(tagsSchema, row.tags) ?? [] },
    ...{ job, device, appVersion: row.app_version, parent, relation },
    figures: parseJson(figuresSchema, row.figures) ?? {},
    deletedAt: row.deleted_at,
    withdrawnAt: row.withdrawn_at,
  };
}

export const isPlane = (object: RunObject): object is RunObject & { kind: PlaneType } => object.kind in planeTypes;

/** Checks everything in a record but its mask and objects. `source` names it in errors. */
export function unpack(record: RunRecord, source: string): Run['snapshot'] {
  const refuse = (cause: string): FiducialError =>
    new FiducialError('store-unusable', `${source}: is damaged (${cause}).`);
  const { run, seal, packedMask, unmaskedErrors } = record;
  if (seal !== sealOf(record)) throw refuse('it no longer matches its checksum');
  const [issue] = recordSchema.safeParse(record).error?.issues ?? [];
  if (issue) throw refuse(`${issue.path.join('.')}: ${issue.message}`);
  const details = parseJson(detailsSchema, record.details);
  const figures = parseJson(figuresSchema, run.figures);
  if (!details || !figures || !parseJson(tagsSchema, run.tags)) throw refuse('its tags or results are not valid');
  const shape: Shape = [run.frame_rows, run.frame_columns];
  for (const { kind, name, size } of record.objects.filter(isPlane)) {
    const bytes = shape[0] * shape[1] * planeTypes[kind].BYTES_PER_ELEMENT;
    if (size !== bytes) throw refuse(`its map "${name}" does not have the frames' shape`);
  }
  const copies = new Set(record.objects.filter(({ kind }) => kind === 'file').map(({ name }) => name));
  const isOwn = (path: string): boolean => isDerivedMap(path) || /\/restored\/[0-9a-f]{64}\/[^/]+$/.test(path);
  const inputs = record.inputs.map((input) =>
    copies.has(input.path) && isOwn(input.path) ? { ...input, isOwnCopy: true } : input,
  );
  return {
    ...details,
    ...{ series: run.series, detector: run.detector, serialNumber: run.serial_number, simulated: run.simulated !== 0 },
    ...withStoredJob(parseWork(record.recipe, source), run.job, record.details),
    ...{ shape, packedMask, unmaskedErrors, inputs, figures },
  };
}

export function maskOf({ shape, packedMask }: Pick<Snapshot, 'shape' | 'packedMask'>, source = 'The run'): Uint8Array {
  const pixels = shape[0] * shape[1];
  let mask: Uint8Array | undefined;
  try {
    mask = inflateSync(packedMask, { maxOutputLength: pixels });
  } catch {
    mask = undefined;
  }
  if (mask?.length !== pixels) throw new FiducialError('store-unusable', `${source}: its stored mask is damaged.`);
  return mask;
}
