import { createHash } from 'node:crypto';
import { isGuess } from '../../../model/geometry/detector.ts';
import type { Poni } from '../../../model/geometry/poni.ts';
import type { Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import { asciiLine, noticeComments } from '../../base/files/comments.ts';
import { modelNamedByPyfai } from '../catalogue/catalogue.ts';

/** Ends the first comment of a PONI which states no orientation, and whose values are for the flipped image. */
export const forFlippedRows = ', for the rows in reverse order';

/** A comment from which a later job can tell that the detector has moved since the fit. */
export const fittedAtKey = 'Fiducial set-up';

/** A comment that a later fit needs for its σ, where the distortion was fitted to rings. */
export const absorbedKey = 'Fiducial distortion sigma';

/** A comment that tells the spline which was written with the PONI from a later one of the same name. */
export const splineKey = 'Fiducial spline';
/** Of the spline beside an export for a program that has to be given it by hand. */
export const looseSplineName = 'distortion.spline';
export const splineDigest = (text: string): string =>
  createHash('sha256').update(text.replace(/\s+/g, '')).digest('hex').slice(0, 16);

/** A file without an orientation is read as 3, so a guess need not be written. */
const statesOrientation = ({ orientation, orientationSource }: Poni): boolean =>
  orientation !== 3 || !isGuess(orientationSource);

/** pyFAI's file of pixel corners, which have the orientation, the modules and any distortion in them. */
export interface DetectorFile {
  path: string;
  /** Whether the geometry says all that the file does, so that a comment can stand in for it in our own reader. */
  isRestated: boolean;
}

/** pyFAI's own class for the detector, where it certainly describes these pixels. It brings the gaps with it. */
export function pyfaiDetectorName({ detector, pixel1, pixel2 }: Poni, [rows, columns]: Shape): string | undefined {
  const model = detector ? modelNamedByPyfai(detector) : undefined;
  const fits = model?.shape[0] === rows && model.shape[1] === columns;
  return fits && [pixel1, pixel2].every((size) => Math.abs(size / model.pixelSize - 1) < 1e-12)
    ? model.pyfaiName
    : undefined;
}

/** pyFAI reads its files in the locale's encoding. */
export function asciiJson(value: object, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[^\n -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One of pyFAI's detectors whose pixels are no even grid, with what it has to be told. */
export interface NamedDetector {
  name: string;
  settings: object;
}

export interface PyfaiDetectorEntry {
  name: string;
  config: object;
  /** What stands in for a detector file in our own reader. */
  restated?: object;
}

export function pyfaiDetectorEntry(
  geometry: Poni,
  shape: Shape,
  pixels?: DetectorFile | NamedDetector,
): PyfaiDetectorEntry {
  const { pixel1, pixel2, spline, modules } = geometry;
  const orientation = statesOrientation(geometry) ? geometry.orientation : undefined;
  const sensor = geometry.sensor
    ? { ...geometry.sensor, thickness: geometry.sensor.thickness ?? undefined }
    : undefined;
  if (pixels && 'name' in pixels)
    return { name: pixels.name, config: { pixel1, pixel2, orientation, ...pixels.settings, sensor } };
  const name = spline || pixels ? undefined : pyfaiDetectorName(geometry, shape);
  const grid = { pixel1, pixel2, orientation, max_shape: name ? undefined : shape, splineFile: spline ?? undefined };
  if (!pixels) return { name: name ?? 'Detector', config: { ...grid, sensor } };
  return {
    name: 'NexusDetector',
    // The sensor is in the file. Named here, pyFAI 2026.5 would drop it and the parallax with it.
    config: { filename: pixels.path, orientation: orientation && 3 },
    restated: pixels.isRestated
      ? { ...grid, splineFile: undefined, splinefile: grid.splineFile, sensor, modules }
      : undefined,
  };
}

function detectorLines({ name, config, restated }: PyfaiDetectorEntry): string[] {
  return [
    ...(restated ? [`# Fiducial modules: ${asciiJson(restated)}`] : []),
    `Detector: ${name}`,
    `Detector_config: ${asciiJson(config)}`,
  ];
}

/** Version 2.1, which more releases of pyFAI read, unless parallax needs 3 or there is no orientation. Numbers keep every digit. */
export function formatPoni(
  geometry: Poni,
  shape: Shape,
  comment = 'Written by Fiducial',
  pixels?: DetectorFile | NamedDetector,
  caveats: Notice[] = [],
  splineText?: string,
): string {
  const { parallax, wavelength } = geometry;
  return [
    `# ${asciiLine(comment)}. Axis 1 is rows and axis 2 is columns; units are metres and radians.`,
    ...noticeComments(caveats, '#'),
    ...(geometry.fittedAt ? [`# ${fittedAtKey}: ${JSON.stringify(geometry.fittedAt)}`] : []),
    ...(geometry.absorbedSigma ? [`# ${absorbedKey}: ${JSON.stringify(geometry.absorbedSigma)}`] : []),
    ...(splineText === undefined ? [] : [`# ${splineKey}: ${splineDigest(splineText)}`]),
    `poni_version: ${parallax ? 3 : statesOrientation(geometry) ? 2.1 : 2}`,
    ...detectorLines(pyfaiDetectorEntry(geometry, shape, pixels)),
    `Distance: ${geometry.distance}`,
    `Poni1: ${geometry.poni1}`,
    `Poni2: ${geometry.poni2}`,
    `Rot1: ${geometry.rot1}`,
    `Rot2: ${geometry.rot2}`,
    `Rot3: ${geometry.rot3}`,
    ...(wavelength === null ? [] : [`Wavelength: ${wavelength}`]),
    ...(parallax ? ['Parallax: True'] : []),
    '',
  ].join('\n');
}
