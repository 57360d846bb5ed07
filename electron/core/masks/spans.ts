import type { MaskShape, Point, Shape } from '../../contract/recipe.ts';

/** Where the outline crosses the horizontal line at `row`, from left to right, in pairs. */
function crossings(shape: MaskShape, row: number): number[] {
  if (shape.kind === 'polygon') return polygonCrossings(shape.points, row);
  if (shape.kind === 'rectangle') return [shape.left, shape.left + shape.width];
  const fromCentre = (2 * (row - shape.top)) / shape.height - 1;
  const half = (shape.width / 2) * Math.sqrt(Math.max(0, 1 - fromCentre ** 2));
  const centre = shape.left + shape.width / 2;
  return [centre - half, centre + half];
}

/** The even-odd rule. An edge holds its upper end and not its lower one, so that a corner counts once. */
function polygonCrossings(points: Point[], row: number): number[] {
  return points
    .flatMap((from, index) => {
      const to = points[(index + 1) % points.length] ?? from;
      const [upper, lower] = from.row < to.row ? [from, to] : [to, from];
      if (row < upper.row || row >= lower.row) return [];
      return upper.column + ((row - upper.row) * (lower.column - upper.column)) / (lower.row - upper.row);
    })
    .sort((a, b) => a - b);
}

function verticalExtent(shape: MaskShape): [number, number] {
  if (shape.kind !== 'polygon') return [shape.top, shape.top + shape.height];
  const rows = shape.points.map(({ row }) => row);
  return [rows.reduce((a, b) => Math.min(a, b)), rows.reduce((a, b) => Math.max(a, b))];
}

/**
 * The pixels whose centres lie in the shapes, as pairs of flat indices: a span's first pixel and the one after
 * its last. A centre on a top or left edge is inside, so shapes that touch neither overlap nor leave a gap.
 */
export function spansOf(shapes: MaskShape[], [rows, columns]: Shape): Uint32Array {
  const firstCentreFrom = (position: number, length: number): number =>
    Math.min(length, Math.max(0, Math.ceil(position - 0.5)));
  const spans: number[] = [];
  for (const shape of shapes) {
    const [top, bottom] = verticalExtent(shape);
    for (let row = firstCentreFrom(top, rows); row < firstCentreFrom(bottom, rows); row++) {
      for (const column of crossings(shape, row + 0.5)) spans.push(row * columns + firstCentreFrom(column, columns));
    }
  }
  return Uint32Array.from(spans);
}
