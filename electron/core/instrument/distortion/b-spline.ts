/** A bicubic B-spline surface as FITPACK defines it. x runs along columns, and y varies fastest in `coefficients`. */
export interface Surface {
  xKnots: number[];
  yKnots: number[];
  coefficients: number[];
}

/** The four basis functions that are not zero at a point: the index of the first, and their values. */
interface Basis {
  first: number;
  weights: number[];
}

export const splineOrder = 4;

/** By the Cox-de Boor recursion. Beyond its knots a spline keeps its last value, as in FITPACK. */
export function basisAt(knots: number[], position: number): Basis {
  const knot = (index: number): number => knots[index] ?? NaN;
  const last = knots.length - splineOrder;
  const x = Math.min(Math.max(position, knot(splineOrder - 1)), knot(last));
  let span = splineOrder - 1;
  while (knot(span + 1) <= x && knot(span + 1) < knot(last)) span++;

  let weights = [1];
  for (let degree = 1; degree < splineOrder; degree++) {
    let carried = 0;
    weights = weights.map((weight, i) => {
      const [low, high] = [knot(span + 1 + i - degree), knot(span + 1 + i)];
      const value = carried + (weight * (high - x)) / (high - low);
      carried = (weight * (x - low)) / (high - low);
      return value;
    });
    weights.push(carried);
  }
  return { first: span + 1 - splineOrder, weights };
}

/** The 16 coefficients that decide a surface at a point, each with its weight. */
export function termsAt({ xKnots, yKnots }: Omit<Surface, 'coefficients'>, x: number, y: number): [number, number][] {
  const [across, down] = [basisAt(xKnots, x), basisAt(yKnots, y)];
  const height = yKnots.length - splineOrder;
  return across.weights.flatMap((xWeight, i) =>
    down.weights.map((yWeight, j): [number, number] => [
      (across.first + i) * height + down.first + j,
      xWeight * yWeight,
    ]),
  );
}

export function evenKnots(length: number, intervals: number): number[] {
  return Array.from(
    { length: intervals + 2 * splineOrder - 1 },
    (_, i) => (length * Math.min(Math.max(i + 1 - splineOrder, 0), intervals)) / intervals,
  );
}
