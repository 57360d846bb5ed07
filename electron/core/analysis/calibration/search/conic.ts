import { NormalEquations, type Factor } from '../../../base/least-squares.ts';
import { norm } from '../../../base/numbers.ts';
import type { Spot } from './features.ts';

/** Where a curve starts, with the unit vector across it there. */
export interface Frame extends Spot {
  normalX: number;
  normalY: number;
}

/**
 * A conic through some points, which knows how well it predicts others. With u along the frame and v across it,
 * v = a + b·u + c·(u² + v²) + d·u·v + e·v². It is taken for a circle, d = e = 0, as far as the points leave that open.
 */
export class Conic {
  /** After `measure`: the point's signed distance from the curve, and the curve's normal there. */
  distance = 0;
  normalX = 0;
  normalY = 0;
  private gradient = 1;
  private readonly terms = [1.5, 0, 0, 0, 0];
  private readonly factor: Factor;
  private readonly a: number;
  private readonly b: number;
  readonly c: number;
  private readonly d: number;
  private readonly e: number;

  /** `scatter` is the points' own, and `curvature` a rough value of c. */
  constructor(
    private readonly frame: Frame,
    points: readonly Spot[],
    scatter: number,
    curvature: number,
  ) {
    const equations = new NormalEquations(5);
    for (const point of points) equations.add(this.terms, this.place(point), scatter ** -2);
    const ellipticity = 0.3 * Math.abs(curvature) + 1e-7;
    [scatter, 0.12, 0.007 / scatter, ellipticity, ellipticity].forEach((sigma, term) =>
      equations.restrain(term, sigma),
    );
    this.factor = equations.factor(1e-13);
    [this.a = 0, this.b = 0, this.c = 0, this.d = 0, this.e = 0] = this.factor.solve(equations.right);
  }

  /** Fills the terms, and gives v. */
  private place({ x, y }: Spot): number {
    const { frame, terms } = this;
    const u = (x - frame.x) * frame.normalY - (y - frame.y) * frame.normalX;
    const v = (x - frame.x) * frame.normalX + (y - frame.y) * frame.normalY;
    terms[0] = 1;
    terms[1] = u;
    terms[2] = u * u + v * v;
    terms[3] = u * v;
    terms[4] = v * v;
    return v;
  }

  /** False, at little cost, for a point further away than `reach`. */
  measure({ x, y }: Spot, reach = Infinity): boolean {
    const { frame, a, b, c, d, e } = this;
    const u = (x - frame.x) * frame.normalY - (y - frame.y) * frame.normalX;
    const v = (x - frame.x) * frame.normalX + (y - frame.y) * frame.normalY;
    const excess = v - a - b * u - c * (u * u + v * v) - d * u * v - e * v * v;
    const alongU = -b - 2 * c * u - d * v;
    const alongV = 1 - 2 * (c + e) * v - d * u;
    if (!(excess * excess < reach * reach * (alongU * alongU + alongV * alongV))) return false;
    this.gradient = norm(alongU, alongV);
    this.distance = excess / this.gradient;
    this.normalX = (alongV * frame.normalX + alongU * frame.normalY) / this.gradient;
    this.normalY = (alongV * frame.normalY - alongU * frame.normalX) / this.gradient;
    return true;
  }

  /** The deviation of the curve's position beside the point that was just measured. */
  doubtAt(point: Spot): number {
    this.place(point);
    return Math.sqrt(this.factor.varianceOf(this.terms)) / this.gradient;
  }

  /** Of an ellipse; for a short arc, its centre of curvature. */
  centre(): Spot {
    const { frame, b, c, d, e } = this;
    const determinant = 4 * c * (c + e) - d * d;
    const isRound = determinant > c * c;
    const u = isRound ? (-2 * b * (c + e) - d) / determinant : -b / (2 * c);
    const v = isRound ? (2 * c + b * d) / determinant : 1 / (2 * c);
    return { x: frame.x + u * frame.normalY + v * frame.normalX, y: frame.y - u * frame.normalX + v * frame.normalY };
  }
}
