import { z } from 'zod';
import { inputSchema, type Input } from '../input.ts';
import { coordinate, index, pointSchema, positive } from './basics.ts';

export const largestGrowth = 100;
export const mostRules = 64;

const length = coordinate.positive();
const box = { top: coordinate, left: coordinate, height: length, width: length };
/** Frees what the layers and the earlier shapes mask, except the detector's gaps and the file's own mask. */
const unmask = z.boolean().optional();

/** A shape masks the pixels whose centres it holds. */
export const maskShapeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rectangle'), ...box, unmask }),
  z.strictObject({ kind: z.literal('ellipse'), ...box, unmask }),
  z.strictObject({ kind: z.literal('polygon'), points: z.array(pointSchema).min(3), unmask }),
  /** With square ends. */
  z.strictObject({ kind: z.literal('line'), from: pointSchema, to: pointSchema, width: length, unmask }),
  /** The track of a round brush. */
  z.strictObject({ kind: z.literal('stroke'), points: z.array(pointSchema).min(1), width: length, unmask }),
  /** Angles are in degrees, from rising columns towards rising rows. */
  z
    .strictObject({
      kind: z.literal('sector'),
      centre: pointSchema,
      inner: coordinate.nonnegative(),
      outer: length,
      start: z.number().min(-360).max(360),
      sweep: positive.max(360),
      unmask,
    })
    .refine(({ inner, outer }) => inner < outer, 'has an inner radius that is not below its outer one'),
]);
export type MaskShape = z.infer<typeof maskShapeSchema>;

export const mostBoxes = 100_000;
const whole = index.max(1e7);
/** Rectangles of the array, each as its top, left, height and width. */
export const boxesSchema = z.array(z.tuple([whole, whole, whole, whole])).max(mostBoxes);

/** What lay under a shape on the assembled view. Only the pixels are kept, so that no later geometry moves it. */
const pixelsSchema = z.strictObject({
  kind: z.literal('pixels'),
  drawnAs: z.enum(maskShapeSchema.options.map(({ shape }) => shape.kind.value)).default('polygon'),
  boxes: boxesSchema,
  unmask,
});
export type MaskPixels = z.infer<typeof pixelsSchema>;

/** Whether an operation takes the shapes before it, or all that is masked so far. */
const scope = z.enum(['drawn', 'all']).default('drawn');
const operationSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['grow', 'shrink']), pixels: z.int().min(1).max(largestGrowth), scope }),
  z.strictObject({ kind: z.literal('invert'), scope }),
]);
export type MaskOperation = z.infer<typeof operationSchema>;
export type MaskStep = MaskShape | MaskPixels | MaskOperation;
export const isOperation = (step: MaskStep): step is MaskOperation => 'scope' in step;
export const isShape = (step: MaskStep): step is MaskShape => !isOperation(step) && step.kind !== 'pixels';

const everyRule = {
  name: z.string().max(80).optional(),
  colour: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i)
    .optional(),
  enabled: z.boolean().default(true),
  /** Pixels added all round what the rule finds. */
  grow: index.max(largestGrowth).default(0),
};
/** The frame whose values a rule judges. What it finds there is masked in every frame. */
const frame = index.default(0);
const bound = z.number().nullable().default(null);

export const rangeUnits = { '2th_deg': '2θ', 'q_A^-1': 'q', d_A: 'd' } as const;
export type RangeUnit = keyof typeof rangeUnits;

const readingSchema = z.strictObject({
  bad: z.enum(['nonzero', 'zero']).default('nonzero'),
  /** Null leaves it to the file's convention, or else to the frames. */
  flipRows: z.boolean().nullable().default(null),
  flipColumns: z.boolean().default(false),
});
export type MaskReading = z.infer<typeof readingSchema>;
export const plainReading: MaskReading = { bad: 'nonzero', flipRows: null, flipColumns: false };

const ruleSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('threshold'),
    of: z.enum(['raw', 'corrected']).default('raw'),
    below: bound,
    above: bound,
    frame,
    ...everyRule,
  }),
  z.strictObject({ kind: z.literal('moduleEdges'), width: z.int().min(1).max(largestGrowth).default(1), ...everyRule }),
  /** A further imported mask. It has to say which way its rows run. */
  z.strictObject({
    kind: z.literal('file'),
    file: inputSchema,
    reading: readingSchema.extend({ flipRows: z.boolean() }),
    ...everyRule,
  }),
  z.strictObject({ kind: z.literal('chipEdges'), ...everyRule }),
  z.strictObject({ kind: z.literal('outliers'), sigmas: positive.default(5), frame, ...everyRule }),
  /** Masks between the two values, whichever is the larger; with `outside`, everywhere else. */
  z.strictObject({
    kind: z.literal('range'),
    unit: z.enum(Object.keys(rangeUnits) as RangeUnit[]).default('2th_deg'),
    from: z.number().nonnegative(),
    to: z.number().nonnegative(),
    outside: z.boolean().default(false),
    ...everyRule,
  }),
]);
export type MaskRule = z.infer<typeof ruleSchema>;

const ruleKindNames: Record<Exclude<MaskRule['kind'], 'file'>, string> = {
  threshold: 'Threshold',
  moduleEdges: 'Module edges',
  chipEdges: 'Chip edges',
  outliers: 'Ring outliers',
  range: 'Range',
};

export function nameOfRule(rule: MaskRule): string {
  if (rule.name?.trim()) return rule.name;
  if (rule.kind === 'file') return rule.file.file.slice(rule.file.file.lastIndexOf('/') + 1);
  return rule.kind === 'range' ? `Range of ${rangeUnits[rule.unit]}` : ruleKindNames[rule.kind];
}

export const maskFields = {
  mask: z
    .strictObject({
      file: inputSchema.nullable().default(null),
      /** How `file` is read. */
      reading: readingSchema.prefault({}),
      /** An NXmx pixel mask, whose low 16 bits reject a pixel. */
      defects: inputSchema.nullable().default(null),
      rules: z.array(ruleSchema).max(mostRules).default([]),
      /** Applied in order, after every layer. */
      shapes: z.array(z.discriminatedUnion('kind', [maskShapeSchema, pixelsSchema, operationSchema])).default([]),
      /** Makes the first frame's error pixels part of the mask, for programs that know no marker values. */
      firstFrameErrors: z.boolean().default(false),
    })
    .prefault({}),
};

/** A mask of nothing but the detector's gaps and the file's own mask. */
export const emptyMask = maskFields.mask.parse({});

/** The files that a mask reads. */
export function maskFilesOf({ file, defects, rules }: typeof emptyMask): Input[] {
  const further = rules.flatMap((rule) => (rule.kind === 'file' && rule.enabled ? rule.file : []));
  return [file, defects, ...further].filter((input) => input !== null);
}

/** GSAS-II's masks count in millimetres and in degrees. */
export const mayRestOnGeometry = ({ file }: Input): boolean => /\.immask$/i.test(file);

export const needsGeometry = ({ kind }: MaskRule): boolean => kind === 'range' || kind === 'outliers';

/** For a recipe that loses its geometry, as it does while the geometry is being fitted. */
export function withoutGeometricRules(mask: typeof emptyMask): typeof emptyMask {
  return { ...mask, rules: mask.rules.map((rule) => (needsGeometry(rule) ? { ...rule, enabled: false } : rule)) };
}
