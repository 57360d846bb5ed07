// Geometry of mask shapes that the page and the engine share.
import type { Point } from '../recipe/basics.ts';

/** The corners of a band about a segment, going round. */
export function bandCorners(from: Point, to: Point, width: number): Point[] {
  const scale = width / 2 / (Math.hypot(to.row - from.row, to.column - from.column) || 1);
  const [down, right] = [(to.column - from.column) * scale, (from.row - to.row) * scale];
  const beside = ({ row, column }: Point, side: number): Point => ({
    row: row + side * down,
    column: column + side * right,
  });
  return [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)];
}

/** From 0 up to 360 degrees, from rising columns towards rising rows. */
export function angleAbout(centre: Point, { row, column }: Point, start = 0): number {
  const degrees = (Math.atan2(row - centre.row, column - centre.column) * 180) / Math.PI - start;
  return ((degrees % 360) + 360) % 360;
}

export const distanceBetween = (a: Point, b: Point): number => Math.hypot(a.row - b.row, a.column - b.column);

export function distanceToSegment(point: Point, from: Point, to: Point): number {
  const [down, right] = [to.row - from.row, to.column - from.column];
  const projected = ((point.row - from.row) * down + (point.column - from.column) * right) / (down ** 2 + right ** 2);
  const along = Math.max(0, Math.min(1, projected || 0));
  return distanceBetween(point, { row: from.row + along * down, column: from.column + along * right });
}

/** Fewer points that stay within `tolerance` of the path: the method of Ramer, Douglas and Peucker. */
export function simplified(points: Point[], tolerance: number): Point[] {
  const kept = new Set([0, points.length - 1]);
  const stretches: [number, number][] = [[0, points.length - 1]];
  for (const [first, last] of stretches) {
    const [from, to] = [points[first], points[last]];
    let furthest = { index: 0, distance: tolerance };
    for (let index = first + 1; from && to && index < last; index++) {
      const distance = distanceToSegment(points[index] ?? from, from, to);
      if (distance > furthest.distance) furthest = { index, distance };
    }
    if (furthest.index === 0) continue;
    kept.add(furthest.index);
    stretches.push([first, furthest.index], [furthest.index, last]);
  }
  return points.filter((_, index) => kept.has(index));
}
