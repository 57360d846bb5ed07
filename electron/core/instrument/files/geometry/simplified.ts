import { hasFreePanels } from '../../../../model/geometry/detector.ts';
import type { Geometry } from '../../../../model/geometry/geometry.ts';
import { beyondPoni } from '../../../../model/geometry/poni.ts';
import { placementOf } from '../../placement/placement.ts';
import { geometryFromPanels } from './described.ts';

/** What is left of a detector as a plain geometry, if it is one flat panel. */
export function simplified(geometry: Geometry): Geometry {
  const { detector, pose, beam, source } = geometry;
  const [only, ...others] = detector.panels;
  if (!only || others.length > 0 || only.pixels.kind !== 'grid' || only.mask || pose.motions.length > 0)
    return geometry;
  if (!hasFreePanels(detector)) return geometry;
  const { sensor, parallax, markers, gain, masks } = detector;
  const panels = placementOf(geometry, [only.height, only.width]).modules.map((panel) => ({
    ...panel,
    name: only.name,
    part: 0,
  }));
  const plain = geometryFromPanels(
    { panels, wavelength: beam.wavelength, detector: { sensor, parallax, markers, gain, masks } },
    source,
  );
  return beyondPoni(plain) === undefined ? plain : geometry;
}
