// What a finished fit says against itself. The evidence has settled which lines the rings are; these ask whether one
// flat detector can hold them, and whether they fix it.
import { warning, type Notice } from '../../../model/notice.ts';
import type { Solution } from './determined.ts';
import { fullWidthOf, misfitOf } from './misfit.ts';
import { sigmaOf, type FittedPoint } from './refine.ts';
import type { Pattern } from './search/pattern.ts';
import type { Finding } from './search/search.ts';
import type { Doubt } from './search/verdict.ts';

interface Measured {
  points: readonly FittedPoint[];
}

const vaguestDistance = 0.02;
const smallAngle = (5 * Math.PI) / 180;
const notFlat =
  'The detector may not be flat, or be distorted. Refine the poses of its modules, mask all but one flat part of it, or correct its distortion.';

/** Every strong ring must be round, whether or not it is the calibrant's. One that is not may be a shadow or a flare. */
export function roundnessDoubts(pattern: Pattern): Doubt[] {
  const jumps = pattern.jumps();
  if (jumps.length < 2) return [];
  const text = `${jumps.length} strong rings are not round: they jump by up to ${Math.max(...jumps).toFixed(0)} pixels from one part of the detector to another.`;
  return [{ text, advice: notFlat, setting: 'mask' }];
}

/** Whether the search's own look will do. It saw the rings beyond the last line through a rough geometry. */
export function isShapeCertain({ pattern, best }: Finding): boolean {
  const reach = Math.max(...[...best.lines.keys()].map(({ radius }) => radius));
  return pattern.rings.every(({ radius }) => radius < 1.5 * reach) && roundnessDoubts(pattern).length === 0;
}

/** A ring that misses its place by much of its width is not where the geometry says. */
export function misfitDoubts(pattern: Pattern, solution: Measured): Doubt[] {
  const misfit = misfitOf(solution);
  if (misfit < Math.max(1, 0.3 * Math.max(fullWidthOf(solution.points), 2.355 * pattern.width))) return [];
  const text = `The rings lie ${misfit.toFixed(2)} pixels from their predicted places, beyond their scatter.`;
  return [{ text, advice: notFlat, setting: 'refineDistortion' }];
}

export function vaguenessDoubts(solution: Solution): Doubt[] {
  if (sigmaOf(solution.whole, 'distance') < vaguestDistance * (solution.geometries[0]?.distance ?? NaN)) return [];
  const [wavelength, sigma] = [solution.geometries[0]?.wavelength ?? NaN, sigmaOf(solution.whole, 'wavelength')];
  if (sigma > (vaguestDistance / 2) * wavelength) {
    const text = `The rings give a wavelength of ${(wavelength * 1e10).toPrecision(3)} ± ${(sigma * 1e10).toPrecision(2)} Å, which is too vague to fix the distance.`;
    return [{ text, advice: 'Give the right wavelength, or add an image at another distance.', setting: 'wavelength' }];
  }
  const advice = 'Lock the tilts if they are known, or add an image that shows more of the rings.';
  return [{ text: 'The rings cover too little to determine the distance.', advice, setting: 'calibration' }];
}

/** Tilts that one ring leaves open may be taken as 0 only at so small an angle that they matter little. */
export function loneRingDoubts({ points: [first], geometries: [geometry] }: Solution): Doubt[] {
  if (!first || (1e10 * (geometry?.wavelength ?? NaN)) / first.point.spacing < smallAngle) return [];
  const advice = 'Lock the tilts if they are known, or start from an earlier geometry.';
  return [{ text: 'One ring cannot tell the tilt from the place of the beam.', advice, setting: 'geometry' }];
}

export function misfitNotices(solution: Measured): Notice[] {
  const misfit = misfitOf(solution);
  if (misfit < Math.max(0.25, 0.08 * fullWidthOf(solution.points))) return [];
  const text = `The rings lie ${misfit.toFixed(2)} pixels from their predicted places, beyond their scatter.`;
  return [warning('misfit', `${text} The detector may be distorted, or its modules displaced.`)];
}
