// Panels whose pixels are no even grid, in the laboratory: from a point to its position, and from a ray to its point.
// Points count from the outer corner of the image.
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../model/geometry/vector.ts';
import type { Point } from '../../../model/recipe.ts';
import type { CornerTable, Panel, Profiles, Surface } from '../../base/native/geometry.ts';
import { indexAtOffset, indexNear, localAt } from './surfaces.ts';

export type ShapedPanel = Panel & { surface: Surface };
export const isShaped = (panel: Panel): panel is ShapedPanel => panel.surface !== undefined;

/** The plane that a pixel lies in. */
export type Facet = Pick<Panel, 'normal' | 'distance'>;

const nowhere: Point = { row: NaN, column: NaN };
const mostSteps = 24;
/** In pixels: how far a ray may pass beside a pixel whose neighbour does not take it either. */
const widestSeam = 0.05;
const [seedCount, mostStarts] = [2048, 8];

/** Where `point` lies if the pixel that holds `owner` goes on to it. */
export function positionOnShape(panel: ShapedPanel, point: Point, owner = point): Vector {
  const { top, left, corner, rowStep, columnStep, normal, pixelSize, surface, side = 1 } = panel;
  const [row, column] = [indexNear(owner.row - top, panel.height), indexNear(owner.column - left, panel.width)];
  const [first, second, lift] = localAt(surface, row, column, point.row - top - row, point.column - left - column);
  const inPlane = stepped(corner, rowStep, first / pixelSize[0], columnStep, second / pixelSize[1]);
  return stepped(inPlane, normal, side * lift, normal, 0);
}

/** The middle of the pixel that holds `point`, or of the nearest, and the steps across that pixel. */
export function pixelOnShape(
  panel: ShapedPanel,
  point: Point,
): Record<'middle' | 'rowStep' | 'columnStep', Vector> & Point {
  const row = panel.top + indexNear(point.row - panel.top, panel.height) + 0.5;
  const column = panel.left + indexNear(point.column - panel.left, panel.width) + 0.5;
  const at = (down: number, along: number): Vector =>
    positionOnShape(panel, { row: row + down, column: column + along }, { row, column });
  const middle = at(0, 0);
  const step = (end: Vector): Vector => stepped(scaled(end, 2), middle, -2, middle, 0);
  return { row, column, middle, rowStep: step(at(0.5, 0)), columnStep: step(at(0, 0.5)) };
}

export function facetOf(panel: Panel, point: Point): Facet {
  if (!isShaped(panel)) return panel;
  const { middle, rowStep, columnStep } = pixelOnShape(panel, point);
  const normal = unit(cross(rowStep, columnStep));
  const distance = dot(middle, normal);
  return distance < 0 ? { normal: scaled(normal, -1), distance: -distance } : { normal, distance };
}

/** How many of each of two steps, which need not be at right angles, lead from `from` to the ray. */
function stepsToRay(from: Vector, first: Vector, second: Vector, ray: Vector): [number, number] {
  const volume = dot(ray, cross(first, second));
  return [dot(ray, cross(second, from)) / volume, dot(ray, cross(from, first)) / volume];
}

/** Newton's method from pixel to pixel. It ends nowhere if the ray passes between them. */
function walked(panel: ShapedPanel, ray: Vector, start: Point): Point {
  let [point, best, leastMiss] = [start, nowhere, widestSeam];
  for (let step = 0; step < mostSteps && Number.isFinite(point.row + point.column); step++) {
    const pixel = pixelOnShape(panel, point);
    point = pixel;
    // A pixel of a table need not be a parallelogram.
    for (let pass = 0; pass < ('corners' in panel.surface ? 3 : 1); pass++) {
      const [down, along] = stepsToRay(positionOnShape(panel, point, pixel), pixel.rowStep, pixel.columnStep, ray);
      point = { row: point.row + down, column: point.column + along };
      if (Math.abs(down) + Math.abs(along) > 2) break;
    }
    const isSameRow = indexNear(point.row - panel.top, panel.height) === pixel.row - 0.5 - panel.top;
    const isOwn = isSameRow && indexNear(point.column - panel.left, panel.width) === pixel.column - 0.5 - panel.left;
    const miss = isOwn ? 0 : Math.max(Math.abs(point.row - pixel.row), Math.abs(point.column - pixel.column)) - 0.5;
    if (miss < leastMiss && dot(positionOnShape(panel, point, pixel), ray) > 0) [best, leastMiss] = [point, miss];
    if (isOwn) break;
  }
  return best;
}

function onFlatProfiles(panel: ShapedPanel, { rows, columns, stagger }: Profiles, ray: Vector): Point {
  const [down, along] = stepsToRay(panel.corner, panel.rowStep, panel.columnStep, ray);
  const row = indexAtOffset(rows, down * panel.pixelSize[0]);
  const column = indexAtOffset(columns, along * panel.pixelSize[1]) - (indexNear(row, panel.height) % 2) * stagger;
  return { row: panel.top + row, column: panel.left + column };
}

/** Starts where the ray leaves the whole cylinder, which is on its hollow side. */
function onCylinder(panel: ShapedPanel, { radius, along }: NonNullable<Profiles['bend']>, ray: Vector): Point {
  const { top, left, height, width, corner, normal, pixelSize } = panel;
  const isRows = along === 'rows';
  const [bent, straight] = isRows ? [panel.rowStep, panel.columnStep] : [panel.columnStep, panel.rowStep];
  const across = cross(straight, normal);
  const tangent = scaled(across, lengthOf(bent) / dot(across, bent));
  const [x, y] = [-dot(corner, tangent), radius - dot(corner, normal)];
  const [dx, dy] = [dot(ray, tangent), dot(ray, normal)];
  const [square, half] = [dx * dx + dy * dy, x * dx + y * dy];
  const length = (Math.sqrt(half * half - square * (x * x + y * y - radius * radius)) - half) / square;
  const perPixel = pixelSize[isRows ? 0 : 1] / radius;
  const middle = (isRows ? height : width) / 2;
  const turned = Math.atan2(x + length * dx, y + length * dy) - middle * perPixel;
  const index = middle + Math.atan2(Math.sin(turned), Math.cos(turned)) / perPixel;
  return walked(panel, ray, isRows ? { row: top + index, column: left } : { row: top, column: left + index });
}

/** Points that are spread evenly over a panel, with its corners among them. */
export function pointsOver({ top, left, height, width }: Panel, count: number): Point[] {
  const stride = Math.max(1, Math.sqrt((height * width) / count));
  const spread = (first: number, length: number): number[] => {
    const steps = Math.max(1, Math.ceil(length / stride));
    return Array.from({ length: steps + 1 }, (_, step) => first + (step * length) / steps);
  };
  return spread(top, height).flatMap((row) => spread(left, width).map((column) => ({ row, column })));
}

const seedsOfTables = new WeakMap<CornerTable, { point: Point; local: Vector }[]>();

/** A table may hold many modules, so the search starts from the pixels that lie nearest to the ray. */
function onTable(panel: ShapedPanel, table: CornerTable, ray: Vector): Point {
  const { top, left, height, width, corner, rowStep, columnStep, normal, side = 1 } = panel;
  const seeds =
    seedsOfTables.get(table) ??
    pointsOver({ ...panel, top: 0, left: 0 }, seedCount)
      .map(({ row, column }) => ({ row: indexNear(row, height), column: indexNear(column, width) }))
      .map((point) => ({ point, local: localAt(table, point.row, point.column, 0.5, 0.5) }))
      .filter(({ local }) => Number.isFinite(lengthOf(local)));
  seedsOfTables.set(table, seeds);

  const axes = [unit(rowStep), unit(columnStep), scaled(normal, side)] as const;
  const inFrame = (vector: Vector): Vector => [dot(vector, axes[0]), dot(vector, axes[1]), dot(vector, axes[2])];
  const [origin, direction] = [inFrame(corner), inFrame(ray)];
  const nearness = seeds.map(({ local }) => {
    const [a, b, c] = [origin[0] + local[0], origin[1] + local[1], origin[2] + local[2]];
    return (a * direction[0] + b * direction[1] + c * direction[2]) / Math.sqrt(a * a + b * b + c * c);
  });
  let beyond = nowhere;
  for (let start = 0; start < mostStarts; start++) {
    const nearest = nearness.indexOf(Math.max(...nearness));
    const seed = seeds[nearest]?.point;
    if (!seed) break;
    nearness[nearest] = -Infinity;
    const point = walked(panel, ray, { row: top + seed.row, column: left + seed.column });
    if (point.row >= top && point.row <= top + height && point.column >= left && point.column <= left + width)
      return point;
    if (Number.isNaN(beyond.row)) beyond = point;
  }
  return beyond;
}

/** Beyond the panel, its outer pixels go on. NaN if the ray meets neither. */
export function pointOnShape(panel: ShapedPanel, ray: Vector): Point {
  const { surface } = panel;
  if ('corners' in surface) return onTable(panel, surface, ray);
  if (surface.bend) return onCylinder(panel, surface.bend, ray);
  return dot(ray, panel.normal) > 0 ? onFlatProfiles(panel, surface, ray) : nowhere;
}
