import { z } from 'zod';
import { FiducialError } from '../errors.ts';
import { pathSchema } from '../input.ts';
import { positive, shapeSchema, type Shape } from '../recipe/basics.ts';
import { isSame } from '../same.ts';
import {
  absorbedSigmaSchema,
  adjustmentSchema,
  boxSchema,
  isOnPlane,
  orientationSchema,
  orientationSourceSchema,
  panelSchema,
  reversedAxes,
  sensorSchema,
  type DetectorPanel,
} from './detector.ts';
import { beamSchema, fittedAtSchema, poseSchema, type Geometry } from './geometry.ts';

/** A panel that has moved, but still faces the way that the detector does. */
export const moduleSchema = boxSchema.extend(adjustmentSchema.omit({ tiltRows: true, tiltColumns: true }).shape);
export type MovedModule = z.infer<typeof moduleSchema>;

/** A geometry as pyFAI sees it: one plane, with any modules near it. Powder fits and flat formats work on this view. */
export const poniSchema = z.strictObject({
  ...poseSchema.omit({ motions: true }).shape,
  ...beamSchema.shape,
  pixel1: positive,
  pixel2: positive,
  orientation: orientationSchema,
  orientationSource: orientationSourceSchema,
  /** pyFAI's name for the detector. */
  detector: z.string().nullable(),
  shape: shapeSchema.nullable(),
  sensor: sensorSchema.nullable(),
  parallax: z.boolean(),
  spline: pathSchema.nullable().optional(),
  absorbedSigma: absorbedSigmaSchema.optional(),
  modules: z.array(moduleSchema).optional(),
  fittedAt: fittedAtSchema.optional(),
  source: z.string(),
});
export type Poni = z.infer<typeof poniSchema>;

function moduleOf({ top, left, height, width, adjustment }: DetectorPanel): MovedModule {
  const { shiftRow, shiftColumn, rotation, shiftNormal } = adjustment;
  return { top, left, height, width, shiftRow, shiftColumn, rotation, shiftNormal };
}

const plainPanel = panelSchema.parse({ top: 0, left: 0, height: 1, width: 1 });

function panelOf(module: MovedModule, base = plainPanel): DetectorPanel {
  const { top, left, height, width, shiftRow, shiftColumn, rotation, shiftNormal } = module;
  const { tiltRows, tiltColumns } = base.adjustment;
  const adjustment = { shiftRow, shiftColumn, rotation, shiftNormal, tiltRows, tiltColumns };
  return { ...base, top, left, height, width, adjustment };
}

/** What a PONI can say of the geometry. `beyondPoni` tells whether that places its pixels. */
export function poniOf({ detector, pose, beam, fittedAt, source }: Geometry): Poni {
  const { distance, poni1, poni2, rot1, rot2, rot3 } = pose;
  const { name, shape, pixelSize, orientation, orientationSource, sensor, parallax, spline, panels } = detector;
  return {
    ...{ distance, poni1, poni2, rot1, rot2, rot3, wavelength: beam.wavelength },
    ...{ pixel1: pixelSize[0], pixel2: pixelSize[1], orientation, orientationSource },
    ...{ detector: name, shape, sensor, parallax },
    ...(spline !== null && { spline }),
    ...(detector.absorbedSigma && { absorbedSigma: detector.absorbedSigma }),
    ...(panels.length > 0 && { modules: panels.map(moduleOf) }),
    ...(fittedAt && { fittedAt }),
    source,
  };
}

/** `base` gives all that a PONI cannot say. */
export function geometryOf(poni: Poni, base?: Geometry | null): Geometry {
  const { distance, poni1, poni2, rot1, rot2, rot3, wavelength, source } = poni;
  const { shape, pixel1, pixel2, orientation, orientationSource, sensor, parallax, spline = null, modules = [] } = poni;
  const { groups = [], markers = { dummy: null, saturation: null }, gain = null, fittedField } = base?.detector ?? {};
  const panels = modules.map((module, index) => panelOf(module, base?.detector.panels[index]));
  return {
    detector: {
      ...{ name: poni.detector, shape, pixelSize: [pixel1, pixel2], orientation, orientationSource },
      ...{ sensor, parallax, spline, panels, groups, markers, gain },
      ...(fittedField && { fittedField }),
      ...(base?.detector.offsets && { offsets: base.detector.offsets }),
      ...(base?.detector.masks && { masks: base.detector.masks }),
      ...(base?.detector.statesHand && { statesHand: true }),
      ...(poni.absorbedSigma && { absorbedSigma: poni.absorbedSigma }),
    },
    pose: { distance, poni1, poni2, rot1, rot2, rot3, motions: base?.pose.motions ?? [] },
    beam: { wavelength },
    ...(poni.fittedAt && { fittedAt: poni.fittedAt }),
    source,
  };
}

export function withPoniValues(geometry: Geometry, values: Partial<Poni>): Geometry {
  return geometryOf({ ...poniOf(geometry), ...values }, geometry);
}

/** What keeps a PONI from placing this geometry's pixels, in words, if anything does. */
export function beyondPoni({ detector: { panels }, pose }: Geometry): string | undefined {
  const isPosed = ({ frame, group, adjustment }: DetectorPanel): boolean =>
    frame !== null || group !== null || adjustment.tiltRows !== 0 || adjustment.tiltColumns !== 0;
  if (panels.some(isPosed)) return 'panels with poses of their own';
  if (panels.some(({ pixels }) => !isSame(pixels, plainPanel.pixels))) return 'panels with pixels of their own';
  if (panels.some(({ part }) => part > 0)) return 'panels in files of their own';
  return pose.motions.some(({ position, zero = 0 }) => position !== zero) ? 'an arm or a stage that moves' : undefined;
}

/** `purpose` is the subject of a sentence, such as "The warp". */
export function requirePoni(geometry: Geometry, purpose: string): Poni {
  const beyond = beyondPoni(geometry);
  if (beyond === undefined) return poniOf(geometry);
  throw new FiducialError('bad-option', `${geometry.source}: has ${beyond}. ${purpose} needs one flat detector.`);
}

/** The same geometry for one that was fitted to the image with its rows in reverse order. */
export function withRowsFlipped(poni: Poni): Poni {
  const flipped = { 1: 4, 2: 3, 3: 2, 4: 1 } as const;
  return { ...poni, orientation: flipped[poni.orientation], orientationSource: 'chosen' };
}

/** How much longer a detector of uneven rows is than its array of even ones. A mirror has to make up for that. */
function excessHeight({ panels, pixelSize }: Geometry['detector']): number {
  const { top = 0, height = 0, frame, group, pixels } = panels.at(-1) ?? {};
  if (pixels?.kind !== 'uneven' || group !== null || frame?.rowAxis.slice(1).some(Boolean)) return 0;
  const end = pixels.heights.reduce((sum, size) => sum + size, frame?.origin[0] ?? top * pixelSize[0]);
  return end - (top + height) * pixelSize[0];
}

/** Whether a mirror gives what a fit to the flipped image meant. */
export function canFlipImage({ panels }: Pick<Geometry['detector'], 'panels'>): boolean {
  const isSymmetric = ({ pixels }: DetectorPanel): boolean =>
    pixels.kind === 'uneven'
      ? isSame(pixels.heights, pixels.heights.toReversed())
      : pixels.kind === 'cylinder' && pixels.along === 'columns';
  const isFree = (panel: DetectorPanel): boolean => !isOnPlane(panel);
  return !panels.some(isFree) || (panels.length === 1 && panels.every(isSymmetric));
}

/** `withRowsFlipped` for any geometry. */
export function withImageFlipped(geometry: Geometry): Geometry {
  const flipped = withRowsFlipped(poniOf(geometry));
  const shift = (reversedAxes(flipped).rows ? -1 : 1) * excessHeight(geometry.detector);
  return geometryOf({ ...flipped, poni1: flipped.poni1 + shift }, geometry);
}

// Adding zero turns -0 into 0.
export const negated = (angle: number): number => -angle + 0;

/** Each pixel as far below the beam as it was above. Orientation 3 becomes 2, and a guess stays one. */
export function upsideDown(poni: Poni, [rows]: Shape): Poni {
  const { pixel1, poni1, rot2, rot3 } = poni;
  const { orientation } = withRowsFlipped(poni);
  return { ...poni, orientation, poni1: rows * pixel1 - poni1, rot2: negated(rot2), rot3: negated(rot3) };
}
