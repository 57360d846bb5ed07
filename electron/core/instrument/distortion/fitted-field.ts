// A field that was fitted to powder rings adds to whatever other distortion is in force.
import type { FittedField } from '../../../model/geometry/detector.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import { NormalEquations } from '../../base/least-squares.ts';
import { native } from '../../base/native/addon.ts';
import type { Bases } from '../../base/native/distortion.ts';
import type { Distortion } from '../../base/native/geometry.ts';
import { range, sumOf } from '../../base/numbers.ts';
import { basisAt, evenKnots, splineOrder, termsAt, type Surface } from './b-spline.ts';

function atCorners({ xKnots, yKnots, coefficients }: Surface, [rows, columns]: Shape): Float32Array {
  const basesAtCorners = (knots: number[], pixels: number): Bases => {
    const bases = Array.from({ length: pixels + 1 }, (_, corner) => basisAt(knots, corner));
    return {
      first: Int32Array.from(bases, ({ first }) => first),
      weights: Float64Array.from(bases.flatMap(({ weights }) => weights)),
    };
  };
  const into = new Float32Array((rows + 1) * (columns + 1));
  native.evaluateSurface({
    coefficients: Float64Array.from(coefficients),
    height: yKnots.length - splineOrder,
    rows: basesAtCorners(yKnots, rows),
    columns: basesAtCorners(xKnots, columns),
    into,
  });
  return into;
}

/** The field at every pixel corner, added to `other`. */
export function distortionWith({ rowShift, columnShift }: FittedField, shape: Shape, other?: Distortion): Distortion {
  const sum = { row: atCorners(rowShift, shape), column: atCorners(columnShift, shape) };
  if (other)
    for (const axis of ['row', 'column'] as const)
      native.addMap({ into: sum[axis], other: other[axis], count: sum[axis].length });
  return sum;
}

/** In pixels. Closer knots would make the sum ill-conditioned. */
const leastKnotGap = 0.5;

function mergedKnots(own: number[], others: number[]): number[] {
  const isNew = (knot: number): boolean =>
    knot > (own[0] ?? 0) && knot < (own.at(-1) ?? 0) && own.every((each) => Math.abs(each - knot) > leastKnotGap);
  return [...own, ...new Set(others.filter(isNew))].sort((a, b) => a - b);
}

/** Gives the coefficients of the curve through values at `sites`, which are Greville's. */
function interpolation(knots: number[]): { sites: number[]; through(values: number[]): number[] } {
  const size = knots.length - splineOrder;
  const sites = range(size).map(
    (index) => sumOf(knots.slice(index + 1, index + splineOrder), Number) / (splineOrder - 1),
  );
  return {
    sites,
    through(values) {
      const equations = new NormalEquations(size);
      sites.forEach((site, index) => {
        const { first, weights } = basisAt(knots, site);
        equations.add(
          weights,
          values[index] ?? NaN,
          1,
          weights.map((_, step) => first + step),
        );
      });
      return equations.factor().solve(equations.right);
    },
  };
}

function surfaceThrough(xKnots: number[], yKnots: number[], valueAt: (x: number, y: number) => number): Surface {
  const [across, down] = [interpolation(xKnots), interpolation(yKnots)];
  const byColumn = across.sites.map((x) => down.through(down.sites.map((y) => valueAt(x, y))));
  const byRow = down.sites.map((_, y) => across.through(byColumn.map((column) => column[y] ?? NaN)));
  return { xKnots, yKnots, coefficients: across.sites.flatMap((_, x) => byRow.map((row) => row[x] ?? NaN)) };
}

/** Over the region of `own`. A spline on the knots of both holds their sum. */
export function sumOfSurfaces(own: Surface, other: Surface): Surface {
  const valueOf = (surface: Surface, x: number, y: number): number =>
    sumOf(termsAt(surface, x, y), ([at, weight]) => weight * (surface.coefficients[at] ?? NaN));
  return surfaceThrough(
    mergedKnots(own.xKnots, other.xKnots),
    mergedKnots(own.yKnots, other.yKnots),
    (x, y) => valueOf(own, x, y) + valueOf(other, x, y),
  );
}

const intervalsOfFormula = 16;

/** A field that follows a smooth formula. */
export function fieldThrough(shiftAt: (point: Point) => Point, [rows, columns]: Shape): FittedField {
  const [xKnots, yKnots] = [evenKnots(columns, intervalsOfFormula), evenKnots(rows, intervalsOfFormula)];
  const along = (axis: keyof Point): Surface =>
    surfaceThrough(xKnots, yKnots, (column, row) => shiftAt({ row, column })[axis]);
  return { rowShift: along('row'), columnShift: along('column') };
}
