// Whether a detector of uneven or bent pixels is one that pyFAI knows by name.
import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { poniOf, type Poni } from '../../model/geometry/poni.ts';
import { lengthOf, stepped } from '../../model/geometry/vector.ts';
import type { Shape } from '../../model/recipe.ts';
import { native } from '../base/native/addon.ts';
import { layoutOf, unevenPyfaiDetectors, type Layout } from '../instrument/catalogue/pyfai-detectors.ts';
import type { NamedDetector } from '../instrument/files/poni-writer.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { positionAt } from '../instrument/placement/positions.ts';

/** In pixels. */
const negligible = 1e-4;

/** The distance, poni1 and poni2 that put pyFAI's pixels on ours, if any do. */
function poseFor(
  geometry: Geometry,
  shape: Shape,
  layout: Layout,
): Pick<Poni, 'distance' | 'poni1' | 'poni2'> | undefined {
  const { panels, pixelSize, orientation, poniShift } = layout;
  const pose = { ...geometry.pose, rot1: 0, rot2: 0, rot3: 0, motions: [] };
  const detector = { ...geometry.detector, parallax: false };
  const theirs = { ...geometry, pose, detector: { ...detector, panels, groups: [], pixelSize, orientation } };
  const placement = placementOf({ ...geometry, pose, detector }, shape);
  const offset = stepped(positionAt(placement, 0, 0), positionAt(placementOf(theirs, shape), 0, 0), -1, [0, 0, 0], 0);
  const [up = 0, across = 0, along = 0] = offset.map((part) => (Math.abs(part) < 1e-13 ? 0 : part));
  const moved = { distance: pose.distance + along, poni1: pose.poni1 - up, poni2: pose.poni2 - across };
  const count = (boxes: Layout['panels']): number => boxes.reduce((sum, { height, width }) => sum + height * width, 0);
  if (!(moved.distance > 0) || count(detector.panels) !== count(panels)) return undefined;
  const other = placementOf({ ...theirs, pose: { ...pose, ...moved } }, shape);
  // The far corner tells most candidates apart, and at no cost.
  const [last, its] = [
    positionAt(placement, shape[0] - 1, shape[1] - 1),
    positionAt(other, shape[0] - 1, shape[1] - 1),
  ];
  if (lengthOf(stepped(last, its, -1, its, 0)) > Math.min(...pixelSize) / 10) return undefined;
  if (native.largestShift({ placement, other }) > negligible) return undefined;
  return { ...moved, poni1: moved.poni1 - poniShift[0], poni2: moved.poni2 - poniShift[1] };
}

/** The PONI that gives every pixel its place by that name alone. The geometry's motions are passed over. */
export function byPyfaiName(geometry: Geometry, shape: Shape): { poni: Poni; named: NamedDetector } | undefined {
  const { detector } = geometry;
  const rule = detector.panels[0]?.pixels;
  if (!hasFreePanels(detector) || !rule || detector.spline !== null || detector.fittedField) return undefined;
  const [pixel1, pixel2] = ('size' in rule ? rule.size : null) ?? detector.pixelSize;
  const settings =
    rule.kind === 'cylinder' ? { radius: rule.radius } : rule.kind === 'hexagons' ? { pitch: pixel2 } : {};
  for (const known of unevenPyfaiDetectors(shape)) {
    // pyFAI's parallax takes one normal for all pixels.
    if (detector.parallax && (rule.kind === 'cylinder' || known.name === 'Cirpad')) continue;
    for (const orientation of [3, 2, 4, 1] as const) {
      const layout = layoutOf(known, { pixel1, pixel2, orientation, ...settings });
      const pose = layout && poseFor(geometry, shape, layout);
      if (!pose) continue;
      const sizes = { pixel1: layout.pixelSize[0], pixel2: layout.pixelSize[1] };
      return {
        poni: { ...poniOf(geometry), ...pose, ...sizes, orientation, modules: undefined },
        named: { name: known.name, settings },
      };
    }
  }
  return undefined;
}
