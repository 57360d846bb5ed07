import { z } from 'zod';

export const recipeVersion = 1;

const index = z.int().nonnegative();
const positive = z.number().positive();
/** A path, which for HDF5 may end in `::/dataset`. */
export const inputSchema = z.string().min(1);
export const shapeSchema = z.tuple([z.int().positive(), z.int().positive()]);
/** Rows, columns. */
export type Shape = z.infer<typeof shapeSchema>;

/** pyFAI's PONI parameters, in metres and radians. Axis 1 is rows. */
export const geometrySchema = z.strictObject({
  distance: positive,
  poni1: z.number(),
  poni2: z.number(),
  rot1: z.number(),
  rot2: z.number(),
  rot3: z.number(),
  wavelength: positive.nullable(),
  pixel1: positive,
  pixel2: positive,
  orientation: z.literal([1, 2, 3, 4]),
  /** Whether the PONI stated the orientation, lacked it, or the user settled it. */
  orientationSource: z.enum(['stated', 'assumed', 'chosen']),
  /** pyFAI's name for the detector. */
  detector: z.string().nullable(),
  shape: shapeSchema.nullable(),
  sensor: z.strictObject({ material: z.string(), thickness: positive.nullable() }).nullable(),
  parallax: z.boolean(),
  /** Where the values came from. The file is not read again. */
  source: z.string(),
});
export type Geometry = z.infer<typeof geometrySchema>;

/** Pixels from the outer corner of the first one, whose centre is at 0.5, 0.5. */
const coordinate = z.number().min(-1e7).max(1e7);
const box = { top: coordinate, left: coordinate, height: coordinate.positive(), width: coordinate.positive() };
export const pointSchema = z.strictObject({ row: coordinate, column: coordinate });
export type Point = z.infer<typeof pointSchema>;

/** A shape masks the pixels whose centres it holds. */
export const maskShapeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rectangle'), ...box }),
  z.strictObject({ kind: z.literal('ellipse'), ...box }),
  z.strictObject({ kind: z.literal('polygon'), points: z.array(pointSchema).min(3) }),
]);
export type MaskShape = z.infer<typeof maskShapeSchema>;

// A correction keeps its settings while it is switched off.
const enabled = z.boolean().default(false);
const mapSchema = z
  .strictObject({ enabled, file: inputSchema.nullable().default(null), variance: inputSchema.nullable().default(null) })
  .refine((map) => !map.enabled || map.file !== null, 'is switched on but names no file');

/** Everything that decides a result. What a recipe leaves out is off. */
export const recipeSchema = z.strictObject({
  version: z.literal(recipeVersion),
  series: z.strictObject({
    files: z.array(inputSchema).min(1),
    frames: z.strictObject({ start: index, end: index.nullable() }).nullable().default(null),
  }),
  geometry: geometrySchema.nullable().default(null),
  mask: z
    .strictObject({
      file: inputSchema.nullable().default(null),
      shapes: z.array(maskShapeSchema).default([]),
      /** Makes the first frame's error pixels part of the mask, for programs that know no marker values. */
      firstFrameErrors: z.boolean().default(false),
    })
    .prefault({}),
  markers: z.enum(['auto', 'none']).default('auto'),
  dummy: z
    .strictObject({ enabled, value: z.number().default(-1), delta: z.number().nonnegative().default(0) })
    .prefault({}),
  /** While this is off, the header's value holds. */
  saturation: z.strictObject({ enabled, value: z.number().default(65534) }).prefault({}),
  dark: mapSchema.prefault({}),
  flat: mapSchema.prefault({}),
  solidAngle: z.strictObject({ enabled, absolute: z.boolean().default(false) }).prefault({}),
  polarization: z
    .strictObject({ enabled, factor: z.number().min(-1).max(1).default(0.99), axisOffset: z.number().default(0) })
    .prefault({}),
  noise: z
    .strictObject({
      model: z.enum(['poisson', 'pyfai']).default('poisson'),
      gain: z.number().nonnegative().default(1),
      readNoise: z.number().nonnegative().default(0),
    })
    .prefault({}),
});
export type Recipe = z.infer<typeof recipeSchema>;

export function newRecipe(files: string[]): Recipe {
  return recipeSchema.parse({ version: recipeVersion, series: { files } });
}

/** The same geometry for one that was fitted to the image with its rows in reverse order. */
export function withRowsFlipped(geometry: Geometry): Geometry {
  const flipped = { 1: 4, 2: 3, 3: 2, 4: 1 } as const;
  return { ...geometry, orientation: flipped[geometry.orientation], orientationSource: 'chosen' };
}
