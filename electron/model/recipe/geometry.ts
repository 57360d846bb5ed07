import { z } from 'zod';
import { orientationSchema, sensorSchema } from '../geometry/detector.ts';
import { geometrySchema, parameterSchema } from '../geometry/geometry.ts';
import { inputSchema } from '../input.ts';
import { enabled, index, pointSchema, positive } from './basics.ts';
import { calibrantSchema } from './calibrant.ts';

const valueName = z.string().min(1).max(200).nullable().default(null);

/** All that a calibration starts from. It never reads `geometry`, its result, so that it can be repeated. */
export const calibrationSchema = z.strictObject({
  /** Null is told from the rings, among the common ones. */
  calibrant: calibrantSchema.nullable().default(null),
  /** In metres. Where this or one of the next four is null, `start` gives it, or else the header. */
  wavelength: positive.nullable().default(null),
  /** Whether the user gave that wavelength, or it came with `start`. */
  wavelengthFrom: z.enum(['user', 'start']).default('user'),
  /** Along rows and along columns. */
  pixelSize: z.tuple([positive, positive]).nullable().default(null),
  orientation: orientationSchema.nullable().default(null),
  sensor: sensorSchema.nullable().default(null),
  parallax: z.boolean().nullable().default(null),
  /** From the sample to the detector, in metres. */
  roughDistance: positive.nullable().default(null),
  roughCentre: pointSchema.nullable().default(null),
  /** An earlier geometry to start from. It also gives the locked values, rot3, the distortion and the modules. */
  start: geometrySchema.nullable().default(null),
  /** The start was a doubtful fit, so its distance counts for nothing. */
  distrustsStart: z.boolean().default(false),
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
  /** The frame values by which the detector turns about the sample, in degrees, and moves along a line, in mm. */
  arm: valueName,
  stage: valueName,
  /** With `poses`, each panel has all six motions. With `groups`, each group that holds panels has. */
  modules: z.enum(['none', 'shifts', 'rotations', 'poses', 'groups']).default('none'),
  /** Null takes the module that the rings determine best. */
  fixedModule: index.nullable().default(null),
  refineDistortion: z.boolean().default(false),
});
export type CalibrationSettings = z.infer<typeof calibrationSchema>;

export const geometryFields = {
  geometry: geometrySchema.nullable().default(null),
  calibration: calibrationSchema.prefault({}),
  solidAngle: z.strictObject({ enabled, absolute: z.boolean().default(false) }).prefault({}),
  polarization: z
    .strictObject({ enabled, factor: z.number().min(-1).max(1).default(0.99), axisOffset: z.number().default(0) })
    .prefault({}),
};
