import type { Guide } from '../../../contract/view.ts';
import type { Geometry } from '../../../model/geometry/geometry.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { Distortion, Panel, Placement, RingProfile } from '../../base/native/geometry.ts';
import { pixelAngleOf, placementOf, requireFittingShape } from './placement.ts';
import { panelAt, pointOfRay } from './positions.ts';

const ringCount = 6;
const peakHalfWidth = 8;
const azimuthSteps = 720;
const samples = 1e6;

/** The angles of the peaks that stand highest above their surroundings. */
function strongestRings({ mean, firstAngle, angleStep }: RingProfile): number[] {
  const peaks = mean.flatMap((level, bin) => {
    const around = mean.slice(Math.max(0, bin - peakHalfWidth), bin + peakHalfWidth + 1);
    const [before = NaN, after = NaN] = [mean[bin - 1], mean[bin + 1]];
    if (bin < peakHalfWidth || level !== Math.max(...around) || !(level > before && level >= after)) return [];
    const floor = Math.max(Math.min(...around.slice(0, peakHalfWidth)), Math.min(...around.slice(peakHalfWidth)));
    // The top of the parabola through three bins.
    const shift = (before - after) / (2 * (before - 2 * level + after));
    return { height: level - floor, angle: firstAngle + (bin + shift) * angleStep };
  });
  return peaks
    .sort((a, b) => b.height - a.height)
    .slice(0, ringCount)
    .map(({ angle }) => angle);
}

/** The angles 2θ of the rings that stand out most in an image. */
export function strongestRingsIn(placement: Placement, image: Float32Array): number[] {
  return strongestRings(native.profileRings({ placement, image, pixelAngle: pixelAngleOf(placement), samples }));
}

/** Keeps points within a few detector sizes, since a steep cone meets the plane arbitrarily far away. */
function isNear({ rows, columns }: Placement, point: Point | undefined): point is Point {
  return point !== undefined && Math.hypot(point.row, point.column) < 20 * (rows + columns);
}

/** Whether an arc would go on with a step far longer than its last, as between the modules of one table. */
function isJump(arc: Point[] | undefined, next: Point | undefined): boolean {
  const [before, last] = [arc?.at(-2), arc?.at(-1)];
  if (!before || !last || !next) return false;
  const between = (a: Point, b: Point): number => Math.hypot(a.row - b.row, a.column - b.column);
  return between(last, next) > 3 * between(before, last) + 2;
}

export function arcsOf(placement: Placement, twoTheta: number): Point[][] {
  const arcs: Point[][] = [[]];
  let panel: Panel | undefined;
  for (let step = 0; step <= azimuthSteps; step++) {
    const point = pointOfRay(placement, twoTheta, (2 * Math.PI * step) / azimuthSteps);
    // Neighbours on a ring may be far apart in the array.
    const next = point && placement.hasFreePanels ? panelAt(placement, point) : undefined;
    if (next !== panel || (next?.surface && isJump(arcs.at(-1), point))) arcs.push([]);
    panel = next;
    if (isNear(placement, point)) arcs.at(-1)?.push(point);
    else arcs.push([]);
  }
  return arcs.filter((arc) => arc.length > 1);
}

export function beamOf(placement: Placement): Point | null {
  const beam = pointOfRay(placement, 0, 0);
  return isNear(placement, beam) ? beam : null;
}

/** Draws each geometry's rings at the angles that the best-fitting one finds, so that they can be compared. */
export function traceGuides(
  geometries: Geometry[],
  shape: Shape,
  image: Float32Array,
  distortion?: Distortion,
): Guide[] {
  const candidates = geometries.map((geometry) => {
    requireFittingShape(geometry, shape);
    const placement = placementOf(geometry, shape, distortion);
    return {
      placement,
      profile: native.profileRings({ placement, image, pixelAngle: pixelAngleOf(placement), samples }),
    };
  });
  const best = candidates.reduce((a, b) => (b.profile.explained > a.profile.explained ? b : a));
  const angles = strongestRings(best.profile);
  return candidates.map(({ placement, profile }) => ({
    beam: beamOf(placement),
    rings: angles.map((angle) => arcsOf(placement, angle)),
    ringShare: profile.explained,
  }));
}
