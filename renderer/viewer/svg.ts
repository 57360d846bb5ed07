import type { Point } from '../../electron/model/recipe.ts';
import { camera } from './camera.svelte.ts';

/** The `points` attribute of a polyline through these image points. */
export function screenPoints(points: Point[]): string {
  return points
    .map((point) => camera.toScreen(point))
    .map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`)
    .join(' ');
}

/** The corners of the rectangle between two image points, going round. */
export function cornersBetween(from: Point, to: Point): Point[] {
  return [from, { row: from.row, column: to.column }, to, { row: to.row, column: from.column }];
}
