import type { Poni } from '../../../model/geometry/poni.ts';
import { fitGeometry, ringCountIn } from './determined.ts';
import { fullWidthOf, misfitOf } from './misfit.ts';
import type { RingFinder } from './rings/ring-points.ts';
import type { Finding } from './search/search.ts';

interface Followed {
  geometry: Poni;
  /** In pixels. */
  misfit: number;
  /** Whether that is small. */
  isSnug: boolean;
  points: number;
}

/** Rings too faint to be found without a geometry may still be measured where an earlier one puts them. */
export async function fromEarlierGeometry(finder: RingFinder, geometry: Poni): Promise<Finding | undefined> {
  const points = await finder.find(geometry, 'coarse');
  return ringCountIn([{ geometry, offset: 0, points }]) >= 3 ? { geometry, reach: Math.PI, doubts: [] } : undefined;
}

/** Works outwards from the angle `reach`, since each fit predicts only a little further. */
async function followFrom(finder: RingFinder, start: Poni, firstReach: number, growth: number): Promise<Followed> {
  let followed = { geometry: start, misfit: 0, isSnug: true, points: 0 };
  for (let reach = firstReach; ; reach *= growth) {
    const { geometry } = followed;
    const points = await finder.find(geometry, 'coarse', reach);
    if (points.length <= Math.max(12, followed.points)) return followed;
    const exposures = [{ geometry, offset: 0, points }];
    // One ring leaves the tilts as the search found them.
    const fit = fitGeometry(
      finder.ringImage,
      exposures,
      ringCountIn(exposures) > 1 ? ['wavelength'] : ['wavelength', 'rot1', 'rot2'],
    );
    const misfit = misfitOf(fit);
    const isSnug = misfit < Math.max(0.4, 0.08 * fullWidthOf(fit.points));
    followed = { geometry: fit.geometries[0] ?? geometry, misfit, isSnug, points: points.length };
    if (finder.anglesOn(followed.geometry).every((angle) => angle < reach)) return followed;
  }
}

/** Brings the search's geometry to well within a pixel all over the detector. */
export async function followRings(finder: RingFinder, { geometry, reach }: Finding): Promise<Poni> {
  const direct = await followFrom(finder, geometry, reach, 1.5);
  if (direct.isSnug) return direct.geometry;
  // Where the start is off by half a ring, the fit holds on to the wrong ones. The inner rings are further apart.
  const angles = finder.anglesOn(direct.geometry);
  const gradual = await followFrom(finder, direct.geometry, 1.01 * (angles[2] ?? reach), 1.3);
  return gradual.misfit < direct.misfit && gradual.points > 0.8 * direct.points ? gradual.geometry : direct.geometry;
}
