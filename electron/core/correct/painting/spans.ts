import { angleAbout, bandCorners } from '../../../model/mask/shapes.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import type { MaskShape } from '../../../model/recipe/mask.ts';

/** A figure by its vertical extent, and where its outline crosses a horizontal line: from left to right, in pairs. */
interface Figure {
  top: number;
  bottom: number;
  crossings: (row: number) => number[];
}

/** The even-odd rule. An edge holds its upper end and not its lower one, so that a corner counts once. */
function polygon(points: Point[]): Figure {
  const rows = points.map(({ row }) => row);
  const crossings = (row: number): number[] => {
    const columns: number[] = [];
    points.forEach((from, index) => {
      const to = points[(index + 1) % points.length] ?? from;
      if (from.row > row === to.row > row) return;
      const [upper, lower] = from.row < to.row ? [from, to] : [to, from];
      columns.push(upper.column + ((row - upper.row) * (lower.column - upper.column)) / (lower.row - upper.row));
    });
    return columns.sort((a, b) => a - b);
  };
  return { top: rows.reduce((a, b) => Math.min(a, b)), bottom: rows.reduce((a, b) => Math.max(a, b)), crossings };
}

function ellipse(top: number, left: number, height: number, width: number): Figure {
  const centre = left + width / 2;
  const crossings = (row: number): number[] => {
    const half = (width / 2) * Math.sqrt(Math.max(0, 1 - ((2 * (row - top)) / height - 1) ** 2));
    return [centre - half, centre + half];
  };
  return { top, bottom: top + height, crossings };
}

const disc = ({ row, column }: Point, radius: number): Figure =>
  ellipse(row - radius, column - radius, 2 * radius, 2 * radius);

/** The circles and the two rays cut a row into pieces, each of which lies wholly inside or outside. */
function sector({ centre, inner, outer, start, sweep }: MaskShape & { kind: 'sector' }): Figure {
  const crossings = (row: number): number[] => {
    const down = row - centre.row;
    const halfChords = [inner, outer].map((radius) => Math.sqrt(radius ** 2 - down ** 2));
    const rays = [start, start + sweep].map((degrees) => down / Math.tan((degrees * Math.PI) / 180));
    const cuts = [0, ...halfChords, ...halfChords.map((half) => -half), ...rays]
      .filter((right) => Math.abs(right) <= outer)
      .sort((a, b) => a - b);
    return cuts.slice(1).flatMap((to, index) => {
      const from = cuts[index] ?? to;
      const radius = Math.hypot(down, (from + to) / 2);
      const angle = angleAbout(centre, { row, column: centre.column + (from + to) / 2 }, start);
      return radius >= inner && radius <= outer && angle < sweep ? [centre.column + from, centre.column + to] : [];
    });
  };
  return { top: centre.row - outer, bottom: centre.row + outer, crossings };
}

function figuresOf(shape: MaskShape): Figure[] {
  switch (shape.kind) {
    case 'rectangle':
      return [
        { top: shape.top, bottom: shape.top + shape.height, crossings: () => [shape.left, shape.left + shape.width] },
      ];
    case 'ellipse':
      return [ellipse(shape.top, shape.left, shape.height, shape.width)];
    case 'polygon':
      return [polygon(shape.points)];
    case 'line':
      return [polygon(bandCorners(shape.from, shape.to, shape.width))];
    case 'sector':
      return [sector(shape)];
    case 'stroke':
      return shape.points.flatMap((point, index) => [
        disc(point, shape.width / 2),
        polygon(bandCorners(point, shape.points[index + 1] ?? point, shape.width)),
      ]);
  }
}

/**
 * The pixels whose centres lie in the shapes, as pairs of flat indices: a span's first pixel and the one after
 * its last. A centre on a top or left edge is inside, so shapes that touch neither overlap nor leave a gap.
 */
export function spansOf(shapes: MaskShape[], [rows, columns]: Shape): Uint32Array {
  const firstCentreFrom = (position: number, length: number): number =>
    Math.min(length, Math.max(0, Math.ceil(position - 0.5)));
  const spans: number[] = [];
  for (const { top, bottom, crossings } of shapes.flatMap(figuresOf)) {
    for (let row = firstCentreFrom(top, rows); row < firstCentreFrom(bottom, rows); row++) {
      for (const column of crossings(row + 0.5)) spans.push(row * columns + firstCentreFrom(column, columns));
    }
  }
  return Uint32Array.from(spans);
}
