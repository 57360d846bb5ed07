import { z } from 'zod';
import { parameterSchema } from '../geometry/geometry.ts';
import { noticesSchema } from '../notice.ts';
import { index, pointSchema, positive } from '../recipe/basics.ts';

const sigma = z.number().nonnegative();

export const residualsSchema = z.strictObject({ points: index, meanPixels: z.number(), rmsPixels: sigma });

export type Residuals = z.infer<typeof residualsSchema>;

/** `line` counts the calibrant's lines from 0, and `spacing` is in Å. */
export const ringSchema = residualsSchema.extend({ line: index, label: z.string(), spacing: positive });

export type Ring = z.infer<typeof ringSchema>;

/** What was held, and why. */
const held = z.string().nullable();

/** For an `Adjustment`. Only a fit of whole poses has the three motions out of the plane. */
const movedSchema = z.strictObject({
  sigma: z.strictObject({
    ...{ shiftRow: sigma, shiftColumn: sigma, rotation: sigma },
    ...{ shiftNormal: sigma.optional(), tiltRows: sigma.optional(), tiltColumns: sigma.optional() },
  }),
  held,
});

const frameSchema = residualsSchema.extend({
  frame: index,
  positions: z.array(z.number()),
  /** Along the detector's normal, in metres. */
  distance: positive,
  /** Where the beam meets the detector's plane, in pixels. Null if it points away. */
  beam: pointSchema.nullable(),
});

/** The evidence for a fitted geometry. A σ of 0 belongs to a value that was held. */
export const fitSchema = z.strictObject({
  calibrant: z.string(),
  /** All that the rings show, and the cell's stated uncertainty. */
  sigma: z.record(parameterSchema, sigma),
  /** The part from noise alone. This and the other optional figures are absent from fits of release 0.1.0. */
  sigmaStatistical: z.record(parameterSchema, sigma).optional(),
  /** At the place that is known worst in each fifth of the detector's range, in radians and 1/Å. */
  angleSigma: z.array(z.strictObject({ twoTheta: sigma, twoThetaSigma: sigma, q: sigma, qSigma: sigma })).optional(),
  /** The share by which the distance changes for each share by which a held wavelength does. */
  distanceByWavelength: z.number().optional(),
  /** The mean size of Δd/d, times 10⁶, over 5° stretches of ring that are each left out of the fit in turn. */
  microstrain: sigma.optional(),
  /** The same without the distortion, if one was fitted. */
  rigidMicrostrain: sigma.optional(),
  /** In pixels. */
  beamSigma: z.strictObject({ row: sigma, column: sigma }),
  /** Held by the user, or because the data leave them undetermined. */
  locked: z.array(parameterSchema),
  /** The strong ones. */
  correlations: z.array(z.strictObject({ between: z.tuple([z.string(), z.string()]), value: z.number() })),
  rmsPixels: sigma,
  points: index,
  rings: z.array(ringSchema),
  /** One for each of the detector's panels, if they were refined. */
  modules: z.array(movedSchema),
  /** One for each of its groups, if they were refined. */
  groups: z.array(movedSchema).optional(),
  /** One for each of the pose's motions, if they were fitted. The axis' σ is that of its direction, in radians. */
  motions: z.array(z.strictObject({ sigma: z.strictObject({ axis: sigma, scale: sigma }), held })).optional(),
  /** What the rings give if a stage's readings are exact, where the fit held the wavelength. In metres. */
  wavelengthByStage: z.strictObject({ value: positive, sigma }).optional(),
  /** The residuals of each frame of a scan, with the position of each motion there. */
  frames: z.array(frameSchema).optional(),
  /** Why it would have been refused, had the user not accepted that. */
  doubts: z.array(z.string()),
  notices: noticesSchema,
});

export type Fit = z.infer<typeof fitSchema>;
