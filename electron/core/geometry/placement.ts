import { FiducialError } from '../../contract/errors.ts';
import type { Geometry, Shape } from '../../contract/recipe.ts';
import { reversedAxes, type Module } from '../../contract/recipe/geometry.ts';
import { attenuationCoefficient, photonEnergy } from '../beam-path/attenuation.ts';
import { offerModels } from '../detectors/choose-model.ts';
import type { Distortion, Panel, Parallax, Placement, Vector } from '../native/geometry.ts';
import { lengthOf, scaled, stepped } from './vector.ts';

export { pointOfRay, twoThetaAt } from './positions.ts';

/** The detector's axes 1 and 2 and its normal, in the laboratory: the columns of pyFAI's rotation. */
function detectorAxes({ rot1, rot2, rot3 }: Geometry): [Vector, Vector, Vector] {
  const [c1, c2, c3] = [Math.cos(rot1), Math.cos(rot2), Math.cos(rot3)];
  const [s1, s2, s3] = [Math.sin(rot1), Math.sin(rot2), Math.sin(rot3)];
  return [
    [c2 * c3, c2 * s3, s2],
    [c3 * s1 * s2 - c1 * s3, c1 * c3 + s1 * s2 * s3, -c2 * s1],
    [-(c1 * c3 * s2 + s1 * s3), c3 * s1 - c1 * s2 * s3, c1 * c2],
  ];
}

export function requireFittingShape({ shape, source, detector, modules }: Geometry, [rows, columns]: Shape): void {
  const frames = (): string => `the frames are ${rows} × ${columns} (rows × columns).${offerModels([rows, columns])}`;
  if (shape && (shape[0] !== rows || shape[1] !== columns)) {
    const described = `a detector${detector ? ` (${detector})` : ''} of ${shape[0]} × ${shape[1]} pixels`;
    throw new FiducialError('shape-mismatch', `${source}: describes ${described}, but ${frames()}`);
  }
  const outside = modules?.findIndex(({ top, left, height, width }) => top + height > rows || left + width > columns);
  if (outside !== undefined && outside >= 0) {
    throw new FiducialError('shape-mismatch', `${source}: module ${outside + 1} lies outside the frames: ${frames()}`);
  }
}

function movedPanel(plane: Panel, module: Module): Panel {
  const { top, left, height, width, shiftRow, shiftColumn, rotation, shiftNormal } = module;
  const { corner, rowStep, columnStep, normal } = plane;
  const centre = stepped(corner, rowStep, top + height / 2 + shiftRow, columnStep, left + width / 2 + shiftColumn);
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const aspect = lengthOf(rowStep) / lengthOf(columnStep);
  const down = stepped([0, 0, 0], rowStep, cosine, columnStep, sine * aspect);
  const along = stepped([0, 0, 0], rowStep, -sine / aspect, columnStep, cosine);
  return {
    ...{ top, left, height, width },
    corner: stepped(stepped(centre, down, -height / 2, along, -width / 2), normal, shiftNormal, normal, 0),
    rowStep: down,
    columnStep: along,
    normal,
    distance: plane.distance + shiftNormal,
  };
}

function parallaxOf({ parallax, sensor, wavelength, source }: Geometry): Parallax | undefined {
  if (!parallax) return undefined;
  if (!sensor || wavelength === null) {
    throw new FiducialError(
      'bad-option',
      `${source}: parallax needs the ${sensor ? 'wavelength' : "sensor's material"}.`,
    );
  }
  // A PONI's parallax means pyFAI's coefficients, even where better ones are known.
  const attenuation = attenuationCoefficient(sensor.material, photonEnergy(wavelength), 'pyfai');
  return { attenuation, thickness: sensor.thickness ?? Infinity };
}

/** Where the pixels of an array in file order lie. The orientation is applied here and nowhere else. */
export function placementOf(geometry: Geometry, [rows, columns]: Shape, distortion?: Distortion): Placement {
  const { distance, poni1, poni2, pixel1, pixel2, modules = [] } = geometry;
  const [axis1, axis2, normal] = detectorAxes(geometry);
  const reversed = reversedAxes(geometry);
  const along1 = (reversed.rows ? rows * pixel1 : 0) - poni1;
  const along2 = (reversed.columns ? columns * pixel2 : 0) - poni2;
  const corner = stepped(scaled(normal, distance), axis1, along1, axis2, along2);
  const rowStep = scaled(axis1, reversed.rows ? -pixel1 : pixel1);
  const columnStep = scaled(axis2, reversed.columns ? -pixel2 : pixel2);
  const plane = { top: 0, left: 0, height: rows, width: columns, corner, rowStep, columnStep, normal, distance };
  return {
    firstPixel: stepped(corner, rowStep, 0.5, columnStep, 0.5),
    rowStep,
    columnStep,
    distance,
    rows,
    columns,
    plane,
    modules: modules.map((module) => movedPanel(plane, module)),
    distortion,
    parallax: parallaxOf(geometry),
  };
}

/** The modules, or the whole detector as one panel. */
export function panelsOf({ modules, plane }: Placement): Panel[] {
  return modules.length > 0 ? modules : [plane];
}
