import { z } from 'zod';
import { jobNameSchema } from './jobs.ts';
import { noticesSchema, warning, type Notice } from './notice.ts';
import { shapeSchema } from './recipe.ts';
import { figuresSchema } from './run-figures.ts';

const shortText = z.string().trim().min(1).max(200);
export const runNameSchema = shortText;
export const longestNotes = 20_000;

/** What the user says about a run as it is saved. */
export const runLabelSchema = z.object({
  name: runNameSchema,
  operator: z.string().trim().max(200).optional(),
  notes: z.string().max(longestNotes).optional(),
  tags: z.array(shortText).max(100).optional(),
  /** In place of the header's. */
  serialNumber: shortText.optional(),
});
export type RunLabel = z.infer<typeof runLabelSchema>;

export const relationSchema = z.enum(['branch', 'rerun']);
export type Relation = z.infer<typeof relationSchema>;

export const runSummarySchema = z.object({
  id: z.int(),
  /** The same on every workstation, which the id is not. */
  uuid: z.string(),
  name: z.string(),
  createdAt: z.string(),
  series: z.string(),
  detector: z.string().nullable(),
  serialNumber: z.string().nullable(),
  shape: shapeSchema,
  simulated: z.boolean(),
  operator: z.string(),
  notes: z.string(),
  tags: z.array(z.string()),
  /** The command that saved it, or null for the window. */
  job: z.string().nullable(),
  device: z.string(),
  appVersion: z.string(),
  /** The UUID of the run that it came from. */
  parent: z.string().nullable(),
  relation: relationSchema.nullable(),
  figures: figuresSchema,
  /** Set while it is in the bin. */
  deletedAt: z.string().nullable(),
  /** Set while it is withdrawn. */
  withdrawnAt: z.string().nullable(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

/** Approving a run gives it this tag, and so does saving it with that tag. */
export const approvedTag = 'approved';
export const isApproved = ({ tags }: Pick<RunSummary, 'tags'>): boolean => tags.includes(approvedTag);

/** To be said wherever a withdrawn run is used. */
export const withdrawalNotice = ({ id, withdrawnAt }: RunSummary): Notice | false =>
  withdrawnAt !== null && warning('withdrawn', `Run ${id} was withdrawn on ${withdrawnAt.slice(0, 10)}.`);

/** What frames, or a run, tell of the detector that they came from. */
export const detectorIdentitySchema = runSummarySchema.pick({
  detector: true,
  serialNumber: true,
  shape: true,
  simulated: true,
});
export type DetectorIdentity = z.infer<typeof detectorIdentitySchema>;

/** Serial numbers decide where both are known, and else the model. */
export function maybeSameDetector(a: DetectorIdentity, b: DetectorIdentity): boolean {
  if (a.simulated !== b.simulated || a.shape.join() !== b.shape.join()) return false;
  return a.serialNumber !== null && b.serialNumber !== null
    ? a.serialNumber === b.serialNumber
    : a.detector === b.detector;
}

/** The serial number where there is one, since a beamline may own two detectors of one model. */
export function detectorLabel(run: Pick<RunSummary, 'detector' | 'serialNumber' | 'shape'>): string {
  const model = run.detector ?? `Unnamed ${run.shape[0]} × ${run.shape[1]} detector`;
  return run.serialNumber === null || model.includes(run.serialNumber) ? model : `${model}, S/N ${run.serialNumber}`;
}

export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);

export const runInputSchema = z.object({ path: z.string(), size: z.int(), modifiedMs: z.number() });
export type RunInput = z.infer<typeof runInputSchema>;

export const storedInputSchema = runInputSchema.extend({
  /** What it was read as, with commas between: frames, source, dark, flat, mask or other. */
  roles: z.string(),
  /** Null until a long series has been hashed. */
  sha256: sha256Schema.nullable(),
  /** Where it was found again. */
  movedTo: z.string().nullable(),
});
export type StoredInput = z.infer<typeof storedInputSchema> & {
  /** A file of Fiducial's own making, of which the run has a copy. */
  isOwnCopy?: boolean;
};

/**
 * `touched` has another modification time, and its content has not been compared. `kept` is a file that Fiducial made,
 * and that now lies only in the run.
 */
export const inputStateSchema = z.enum(['unchanged', 'kept', 'touched', 'changed', 'missing']);
export type InputState = z.infer<typeof inputStateSchema>;
export const isWhole = ({ state }: { state: InputState }): boolean => state === 'unchanged' || state === 'kept';
export const checkedInputSchema = storedInputSchema.extend({ state: inputStateSchema });
export type CheckedInput = z.infer<typeof checkedInputSchema>;

const time = z.iso.datetime();
export const runFilterSchema = z
  .object({
    /** Words that must all occur, in any case. */
    text: z.string().max(1000),
    /** A serial number, a model, or the label made of both. */
    detector: z.string(),
    operator: z.string(),
    tags: z.array(z.string()).max(100),
    job: z.string(),
    since: time,
    until: time,
    inBin: z.boolean(),
    /** Leaves out reruns and withdrawn runs. */
    onlyInForce: z.boolean(),
    limit: z.int().positive(),
  })
  .partial();
export type RunFilter = z.infer<typeof runFilterSchema>;

const counted = z.array(z.object({ value: z.string(), runs: z.int() }));
/** What there is to filter by. */
export const facetsSchema = z.object({ detectors: counted, operators: counted, tags: counted, inBin: z.int() });
export type Facets = z.infer<typeof facetsSchema>;

const pixelsSchema = z.object({ count: z.int(), first: z.array(z.tuple([z.int(), z.int()])) });
export const comparisonSchema = z.object({
  a: runSummarySchema,
  b: runSummarySchema,
  /** Whether nothing differs: no figure, map, setting in force, input or output. */
  same: z.boolean(),
  /** What does, as sentences. */
  differences: z.array(z.string()),
  /** The jobs whose outputs could not be compared, because a run has no digests of them. Their inputs were. */
  uncompared: z.array(jobNameSchema),
  /** b minus a. `sigma` is that of the difference, and `sigmas` the difference in those. */
  figures: z.array(
    z.object({
      name: z.string(),
      a: z.number().nullable(),
      b: z.number().nullable(),
      difference: z.number().nullable(),
      sigma: z.number().nullable(),
      sigmas: z.number().nullable(),
    }),
  ),
  /** Null where the shapes differ. Drawn shapes are the user's choice and no defect, so they are counted apart. */
  pixels: z
    .object({ newlyBad: pixelsSchema, recovered: pixelsSchema, newlyMasked: z.int(), unmasked: z.int() })
    .nullable(),
  maps: z.array(
    z.object({
      name: z.string(),
      compared: z.int(),
      differing: z.int(),
      mean: z.number(),
      rms: z.number(),
      largest: z.number(),
    }),
  ),
  settings: z.array(z.object({ key: z.string(), a: z.string(), b: z.string() })),
  notices: noticesSchema,
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** From a run to work that has not been saved. */
export const changesSchema = comparisonSchema.pick({ figures: true, pixels: true, notices: true });
export type Changes = z.infer<typeof changesSchema>;
