// Where a pixel lies: its distortion, then its module, then parallax. native/geometry/placement.hpp is the same in C++.
// Arguments called `row` and `column` are indices, with centres at whole numbers. A Point counts from the outer corner.
import type { Point } from '../../../model/recipe.ts';
import type { Panel, Parallax, Placement } from '../../base/native/geometry.ts';
import { dot, lengthOf, scaled, stepped, type Vector } from '../../../model/geometry/vector.ts';
import { facetOf, isShaped, pointOnShape, positionOnShape, type Facet } from './shaped-panels.ts';

const clamped = (value: number, most: number): number => Math.max(0, Math.min(most, value));

export function holds(
  { top, left, height, width }: Pick<Panel, 'top' | 'left' | 'height' | 'width'>,
  point: Point,
): boolean {
  return point.row >= top && point.row < top + height && point.column >= left && point.column < left + width;
}

/** Between free panels, it is one that lies nowhere: all its positions are NaN. */
export function panelAt({ modules, plane, hasFreePanels }: Placement, point: Point): Panel {
  const found = modules.find((module) => holds(module, point));
  return found ?? (hasFreePanels ? { ...plane, corner: [NaN, NaN, NaN] } : plane);
}

/** Where a point of the image belongs on the regular grid. Beyond the image, the edge's displacement holds. */
export function undistorted(placement: Pick<Placement, 'distortion' | 'rows' | 'columns'>, point: Point): Point {
  const { distortion, rows, columns } = placement;
  if (!distortion) return point;
  const [row, column] = [clamped(point.row, rows), clamped(point.column, columns)];
  const [top, left] = [Math.min(Math.floor(row), rows - 1), Math.min(Math.floor(column), columns - 1)];
  const first = top * (columns + 1) + left;
  const between = (map: Float32Array): number => {
    const along = (at: number): number => (map[at] ?? 0) * (left + 1 - column) + (map[at + 1] ?? 0) * (column - left);
    return along(first) * (top + 1 - row) + along(first + columns + 1) * (row - top);
  };
  return { row: point.row + between(distortion.row), column: point.column + between(distortion.column) };
}

function distorted(placement: Placement, target: Point): Point {
  let point = target;
  for (let pass = 0; placement.distortion && pass < 8; pass++) {
    const { row, column } = undistorted(placement, point);
    point = { row: point.row + target.row - row, column: point.column + target.column - column };
  }
  return point;
}

/** How far outward of its entry a ray's signal is centred, in metres, given the tangent of its angle of incidence. */
export function parallaxShift({ attenuation, thickness }: Parallax, tangent: number): number {
  const secant = Math.sqrt(1 + tangent * tangent);
  const depth = attenuation * thickness * secant;
  return (tangent / secant / attenuation) * (depth > 50 ? 1 : 1 - depth / Math.expm1(depth));
}

/** Moves a position along the panel, away from the foot of the normal. */
function withRadius({ normal, distance }: Facet, position: Vector, change: (radius: number) => number): Vector {
  const offset = stepped(position, normal, -distance, normal, 0);
  const radius = lengthOf(offset);
  return radius > 0 ? stepped(position, offset, change(radius) / radius - 1, offset, 0) : position;
}

/** Without distortion and parallax. The pixel that holds `owner` goes on to the point. */
export function surfaceAt(panel: Panel, point: Point, owner = point): Vector {
  if (isShaped(panel)) return positionOnShape(panel, point, owner);
  return stepped(panel.corner, panel.rowStep, point.row - panel.top, panel.columnStep, point.column - panel.left);
}

function entryOf(placement: Placement, point: Point, panel: Panel, owner: Point): Vector {
  const position = surfaceAt(panel, undistorted(placement, point), owner);
  const { parallax } = placement;
  if (!parallax) return position;
  const facet = facetOf(panel, owner);
  return withRadius(facet, position, (recorded) => {
    let entry = recorded;
    for (let pass = 0; pass < 3; pass++) entry = recorded - parallaxShift(parallax, entry / facet.distance);
    return entry;
  });
}

/** Where the ray that `point` records entered the sensor. */
export function positionOf(placement: Placement, point: Point, panel = panelAt(placement, point)): Vector {
  return entryOf(placement, point, panel, point);
}

export function positionAt(placement: Placement, row: number, column: number): Vector {
  return positionOf(placement, { row: row + 0.5, column: column + 0.5 });
}

/** In pyFAI's order: (i, j), (i+1, j), (i+1, j+1), (i, j+1). */
export function cornersAt(placement: Placement, row: number, column: number): [Vector, Vector, Vector, Vector] {
  const middle = { row: row + 0.5, column: column + 0.5 };
  const panel = panelAt(placement, middle);
  const corner = (down: number, along: number): Vector =>
    entryOf(placement, { row: row + down, column: column + along }, panel, middle);
  return [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
}

export const twoThetaOf = (v: Vector): number => Math.atan2(Math.sqrt(v[0] * v[0] + v[1] * v[1]), v[2]);
export const azimuthOf = (v: Vector): number => Math.atan2(v[0], v[1]);

export function twoThetaAt(placement: Placement, row: number, column: number): number {
  return twoThetaOf(positionAt(placement, row, column));
}

export function azimuthAt(placement: Placement, row: number, column: number): number {
  return azimuthOf(positionAt(placement, row, column));
}

/** Where the signal of a ray that enters this plane is centred. */
function recordedOn(facet: Facet, ray: Vector, parallax?: Parallax): Vector {
  const entry = scaled(ray, facet.distance / dot(ray, facet.normal));
  return parallax ? withRadius(facet, entry, (r) => r + parallaxShift(parallax, r / facet.distance)) : entry;
}

/** Where a ray meets a panel, or what would be the panel if it went on. NaN if it misses a shaped one altogether. */
export function pointOnPanel(placement: Placement, panel: Panel, ray: Vector): Point {
  const { parallax } = placement;
  if (isShaped(panel)) {
    let point = pointOnShape(panel, ray);
    // The second pass takes the normal of the pixel that records the ray.
    for (let pass = 0; parallax && pass < 2; pass++) {
      point = pointOnShape(panel, recordedOn(facetOf(panel, point), ray, parallax));
    }
    return distorted(placement, point);
  }
  const { corner, rowStep, columnStep } = panel;
  const position = recordedOn(panel, ray, parallax);
  const steps = (step: Vector): number => (dot(position, step) - dot(corner, step)) / dot(step, step);
  let [down, along] = [steps(rowStep), steps(columnStep)];
  const skew = dot(rowStep, columnStep);
  const [rowLean, columnLean] = [skew / dot(rowStep, rowStep), skew / dot(columnStep, columnStep)];
  if (Math.abs(rowLean) > 1e-12) {
    const determinant = 1 - rowLean * columnLean;
    [down, along] = [(down - rowLean * along) / determinant, (along - columnLean * down) / determinant];
  }
  return distorted(placement, { row: panel.top + down, column: panel.left + along });
}

/** On the first panel that the ray meets. */
function pointOnFreePanels(placement: Placement, ray: Vector): Point | undefined {
  let [nearest, found]: [number, Point?] = [Infinity];
  for (const panel of placement.modules) {
    if (!isShaped(panel) && dot(ray, panel.normal) <= 0) continue;
    const point = pointOnPanel(placement, panel, ray);
    if (!holds(panel, point)) continue;
    const { normal, distance } = facetOf(panel, point);
    const length = distance / dot(ray, normal);
    if (length > 0 && length < nearest) [nearest, found] = [length, point];
  }
  return found;
}

/**
 * Where a ray from the sample is recorded, on the detector or its plane. Undefined if it points away from that plane,
 * or misses every one of a detector's free panels.
 */
export function pointOfRay(placement: Placement, twoTheta: number, azimuth: number): Point | undefined {
  const { plane, modules } = placement;
  const sine = Math.sin(twoTheta);
  const ray: Vector = [sine * Math.sin(azimuth), sine * Math.cos(azimuth), Math.cos(twoTheta)];
  if (placement.hasFreePanels) return pointOnFreePanels(placement, ray);
  if (dot(ray, plane.normal) <= 0) return undefined;
  const onPlane = pointOnPanel(placement, plane, ray);
  const likeliest = modules.filter((module) => holds(module, onPlane));
  for (const module of [...likeliest, ...modules]) {
    const point = pointOnPanel(placement, module, ray);
    if (holds(module, point)) return point;
  }
  return onPlane;
}
