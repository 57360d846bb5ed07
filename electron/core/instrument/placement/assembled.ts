// The panels as the sample sees them, on one grid of cells.
import { FiducialError } from '../../../model/errors.ts';
import { dot, lengthOf, scaled, stepped } from '../../../model/geometry/vector.ts';
import type { Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { Screen } from '../../base/native/assembled.ts';
import type { Placement } from '../../base/native/geometry.ts';

export interface AssembledOptions {
  /** The default is the detector's own plane, with cells of its pixel size. */
  onto?: Pick<Screen, 'corner' | 'rowStep' | 'columnStep' | 'normal' | 'distance'>;
  /** A plane keeps a flat detector as it is. Only the other reaches to 90° from the normal, and beyond. */
  projection?: Screen['projection'];
  /** The default is four for each pixel, at least 2²² and at most 2²⁷. */
  mostCells?: number;
  /** If there would be more: leave out the rays that are furthest from the normal (the default), or enlarge the cells. */
  beyond?: 'crop' | 'coarsen';
}

export interface AssembledMap {
  shape: Shape;
  /** For each cell, the index of the pixel that it shows, or -1. */
  source: Int32Array;
  /** Of the first cell from the corner of the plane, in rows and columns of cells. Whole numbers of either sign. */
  offset: [number, number];
  screen: Screen;
}

const degree = Math.PI / 180;
const widestAngle = { plane: 85 * degree, stereographic: 170 * degree };

const usualMostCells = ({ rows, columns }: Placement): number =>
  Math.min(2 ** 27, Math.max(2 ** 22, 4 * rows * columns));

/** The screen cut to the cells that the pixels reach, without moving its grid. */
function cutToReach(screen: Screen, placement: Placement): Pick<AssembledMap, 'offset' | 'screen'> {
  const { leastRow, mostRow, leastColumn, mostColumn } = native.reachOnScreen({ screen, placement });
  if (!(leastRow < mostRow)) {
    throw new FiducialError(
      'bad-option',
      "The panels cannot be assembled: the sample sees none of them on the detector's plane.",
    );
  }
  // Rounding errors must not add a row of empty cells.
  const slack = 1e-3;
  const [top, left] = [Math.floor(leastRow + slack), Math.floor(leastColumn + slack)];
  const rows = Math.max(1, Math.ceil(mostRow - slack) - top);
  const columns = Math.max(1, Math.ceil(mostColumn - slack) - left);
  const corner = stepped(screen.corner, screen.rowStep, top, screen.columnStep, left);
  return { offset: [top, left], screen: { ...screen, rows, columns, corner } };
}

/** The cosine of an angle within which a fifth less of the screen lies. */
function narrowed(screen: Screen): number {
  const { corner, rowStep, columnStep, rows, columns, normal, distance, projection, leastCosine } = screen;
  const corners = [0, rows].flatMap((row) =>
    [0, columns].map((column) => stepped(corner, rowStep, row, columnStep, column)),
  );
  const furthest = Math.max(...corners.map((point) => Math.sqrt(lengthOf(point) ** 2 - dot(point, normal) ** 2)));
  const share = projection === 'plane' ? 1 : 0.5;
  const tangent = Math.min((share * furthest) / distance, Math.tan(share * Math.acos(leastCosine)));
  return Math.cos(Math.atan(0.8 * tangent) / share);
}

/** Each cell shows the pixel that the ray through its centre meets first. */
export function assembledMap(placement: Placement, options: AssembledOptions = {}): AssembledMap {
  const { onto = placement.plane, projection = 'plane', mostCells = usualMostCells(placement) } = options;
  const { corner, rowStep, columnStep, normal, distance } = onto;
  const leastCosine = Math.cos(widestAngle[projection]);
  let grid: Screen = { rows: 0, columns: 0, corner, rowStep, columnStep, normal, distance, projection, leastCosine };
  for (;;) {
    const { offset, screen } = cutToReach(grid, placement);
    const cells = screen.rows * screen.columns;
    if (cells <= mostCells) {
      const source = new Int32Array(cells);
      native.fillShownPixels({ screen, placement, into: source });
      return { shape: [screen.rows, screen.columns], source, offset, screen };
    }
    const larger = 1.02 * Math.sqrt(cells / mostCells);
    grid =
      options.beyond === 'coarsen'
        ? { ...grid, rowStep: scaled(grid.rowStep, larger), columnStep: scaled(grid.columnStep, larger) }
        : { ...grid, leastCosine: narrowed(screen) };
  }
}

/** An image of the array as the assembled one. Empty cells are NaN. */
export function assembledImage({ source }: Pick<AssembledMap, 'source'>, values: Float32Array): Float32Array {
  const into = new Float32Array(source.length);
  native.gatherValues({ source, values, into });
  return into;
}
