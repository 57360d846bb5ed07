// What the residuals of a finished fit say against it.
import { warning, type Notice } from '../../../model/notice.ts';
import type { Solution } from './determined.ts';
import { fullWidthOf, misfitBy, misfitOf } from './misfit.ts';
import { exposuresAfter, refine, sigmaOf, stretchOf, type FittedPoint, type Grid } from './refine.ts';
import { geometryUnknowns, type Exposure } from './unknowns.ts';

export interface Objections {
  /** Each makes the geometry untrustworthy. */
  doubts: string[];
  notices: Notice[];
}

const vaguestDistance = 0.02;
const smallAngle = (5 * Math.PI) / 180;

/** A wrong wavelength, or another substance of the same structure, spaces the outer rings wrongly. */
function checkWavelength(grid: Grid, exposures: readonly Exposure[], solution: Solution, into: Objections): void {
  const ringOf = ({ exposure, point }: FittedPoint): number => exposure * 1000 + point.line;
  const misfit = misfitBy(solution.points, ringOf);
  if (!solution.held.includes('wavelength') || new Set(solution.points.map(ringOf)).size < 4 || misfit < 0.02) return;
  const held = solution.held.filter((name) => name !== 'wavelength');
  const freed = refine(grid, exposuresAfter(solution, exposures), {
    geometry: geometryUnknowns(exposures, held),
    modules: [],
  });
  const [given, better] = [solution.geometries[0]?.wavelength ?? NaN, freed.geometries[0]?.wavelength ?? NaN];
  const change = Math.abs(better / given - 1);
  // A pixel spans an angle in proportion to the wavelength.
  const gain = (misfit / misfitBy(freed.points, ringOf)) * (better / given);
  if (!(change > 0.002 && change * given > 5 * sigmaOf(freed, 'wavelength') && gain > 2)) return;
  const [from, to] = [given, better].map((wavelength) => (wavelength * 1e10).toPrecision(4));
  const text = `The rings' spacing fits a wavelength of ${to} Å better than ${from} Å, so the wavelength may need refining.`;
  // Parallax and a slight distortion have the same look, at a smaller size.
  const isGrave = change > 0.012 && gain > 3 && misfit > Math.max(0.08, 0.02 * fullWidthOf(solution.points));
  if (isGrave) into.doubts.push(text);
  else into.notices.push(warning('misfit', text));
}

/** With its tilts held, one ring is enough only if it is round, mostly there, and at so small an angle that tilts matter little. */
function checkLoneRing({ points, geometries }: Solution, misfit: number, into: Objections): void {
  const [first] = points;
  const [geometry] = geometries;
  if (!first || !geometry) return;
  const twoTheta = (1e10 * (geometry.wavelength ?? NaN)) / first.point.spacing;
  const eighths = new Set(points.map(stretchOf)).size;
  if (twoTheta > smallAngle || eighths < 5 || misfit > 0.1 + (0.003 * twoTheta) / first.point.gradient) {
    into.doubts.push('One ring cannot tell the tilt from the place of the beam. Lock the tilts if they are known.');
  }
}

/** `assumesTilts` says that they were held for want of a second ring. */
export function objectionsTo(
  grid: Grid,
  exposures: readonly Exposure[],
  solution: Solution,
  assumesTilts: boolean,
): Objections {
  const objections: Objections = { doubts: [], notices: [] };
  const [misfit, fullWidth] = [misfitOf(solution), fullWidthOf(solution.points)];
  checkWavelength(grid, exposures, solution, objections);
  if (assumesTilts) checkLoneRing(solution, misfit, objections);
  const text = `The rings lie ${misfit.toFixed(2)} pixels from their predicted places, beyond their scatter.`;
  if (misfit > Math.max(1, 0.3 * fullWidth)) objections.doubts.push(text);
  else if (misfit > Math.max(0.25, 0.08 * fullWidth)) {
    objections.notices.push(warning('misfit', `${text} The detector may be distorted, or its modules displaced.`));
  }
  const vagueness = sigmaOf(solution, 'distance') / (solution.geometries[0]?.distance ?? NaN);
  if (!(vagueness < vaguestDistance)) objections.doubts.push('The rings cover too little to determine the distance.');
  return objections;
}
