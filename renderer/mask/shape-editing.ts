import type { MaskShape, Point } from '../../electron/contract/recipe.ts';

export type Box = Exclude<MaskShape, { kind: 'polygon' }>;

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

export function vertexAt({ row, column }: Point): Point {
  return { row: Math.round(row * 10) / 10, column: Math.round(column * 10) / 10 };
}

/** A polygon's vertices, or a box's corners going round. */
export function cornersOf(shape: MaskShape): Point[] {
  if (shape.kind === 'polygon') return shape.points;
  const { top, left, height, width } = shape;
  return [
    { row: top, column: left },
    { row: top, column: left + width },
    { row: top + height, column: left + width },
    { row: top + height, column: left },
  ];
}

export function withCornerAt(shape: MaskShape, corner: number, point: Point, square: boolean): MaskShape {
  if (shape.kind === 'polygon') return { ...shape, points: shape.points.with(corner, vertexAt(point)) };
  return boxBetween(shape.kind, cornersOf(shape)[(corner + 2) % 4] ?? point, point, { square }) ?? shape;
}

/** Shapes move by whole pixels, and so keep their count. */
export function moved(shape: MaskShape, by: Point): MaskShape {
  const [down, right] = [Math.round(by.row), Math.round(by.column)];
  if (shape.kind !== 'polygon') return { ...shape, top: shape.top + down, left: shape.left + right };
  return { ...shape, points: shape.points.map(({ row, column }) => ({ row: row + down, column: column + right })) };
}

export function holds(shape: MaskShape, { row, column }: Point): boolean {
  if (shape.kind === 'polygon') {
    const crossings = shape.points.filter((from, index) => {
      const to = shape.points.at(index - 1) ?? from;
      const along = (row - from.row) / (to.row - from.row);
      return from.row > row !== to.row > row && column < from.column + along * (to.column - from.column);
    });
    return crossings.length % 2 === 1;
  }
  const [y, x] = [(2 * (row - shape.top)) / shape.height - 1, (2 * (column - shape.left)) / shape.width - 1];
  return (shape.kind === 'ellipse' ? Math.hypot(x, y) : Math.max(Math.abs(x), Math.abs(y))) <= 1;
}
