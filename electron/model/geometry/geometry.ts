import { z } from 'zod';
import { positive } from '../recipe/basics.ts';
import { detectorSchema, directionSchema, type FittedField } from './detector.ts';

/** What powder rings can determine. They say nothing of rot3. */
export const parameters = ['distance', 'poni1', 'poni2', 'rot1', 'rot2', 'wavelength'] as const;

export const parameterSchema = z.enum(parameters);

export type Parameter = z.infer<typeof parameterSchema>;

/** An arm that turns the detector about the sample, or a stage that moves it along a line. */
const motionSchema = z.strictObject({
  kind: z.enum(['arm', 'stage']),
  /** The frame value that drives it, such as a motor's name. */
  value: z.string().min(1).max(200),
  /** In the laboratory: up, across, and along the beam. An arm turns about it by the right-hand rule. */
  axis: directionSchema,
  /** Radians or metres for each unit of the value. */
  scale: z.number(),
  /** The position at which the pose holds, if not 0. A stage may read 0 where the detector would meet the sample. */
  zero: z.number().optional(),
  /** Where it stands for all frames, in the value's unit. Null is each frame's own value, and `zero` without frames. */
  position: z.number().nullable().default(null),
});
export type Motion = z.infer<typeof motionSchema>;

/** Where the detector's frame lies, by pyFAI's six parameters, with every motion at 0. Axis 1 is rows. */
export const poseSchema = z.strictObject({
  distance: positive,
  poni1: z.number(),
  poni2: z.number(),
  rot1: z.number(),
  rot2: z.number(),
  rot3: z.number(),
  /** Each carries the detector and the motions before it. */
  motions: z.array(motionSchema).max(8).default([]),
});
export type Pose = z.infer<typeof poseSchema>;

export const beamSchema = z.strictObject({ wavelength: positive.nullable() });
export type Beam = z.infer<typeof beamSchema>;

const setupSchema = z
  .strictObject({
    distance: positive,
    wavelength: positive,
    beamRow: z.number(),
    beamColumn: z.number(),
    armAngle: z.number(),
  })
  .partial();
export type Setup = z.infer<typeof setupSchema>;

/** What the frames' header said when a geometry was fitted to them, and what the fit gave for the same things. */
export const fittedAtSchema = z.strictObject({ header: setupSchema, fit: setupSchema });

export const geometrySchema = z.strictObject({
  detector: detectorSchema,
  pose: poseSchema,
  beam: beamSchema,
  fittedAt: fittedAtSchema.optional(),
  /** Where the values came from. A file that it names is not read again. */
  source: z.string(),
});
export type Geometry = z.infer<typeof geometrySchema>;

export const withoutParallax = (geometry: Geometry): Geometry => ({
  ...geometry,
  detector: { ...geometry.detector, parallax: false },
});

export function withField(geometry: Geometry, fittedField: FittedField | undefined): Geometry {
  const detector: Geometry['detector'] = { ...geometry.detector, fittedField };
  if (!fittedField) delete detector.fittedField;
  if (!fittedField && detector.spline === null) delete detector.absorbedSigma;
  return { ...geometry, detector };
}
