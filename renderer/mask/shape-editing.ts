import { angleAbout, bandCorners, distanceBetween, distanceToSegment } from '../../electron/model/mask/shapes.ts';
import type { Point } from '../../electron/model/recipe.ts';
import type { MaskShape } from '../../electron/model/recipe/mask.ts';

type OfKind<Kind extends MaskShape['kind']> = MaskShape & { kind: Kind };
export type Box = OfKind<'rectangle' | 'ellipse'>;
type Sector = OfKind<'sector'>;

const tenths = (value: number): number => Math.round(value * 10) / 10;
export const vertexAt = ({ row, column }: Point): Point => ({ row: tenths(row), column: tenths(column) });

/** Boxes snap to pixel edges, so that their numbers are whole. Undefined for one that holds no pixel. */
export function boxBetween(kind: Box['kind'], from: Point, to: Point, { square = false } = {}): Box | undefined {
  const [top, left] = [Math.round(from.row), Math.round(from.column)];
  let [height, width] = [Math.round(to.row) - top, Math.round(to.column) - left];
  if (square) {
    const side = Math.max(Math.abs(height), Math.abs(width));
    [height, width] = [height < 0 ? -side : side, width < 0 ? -side : side];
  }
  if (height === 0 || width === 0) return undefined;
  return {
    kind,
    top: Math.min(top, top + height),
    left: Math.min(left, left + width),
    height: Math.abs(height),
    width: Math.abs(width),
  };
}

/** A line's end, which with `straight` shares its row or its column with the other end. */
export function lineEnd(other: Point, point: Point, straight: boolean): Point {
  if (!straight) return vertexAt(point);
  const isLevel = Math.abs(point.column - other.column) > Math.abs(point.row - other.row);
  return isLevel ? { ...other, column: tenths(point.column) } : { ...other, row: tenths(point.row) };
}

/** The sector with opposite corners at two points. `turned` is the signed angle from the one to the other. */
export function sectorBetween(centre: Point, from: Point, to: Point, turned: number): Sector {
  const radii = [from, to].map((corner) => tenths(distanceBetween(centre, corner)));
  const inner = Math.min(...radii);
  const sweep = Math.max(0.1, Math.min(360, tenths(Math.abs(turned))));
  const start = sweep === 360 ? 0 : tenths(angleAbout(centre, turned < 0 ? to : from));
  return { kind: 'sector', centre, inner, outer: Math.max(...radii, inner + 1), start, sweep };
}

function onCircle({ row, column }: Point, radius: number, degrees: number): Point {
  const angle = (degrees * Math.PI) / 180;
  return { row: row + radius * Math.sin(angle), column: column + radius * Math.cos(angle) };
}

function arc(centre: Point, radius: number, start: number, sweep: number): Point[] {
  const steps = Math.ceil(sweep);
  return Array.from({ length: steps + 1 }, (_, step) => onCircle(centre, radius, start + (sweep * step) / steps));
}

/** The points by which a shape is reshaped. A box's go round. */
export function handlesOf(shape: MaskShape): Point[] {
  if ('points' in shape) return shape.points;
  if (shape.kind === 'line') return [shape.from, shape.to];
  if (shape.kind === 'sector') {
    const { centre, inner, outer, start, sweep } = shape;
    const middle = (inner + outer) / 2;
    const places = [
      [outer, start + sweep / 2],
      [inner, start + sweep / 2],
      [middle, start + sweep],
      [middle, start],
    ] as const;
    return places.map(([radius, angle]) => onCircle(centre, radius, angle));
  }
  const { top, left, height, width } = shape;
  return [
    { row: top, column: left },
    { row: top, column: left + width },
    { row: top + height, column: left + width },
    { row: top + height, column: left },
  ];
}

/** A closed path round the shape; for a stroke, its track. */
export function outlineOf(shape: MaskShape): Point[] {
  if (shape.kind === 'line') return bandCorners(shape.from, shape.to, shape.width);
  if (shape.kind === 'sector') {
    const { centre, inner, outer, start, sweep } = shape;
    return [...arc(centre, outer, start, sweep), ...arc(centre, inner, start, sweep).reverse()];
  }
  if (shape.kind !== 'ellipse') return handlesOf(shape);
  return arc({ row: 1, column: 1 }, 1, 0, 360).map(({ row, column }) => ({
    row: shape.top + (row * shape.height) / 2,
    column: shape.left + (column * shape.width) / 2,
  }));
}

function withSectorHandleAt(shape: Sector, handle: number, point: Point): Sector {
  const { centre, inner, outer, start, sweep } = shape;
  const radius = tenths(distanceBetween(centre, point));
  const turned = tenths(angleAbout(centre, point, start));
  if (handle === 0) return radius > inner ? { ...shape, outer: radius } : shape;
  if (handle === 1) return radius < outer ? { ...shape, inner: radius } : shape;
  if (handle === 2) return { ...shape, sweep: turned || 360 };
  return { ...shape, start: tenths(angleAbout(centre, point)), sweep: tenths((sweep - turned + 360) % 360) || 360 };
}

/** `even` keeps a box square, and a line level or upright. */
export function withHandleAt(shape: MaskShape, handle: number, point: Point, even: boolean): MaskShape {
  if ('points' in shape) return { ...shape, points: shape.points.with(handle, vertexAt(point)) };
  if (shape.kind === 'sector') return withSectorHandleAt(shape, handle, point);
  if (shape.kind === 'line') {
    const { from, to } = shape;
    return handle === 0 ? { ...shape, from: lineEnd(to, point, even) } : { ...shape, to: lineEnd(from, point, even) };
  }
  return { ...shape, ...boxBetween(shape.kind, handlesOf(shape)[(handle + 2) % 4] ?? point, point, { square: even }) };
}

export function moved(shape: MaskShape, by: Point): MaskShape {
  const add = (at: number, step: number): number => Number((at + step).toFixed(9));
  const move = ({ row, column }: Point): Point => ({ row: add(row, by.row), column: add(column, by.column) });
  if ('points' in shape) return { ...shape, points: shape.points.map(move) };
  if (shape.kind === 'line') return { ...shape, from: move(shape.from), to: move(shape.to) };
  if (shape.kind === 'sector') return { ...shape, centre: move(shape.centre) };
  return { ...shape, top: add(shape.top, by.row), left: add(shape.left, by.column) };
}

function polygonHolds(points: Point[], { row, column }: Point): boolean {
  const crossings = points.filter((from, index) => {
    const to = points.at(index - 1) ?? from;
    const along = (row - from.row) / (to.row - from.row);
    return from.row > row !== to.row > row && column < from.column + along * (to.column - from.column);
  });
  return crossings.length % 2 === 1;
}

/** The distance to each side of a closed path, the first of which ends at its first point. */
export const distancesToSides = (path: Point[], point: Point): number[] =>
  path.map((to, index) => distanceToSegment(point, path.at(index - 1) ?? to, to));

export function holds(shape: MaskShape, point: Point): boolean {
  switch (shape.kind) {
    case 'polygon':
    case 'line':
      return polygonHolds(outlineOf(shape), point);
    case 'stroke':
      return shape.points.some(
        (from, index) => distanceToSegment(point, from, shape.points[index + 1] ?? from) <= shape.width / 2,
      );
    case 'sector': {
      const radius = distanceBetween(shape.centre, point);
      return (
        radius >= shape.inner && radius <= shape.outer && angleAbout(shape.centre, point, shape.start) < shape.sweep
      );
    }
    default: {
      const y = (2 * (point.row - shape.top)) / shape.height - 1;
      const x = (2 * (point.column - shape.left)) / shape.width - 1;
      return (shape.kind === 'ellipse' ? Math.hypot(x, y) : Math.max(Math.abs(x), Math.abs(y))) <= 1;
    }
  }
}

/** Whether a point is in the shape or within `reach` of it, so that a thin one can be picked up. */
export function touches(shape: MaskShape, point: Point, reach: number): boolean {
  if (shape.kind === 'stroke') return holds({ ...shape, width: shape.width + 2 * reach }, point);
  return holds(shape, point) || distancesToSides(outlineOf(shape), point).some((distance) => distance <= reach);
}
