// Where a ray lands on a screen. native/geometry/assembled.cpp is the same in C++.
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../model/geometry/vector.ts';
import type { Point } from '../../../model/recipe.ts';
import type { Screen } from '../../base/native/assembled.ts';
import type { Placement } from '../../base/native/geometry.ts';
import type { AssembledOptions } from './assembled.ts';
import { panelsOf, pixelAngleOf } from './placement.ts';
import { positionOf } from './positions.ts';
import { pointsOver } from './shaped-panels.ts';

const degree = Math.PI / 180;
/** Up to these angles from its normal, the detector's plane serves: for panels that lie in it, and for any. */
const [widestInPlane, widestOffPlane] = [80 * degree, 50 * degree];

/** In cells from the screen's corner. Undefined for a ray that the screen leaves out. */
export function pointOnScreen(screen: Screen, ray: Vector): Point | undefined {
  const { corner, rowStep, columnStep, normal, distance, projection, leastCosine } = screen;
  const [length, ahead] = [lengthOf(ray), dot(ray, normal)];
  if (!(ahead > leastCosine * length)) return undefined;
  const scale = distance / (projection === 'plane' ? ahead : (length + ahead) / 2);
  const steps = (step: Vector): number => (scale * dot(ray, step) - dot(corner, step)) / dot(step, step);
  return { row: steps(rowStep), column: steps(columnStep) };
}

function raysOver(placement: Placement): Vector[] {
  const panels = panelsOf(placement);
  return panels
    .flatMap((panel) => pointsOver(panel, 1000 / panels.length).map((point) => positionOf(placement, point, panel)))
    .filter((position) => lengthOf(position) > 0)
    .map(unit);
}

const widestFrom = (axis: Vector, rays: Vector[]): number =>
  Math.acos(
    Math.max(
      -1,
      rays.reduce((least, ray) => Math.min(least, dot(ray, axis)), 1),
    ),
  );

/** The direction from which the furthest ray is nearest. For a whole cylinder, that is its axis. */
function middleOf(rays: Vector[]): Vector {
  const count = 400;
  const spread = Array.from({ length: count }, (_, at): Vector => {
    const [height, turn] = [1 - (2 * at + 1) / count, at * Math.PI * (3 - Math.sqrt(5))];
    const radius = Math.sqrt(1 - height ** 2);
    return [height, radius * Math.cos(turn), radius * Math.sin(turn)];
  });
  const best = spread
    .map((axis) => ({ axis, widest: widestFrom(axis, rays) }))
    .reduce((a, b) => (b.widest < a.widest ? b : a));
  // The mean keeps a symmetric detector symmetric, so it need not be quite the best.
  const mean = unit(rays.reduce((sum, ray) => stepped(sum, ray, 1, ray, 0), [0, 0, 0]));
  return widestFrom(mean, rays) < Math.min(best.widest + 20 * degree, 120 * degree) ? mean : best.axis;
}

/** The screen that shows all of a detector with the least distortion, and its rows the way that they run in the array. */
export function screenFor(placement: Placement): Pick<AssembledOptions, 'onto' | 'projection'> {
  const { plane, modules } = placement;
  const rays = raysOver(placement);
  const isInPlane = modules.every(({ normal }) => dot(normal, plane.normal) > Math.cos(5 * degree));
  if (widestFrom(plane.normal, rays) < (isInPlane ? widestInPlane : widestOffPlane)) return { projection: 'plane' };
  const normal = middleOf(rays);
  // The plane's axes, turned the shortest way.
  const [between, nearness] = [stepped(normal, plane.normal, 1, normal, 0), 1 + dot(normal, plane.normal)];
  const across = (step: Vector, by: Vector, share: number): Vector => unit(stepped(step, by, -share, by, 0));
  const down =
    nearness > 1e-6
      ? across(plane.rowStep, between, dot(plane.rowStep, normal) / nearness)
      : across(plane.rowStep, normal, dot(plane.rowStep, normal));
  const hand = Math.sign(dot(cross(plane.rowStep, plane.columnStep), plane.normal));
  const cell = pixelAngleOf(placement);
  const [rowStep, columnStep] = [scaled(down, cell), scaled(cross(normal, down), hand * cell)];
  return { projection: 'stereographic', onto: { corner: normal, rowStep, columnStep, normal, distance: 1 } };
}
