// A detector in its own frame, whose axes are the PONI's: 1 along the rows, 2 along the columns, and 3 away from the
// sample. Lengths are in metres and angles in radians. The pose puts this frame into the laboratory.
// Panels and groups are described as in orientation 3. Another orientation mirrors them all, with the array.
import { z } from 'zod';
import { inputSchema, pathSchema } from '../input.ts';
import { index, positive, shapeSchema } from '../recipe/basics.ts';
import { maskShapeSchema } from '../recipe/mask.ts';
import { dot, unit } from './vector.ts';

const length = z.number().min(-1e3).max(1e3);
export const vectorSchema = z.tuple([length, length, length]);
export const directionSchema = vectorSchema.refine((vector) => Math.hypot(...vector) > 1e-6, 'has no direction');
const name = z.string().min(1).max(200);

/** A frame within its parent's. The axes need not have unit length. Its third axis is the cross product of the two. */
const localFrameSchema = z.strictObject({
  /** For a panel, the outer corner of its first pixel. */
  origin: vectorSchema,
  /** Towards the next row, and towards the next column. */
  rowAxis: directionSchema,
  columnAxis: directionSchema,
});
export type LocalFrame = z.infer<typeof localFrameSchema>;

const frameWithSkew = (mostCosine: number, fault: string): typeof localFrameSchema =>
  localFrameSchema.refine(
    ({ rowAxis, columnAxis }) => Math.abs(dot(unit(rowAxis), unit(columnAxis))) < mostCosine,
    fault,
  );
/** Programs that refine each of a panel's axes by itself leave them slightly skew. */
export const mostSkew = Math.sin(Math.PI / 36);
const panelFrameSchema = frameWithSkew(mostSkew, 'has axes that are not at right angles, to within 5°');
const groupFrameSchema = frameWithSkew(1e-6, 'has axes that are not at right angles');

/** What a fit moves a panel by, from its nominal place. The turns are about its centre, in the order given here. */
export const adjustmentSchema = z.strictObject({
  /** In pixels, along the panel's own axes. */
  shiftRow: z.number().default(0),
  shiftColumn: z.number().default(0),
  /** Within its plane, from increasing rows towards increasing columns. */
  rotation: z.number().default(0),
  /** Away from the sample. */
  shiftNormal: z.number().default(0),
  /** Out of its plane: these take its last row, and its last column, away from the sample. */
  tiltRows: z.number().default(0),
  tiltColumns: z.number().default(0),
});
export type Adjustment = z.infer<typeof adjustmentSchema>;

const pixelSizeSchema = z.tuple([positive, positive]);
/** Null is the detector's. */
const ownPixelSize = pixelSizeSchema.nullable().default(null);

/** Where a panel's pixels lie in its frame. */
const pixelRuleSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('grid'), size: ownPixelSize }),
  /** The size of each row and of each column, as for the double pixels between chips. */
  z.strictObject({ kind: z.literal('uneven'), heights: z.array(positive), widths: z.array(positive) }),
  /** A grid bent towards the sample from its first corner on, so that its rows or its columns lie along an arc. */
  z.strictObject({
    kind: z.literal('cylinder'),
    size: ownPixelSize,
    radius: positive,
    along: z.enum(['rows', 'columns']),
  }),
  /** A grid whose odd rows lie half a column further on. Each hexagon counts as the rectangle of its centre and area. */
  z.strictObject({ kind: z.literal('hexagons'), size: ownPixelSize }),
  /** A table of each pixel's four corners, laid out as pyFAI's: [rows, columns, 4, 3], along the axes 3, 1 and 2. */
  z.strictObject({ kind: z.literal('corners'), file: pathSchema, dataset: z.string() }),
]);
export type PixelRule = z.infer<typeof pixelRuleSchema>;

/** A rectangle of the array. */
export const boxSchema = z.strictObject({
  top: index,
  left: index,
  height: z.int().positive(),
  width: z.int().positive(),
});

export const panelSchema = boxSchema.extend({
  name: name.nullable().default(null),
  group: name.nullable().default(null),
  /** For a detector that writes a file for each panel: which of a frame's files holds this rectangle. */
  part: index.default(0),
  /** Null is where its rectangle lies on the detector's plane. */
  frame: panelFrameSchema.nullable().default(null),
  adjustment: adjustmentSchema.prefault({}),
  pixels: pixelRuleSchema.default({ kind: 'grid', size: null }),
  /** Of the panel's own shape. Nonzero is bad. */
  mask: inputSchema.nullable().default(null),
});
export type DetectorPanel = z.infer<typeof panelSchema>;

const bits = z.int().min(0).max(0xffff_ffff);
/** Bad pixels that a geometry's file names. */
const detectorMaskSchema = z.discriminatedUnion('kind', [
  boxSchema.extend({ kind: z.literal('box'), part: index.default(0) }),
  z.strictObject({ kind: z.literal('shape'), shape: maskShapeSchema }),
  /** An image of this rectangle alone, in which zero is bad. */
  boxSchema.extend({ kind: z.literal('valid'), part: index.default(0), image: inputSchema }),
  z.strictObject({ kind: z.literal('outside'), boxes: z.array(boxSchema) }),
  /** Of the array's shape. A pixel is bad if it lacks a good bit or has a bad one; null is any value but zero. */
  z.strictObject({
    kind: z.literal('image'),
    image: z.strictObject({ file: pathSchema, dataset: z.string() }),
    goodBits: bits.default(0),
    badBits: bits.nullable().default(null),
    /** Where it holds, if not everywhere. */
    boxes: z.array(boxSchema).optional(),
  }),
]);
export type DetectorMask = z.infer<typeof detectorMaskSchema>;

/** Panels and further groups that move as one. */
const groupSchema = z.strictObject({
  name,
  group: name.nullable().default(null),
  frame: groupFrameSchema,
  /** Its turns are about the frame's origin, and its shifts in the detector's pixels. */
  adjustment: adjustmentSchema.prefault({}),
});

export const orientationSchema = z.literal([1, 2, 3, 4]);
/**
 * Whether a file stated the orientation, the user chose it, or it was found from the frames' rings. Otherwise it is a
 * guess: `assumed` until some frames decide, or `kept` whatever they show, so that earlier work gives its numbers again.
 */
export const orientationSourceSchema = z.enum(['stated', 'chosen', 'found', 'assumed', 'kept']);
export const isGuess = (source: z.infer<typeof orientationSourceSchema>): boolean =>
  source === 'assumed' || source === 'kept';
export const sensorSchema = z.strictObject({ material: z.string(), thickness: positive.nullable() });

/** A bicubic B-spline, as FITPACK defines it. x counts columns. */
const surfaceSchema = z
  .strictObject({
    xKnots: z.array(z.number()).min(8),
    yKnots: z.array(z.number()).min(8),
    coefficients: z.array(z.number()),
  })
  .refine(
    ({ xKnots, yKnots, coefficients }) => coefficients.length === (xKnots.length - 4) * (yKnots.length - 4),
    'lacks coefficients',
  );
/** What is added to each position, in the frames' own pixels and row order. */
const fittedFieldSchema = z.strictObject({ rowShift: surfaceSchema, columnShift: surfaceSchema });
export type FittedField = z.infer<typeof fittedFieldSchema>;

const deviation = z.number().nonnegative();
/** The σ of the pose at which a distortion was fitted to rings. The distance's is a share of it. */
export const absorbedSigmaSchema = z.record(z.enum(['distanceShare', 'poni1', 'poni2', 'rot1', 'rot2']), deviation);

export const detectorSchema = z.strictObject({
  /** pyFAI's name for it. */
  name: z.string().nullable().default(null),
  shape: shapeSchema.nullable().default(null),
  /** Along rows and along columns. */
  pixelSize: pixelSizeSchema,
  /** The hand: which of the array's axes run against the detector's, as pyFAI numbers the four ways. */
  orientation: orientationSchema.default(3),
  orientationSource: orientationSourceSchema.default('stated'),
  /** Whether a file gave it this hand on purpose, although orientation 3 is mostly just the default. */
  statesHand: z.literal(true).optional(),
  sensor: sensorSchema.nullable().default(null),
  parallax: z.boolean().default(false),
  /** Its FIT2D spline. */
  spline: pathSchema.nullable().default(null),
  /** A PILATUS's tables, as pyFAI takes them: each pixel lies back along the PONI's axis by so many hundredths of itself. */
  offsets: z.strictObject({ rows: inputSchema, columns: inputSchema }).optional(),
  /** A distortion that was fitted to powder rings. It adds to any other. */
  fittedField: fittedFieldSchema.optional(),
  absorbedSigma: absorbedSigmaSchema.optional(),
  /** With none, the whole array is one flat panel. */
  panels: z.array(panelSchema).max(4096).default([]),
  groups: z.array(groupSchema).max(4096).default([]),
  masks: z.array(detectorMaskSchema).optional(),
  /** What its raw values mean. These come before a header's, and after the recipe's own. */
  markers: z
    .strictObject({
      /** Marks an error. */
      dummy: z.number().nullable().default(null),
      /** The largest valid count. */
      saturation: z.number().nullable().default(null),
    })
    .prefault({}),
  /** ADU a photon. It holds while the recipe states no gain. */
  gain: positive.nullable().default(null),
});
export type Detector = z.infer<typeof detectorSchema>;

/** Whether, before its adjustment, a panel is its own rectangle of the detector's plane. */
export function isOnPlane({ frame, group, pixels }: DetectorPanel): boolean {
  return frame === null && group === null && pixels.kind === 'grid' && pixels.size === null;
}

/** Whether only the panels place pixels. Otherwise, those between them lie on the detector's plane. */
export function hasFreePanels({ panels }: Detector): boolean {
  return panels.some(
    (panel) => !isOnPlane(panel) || panel.adjustment.tiltRows !== 0 || panel.adjustment.tiltColumns !== 0,
  );
}

/** Which of the array's axes run against the PONI's. */
export function reversedAxes({ orientation }: Pick<Detector, 'orientation'>): { rows: boolean; columns: boolean } {
  return { rows: orientation === 1 || orientation === 2, columns: orientation === 1 || orientation === 4 };
}
