import type { Placement } from '../../../base/native/geometry.ts';
import { dot, stepped } from '../../../../model/geometry/vector.ts';
import { panelAt, positionOf, twoThetaOf } from '../../../instrument/placement/positions.ts';
import type { Reading, RingImage } from './probes.ts';

/**
 * How far outwards, in pixels, the fall of the solid angle and of the polarization has moved a peak. A Gaussian times
 * a slope is a Gaussian moved by its variance times that slope. The polarization is that of a whole ring, which is the
 * same for every beam.
 */
export function leanOf({ station, width }: Reading, placement: Placement, { levelled }: RingImage): number {
  const plane = placement.hasFreePanels ? panelAt(placement, station) : placement.plane;
  const position = positionOf(placement, station, plane);
  const outwards = stepped([0, 0, 0], plane.rowStep, station.normalRow, plane.columnStep, station.normalColumn);
  const twoTheta = twoThetaOf(position);
  const ofSolidAngle = (-3 * dot(position, outwards)) / dot(position, position);
  const ofPolarization = (-station.gradient * Math.sin(2 * twoTheta)) / (1 + Math.cos(twoTheta) ** 2);
  return width ** 2 * ((levelled?.solidAngle ? 0 : ofSolidAngle) + (levelled?.polarization ? 0 : ofPolarization));
}
