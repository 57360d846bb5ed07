import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels, reversedAxes, type DetectorPanel } from '../../../model/geometry/detector.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { layoutFault, nameOfPanel } from '../../../model/geometry/layout.ts';
import { detectorAxes, withoutMotions } from '../../../model/geometry/motions.ts';
import { geometryOf, type Poni } from '../../../model/geometry/poni.ts';
import { lengthOf, scaled, stepped } from '../../../model/geometry/vector.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { Distortion, Panel, Parallax, Placement } from '../../base/native/geometry.ts';
import { attenuationCoefficient, photonEnergy } from '../attenuation.ts';
import { offerModels } from '../catalogue/choose-model.ts';
import { placePanels } from './panel-frames.ts';
import { isShaped, pixelOnShape, pointsOver } from './shaped-panels.ts';

export { pointOfRay, twoThetaAt } from './positions.ts';

/** In metres. A panel whose plane comes nearer to the sample is seen edge on. */
const leastDistance = 1e-6;

const refusal = ({ source }: Geometry, fault: string): FiducialError =>
  new FiducialError('bad-option', `${source}: ${fault}.`);

/** Refuses the first panel of which `faultOf` has something to say. */
function requireOfPanels(geometry: Geometry, faultOf: (panel: DetectorPanel, index: number) => string | false): void {
  geometry.detector.panels.forEach((panel, index) => {
    const fault = faultOf(panel, index);
    if (fault) throw refusal(geometry, `${nameOfPanel(panel, index)} ${fault}`);
  });
}

function requireOneArray(geometry: Geometry): void {
  const fault = layoutFault(geometry.detector);
  if (fault) throw refusal(geometry, fault);
  requireOfPanels(
    geometry,
    ({ part }) =>
      part > 0 && `lies in a file of its own (part ${part}), and only frames can say where that lies in their array`,
  );
}

/** Refuses a detector that does not describe an array of this shape, each pixel at most once. */
export function requireFittingShape(geometry: Geometry, [rows, columns]: Shape): void {
  requireOneArray(geometry);
  const { source, detector } = geometry;
  const { shape, name, panels } = detector;
  const frames = (): string => `the frames are ${rows} × ${columns} (rows × columns).${offerModels([rows, columns])}`;
  if (shape && (shape[0] !== rows || shape[1] !== columns)) {
    const described = `a detector${name ? ` (${name})` : ''} of ${shape[0]} × ${shape[1]} pixels`;
    throw new FiducialError('shape-mismatch', `${source}: describes ${described}, but ${frames()}`);
  }
  panels.forEach((panel, index) => {
    if (panel.top + panel.height <= rows && panel.left + panel.width <= columns) return;
    const outside = nameOfPanel(panel, index);
    throw new FiducialError('shape-mismatch', `${source}: ${outside} lies outside the frames: ${frames()}`);
  });
}

function parallaxOf({ detector: { parallax, sensor }, beam: { wavelength }, source }: Geometry): Parallax | undefined {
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

/** The whole array as one flat panel. The orientation is applied here and nowhere else. */
function planeOf({ detector, pose }: Geometry, [rows, columns]: Shape): Panel {
  const { distance, poni1, poni2 } = pose;
  const { pixelSize } = detector;
  const [pixel1, pixel2] = pixelSize;
  const [axis1, axis2, normal] = detectorAxes(pose);
  const reversed = reversedAxes(detector);
  const along1 = (reversed.rows ? rows * pixel1 : 0) - poni1;
  const along2 = (reversed.columns ? columns * pixel2 : 0) - poni2;
  const corner = stepped(scaled(normal, distance), axis1, along1, axis2, along2);
  const rowStep = scaled(axis1, reversed.rows ? -pixel1 : pixel1);
  const columnStep = scaled(axis2, reversed.columns ? -pixel2 : pixel2);
  return { top: 0, left: 0, height: rows, width: columns, corner, rowStep, columnStep, normal, distance, pixelSize };
}

function place(geometry: Geometry, shape: Shape, distortion?: Distortion): Placement {
  const { detector } = geometry;
  const plane = planeOf(withoutMotions(geometry), shape);
  const { corner, rowStep, columnStep, distance } = plane;
  return {
    firstPixel: stepped(corner, rowStep, 0.5, columnStep, 0.5),
    rowStep,
    columnStep,
    distance,
    rows: shape[0],
    columns: shape[1],
    plane,
    modules: detector.panels.length > 0 ? placePanels(detector, plane) : [],
    hasFreePanels: hasFreePanels(detector),
    distortion,
    parallax: parallaxOf(geometry),
  };
}

/** Where the pixels of an array in file order lie. */
export function placementOf(geometry: Geometry, shape: Shape, distortion?: Distortion): Placement {
  requireOneArray(geometry);
  const placement = place(geometry, shape, distortion);
  requireOfPanels(
    geometry,
    ({ pixels }, index) =>
      // A table's pixels need not lie near the plane of its frame.
      pixels.kind !== 'corners' &&
      !((placement.modules[index]?.distance ?? 0) >= leastDistance) &&
      'lies in a plane through the sample, or has been moved past it, so that no ray meets its face',
  );
  return placement;
}

/** Refuses no pose, as a fit may try any on its way. */
export function placementOfPoni(poni: Poni, shape: Shape, distortion?: Distortion): Placement {
  return place(geometryOf(poni), shape, distortion);
}

/** The modules, or the whole detector as one panel. */
export function panelsOf({ modules, plane }: Placement): Panel[] {
  return modules.length > 0 ? modules : [plane];
}

/** The angle that a pixel's shorter side takes up: at the foot of the normal, or amid the finest of free panels. */
export function pixelAngleOf({ plane, modules, hasFreePanels }: Placement): number {
  if (!hasFreePanels) return Math.min(...plane.pixelSize) / plane.distance;
  const angles = modules.map((panel) => {
    const { corner, rowStep, columnStep, height, width, pixelSize } = panel;
    if (!isShaped(panel)) {
      return Math.min(...pixelSize) / lengthOf(stepped(corner, rowStep, height / 2, columnStep, width / 2));
    }
    const sampled = pointsOver(panel, 16)
      .map((point) => pixelOnShape(panel, point))
      .map((pixel) => Math.min(lengthOf(pixel.rowStep), lengthOf(pixel.columnStep)) / lengthOf(pixel.middle))
      .filter((angle) => angle > 0)
      .sort((a, b) => a - b);
    return sampled[sampled.length >> 1] ?? Math.min(...pixelSize) / plane.distance;
  });
  return Math.min(...angles);
}
