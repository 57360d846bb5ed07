import { z } from 'zod';
import { enabled, index, inputSchema, pointSchema, positive, shapeSchema } from './basics.ts';
import { calibrantSchema } from './calibrant.ts';

const sigma = z.number().nonnegative();

/** What powder rings can determine. They say nothing of rot3. */
export const parameters = ['distance', 'poni1', 'poni2', 'rot1', 'rot2', 'wavelength'] as const;
export const parameterSchema = z.enum(parameters);
export type Parameter = z.infer<typeof parameterSchema>;

/** A rectangle of pixels that is moved from where the PONI puts it. */
export const moduleSchema = z.strictObject({
  top: index,
  left: index,
  height: z.int().positive(),
  width: z.int().positive(),
  /** In pixels, along the array's axes. */
  shiftRow: z.number().default(0),
  shiftColumn: z.number().default(0),
  /** In radians about its centre, from increasing rows towards increasing columns. */
  rotation: z.number().default(0),
  /** In metres, away from the sample. */
  shiftNormal: z.number().default(0),
});
export type Module = z.infer<typeof moduleSchema>;

export const residualsSchema = z.strictObject({ points: index, meanPixels: z.number(), rmsPixels: sigma });
export type Residuals = z.infer<typeof residualsSchema>;
/** `line` counts the calibrant's lines from 0, and `spacing` is in Å. */
export const ringSchema = residualsSchema.extend({ line: index, label: z.string(), spacing: positive });
export type Ring = z.infer<typeof ringSchema>;

/** The evidence for a fitted geometry. A σ of 0 belongs to a value that was held. */
export const fitSchema = z.strictObject({
  calibrant: z.string(),
  sigma: z.record(parameterSchema, sigma),
  /** In pixels. */
  beamSigma: z.strictObject({ row: sigma, column: sigma }),
  /** Held by the user, or because the data leave them undetermined. */
  locked: z.array(parameterSchema),
  /** The strong ones. */
  correlations: z.array(z.strictObject({ between: z.tuple([z.string(), z.string()]), value: z.number() })),
  rmsPixels: sigma,
  points: index,
  rings: z.array(ringSchema),
  /** One for each of the geometry's modules, if they were refined. */
  modules: z.array(
    z.strictObject({
      sigma: z.strictObject({ shiftRow: sigma, shiftColumn: sigma, rotation: sigma }),
      /** What was held, and why. */
      held: z.string().nullable(),
    }),
  ),
  warnings: z.array(z.string()),
});
export type Fit = z.infer<typeof fitSchema>;

const orientationSchema = z.literal([1, 2, 3, 4]);
const sensorSchema = z.strictObject({ material: z.string(), thickness: positive.nullable() });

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
  orientation: orientationSchema,
  /** Whether the PONI stated the orientation, lacked it, or the user settled it. */
  orientationSource: z.enum(['stated', 'assumed', 'chosen']),
  /** pyFAI's name for the detector. */
  detector: z.string().nullable(),
  shape: shapeSchema.nullable(),
  sensor: sensorSchema.nullable(),
  parallax: z.boolean(),
  /** The distortion spline that the PONI names. */
  spline: inputSchema.nullable().optional(),
  modules: z.array(moduleSchema).optional(),
  /** Absent once the values are edited, and in an imported geometry. */
  fit: fitSchema.optional(),
  /** Where the values came from. The file is not read again. */
  source: z.string(),
});
export type Geometry = z.infer<typeof geometrySchema>;

/** All that a calibration starts from. It never reads `geometry`, its result, so that it can be repeated. */
export const calibrationSchema = z.strictObject({
  calibrant: calibrantSchema.nullable().default(null),
  /** In metres. Where this or one of the next four is null, `start` gives it, or else the header. */
  wavelength: positive.nullable().default(null),
  /** Along rows and along columns. */
  pixelSize: z.tuple([positive, positive]).nullable().default(null),
  orientation: orientationSchema.nullable().default(null),
  sensor: sensorSchema.nullable().default(null),
  parallax: z.boolean().nullable().default(null),
  /** From the sample to the detector, in metres. */
  roughDistance: positive.nullable().default(null),
  roughCentre: pointSchema.nullable().default(null),
  /** An earlier geometry. It gives the locked values, rot3, the spline and the modules. */
  start: geometrySchema.omit({ fit: true }).nullable().default(null),
  /** Gives the best geometry even if it is not trustworthy, with the reasons as warnings. */
  acceptDoubts: z.boolean().default(false),
  locks: z.array(parameterSchema).default(['wavelength']),
  /** Points on rings, each with the index of its line. */
  picks: z.array(pointSchema.extend({ line: index })).default([]),
  /** Discs in which no ring point counts. */
  removed: z.array(pointSchema.extend({ radius: positive })).default([]),
  excludedLines: z.array(index).default([]),
  /** More images. `offset` is how much further along the beam the detector stood, in metres, or null if unknown. */
  others: z.array(z.strictObject({ files: z.array(inputSchema).min(1), offset: z.number().nullable() })).default([]),
  modules: z.enum(['none', 'shifts', 'rotations']).default('none'),
  /** Null takes the module that the rings determine best. */
  fixedModule: index.nullable().default(null),
});
export type Calibration = z.infer<typeof calibrationSchema>;

export const geometryFields = {
  geometry: geometrySchema.nullable().default(null),
  calibration: calibrationSchema.prefault({}),
  solidAngle: z.strictObject({ enabled, absolute: z.boolean().default(false) }).prefault({}),
  polarization: z
    .strictObject({ enabled, factor: z.number().min(-1).max(1).default(0.99), axisOffset: z.number().default(0) })
    .prefault({}),
};

/** Which of the array's axes run against the PONI's. */
export function reversedAxes({ orientation }: Pick<Geometry, 'orientation'>): { rows: boolean; columns: boolean } {
  return { rows: orientation === 1 || orientation === 2, columns: orientation === 1 || orientation === 4 };
}

/** The evidence of a fit does not hold for other values. */
export function withoutFit(geometry: Geometry): Geometry {
  const plain = { ...geometry };
  delete plain.fit;
  return plain;
}

/** The same geometry for one that was fitted to the image with its rows in reverse order. */
export function withRowsFlipped(geometry: Geometry): Geometry {
  const flipped = { 1: 4, 2: 3, 3: 2, 4: 1 } as const;
  return { ...withoutFit(geometry), orientation: flipped[geometry.orientation], orientationSource: 'chosen' };
}
