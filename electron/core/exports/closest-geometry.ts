// What a receiver gets in place of the modules, the distortion or the parallax that its format cannot hold.
import { FiducialError } from '../../model/errors.ts';
import { hasFreePanels, reversedAxes } from '../../model/geometry/detector.ts';
import { withoutParallax, type Geometry } from '../../model/geometry/geometry.ts';
import { poseOf } from '../../model/geometry/motions.ts';
import { beyondPoni, poniOf, type Poni } from '../../model/geometry/poni.ts';
import { cross, dot, scaled, stepped, unit } from '../../model/geometry/vector.ts';
import type { Shape } from '../../model/recipe.ts';
import { listed } from '../../model/text/words.ts';
import type { Panel } from '../base/native/geometry.ts';
import { leastBy } from '../base/numbers.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { closestPanels } from './closest-panels.ts';
import { flatPanelsOf, squared } from './flat-panels.ts';
import { featuresThatMove, type Feature } from './losses.ts';
import type { PlannedExport } from './planned-export.ts';

/** In pixels. Free panels that stay further than this from every plane are no flat detector. */
const mostMiss = 10;

export const modulesIn = ({ detector }: Geometry): Feature => (hasFreePanels(detector) ? 'freePanels' : 'modules');

/** The whole array as one panel. Free panels need not lie as their array does, so their largest piece is extended. */
export function wholePanel(geometry: Geometry, shape: Shape): Panel {
  const { plane, modules, hasFreePanels: isFree } = placementOf(geometry, shape);
  const largest = isFree ? leastBy(modules.flatMap(flatPanelsOf), ({ height, width }) => -height * width) : undefined;
  if (!largest) return plane;
  const piece = squared(largest, plane.pixelSize);
  const corner = stepped(piece.corner, piece.rowStep, -piece.top, piece.columnStep, -piece.left);
  return { ...piece, top: 0, left: 0, height: shape[0], width: shape[1], corner };
}

/** The panels where they come closest without these features. What is left is declared. */
export function withoutFeatures<Flat extends Panel>(
  planned: PlannedExport,
  geometry: Geometry,
  starts: Flat[],
  features: Feature[],
): { panels: Flat[]; error: number } {
  const { shape, distortion, mask } = planned.content;
  const dropped = featuresThatMove(planned, geometry, features);
  if (dropped.length === 0) return { panels: starts, error: 0 };
  const placement = placementOf(
    features.includes('parallax') ? geometry : withoutParallax(geometry),
    shape,
    distortion,
  );
  const closest = closestPanels({ placement, mask, keepsDistortion: !features.includes('distortion') }, starts);
  planned.lose(`${listed(dropped)}: the plain geometry that comes closest is written`, closest.error);
  return closest;
}

/** For a receiver that knows only one plane. It may take a spline. */
export function closestPoni(planned: PlannedExport, { takesSpline = false } = {}): Poni {
  const geometry = planned.requireGeometry();
  const { shape, spline } = planned.content;
  const start = wholePanel(geometry, shape);
  const features: Feature[] = [
    modulesIn(geometry),
    ...(takesSpline && spline ? [] : ['distortion' as const]),
    'parallax',
  ];
  const {
    panels: [panel = start],
    error,
  } = withoutFeatures(planned, geometry, [start], features);
  const [beyond, poni] = [beyondPoni(geometry), { ...poniOf(geometry), modules: undefined, parallax: false }];
  if (beyond !== undefined && !(error < mostMiss)) {
    throw new FiducialError(
      'bad-option',
      `${geometry.source}: has ${beyond}. ${planned.receiver} needs one flat detector, and none comes within ${mostMiss} pixels of them.`,
    );
  }
  if (panel === start && beyond === undefined) return poni;
  const { corner, rowStep, columnStep, normal } = panel;
  const stated = reversedAxes(poni);
  const isMirrored = dot(cross(rowStep, columnStep), normal) < 0;
  const orientation = isMirrored === (stated.rows !== stated.columns) ? poni.orientation : isMirrored ? 2 : 3;
  const { rows, columns } = reversedAxes({ orientation });
  const origin = stepped(corner, rowStep, rows ? shape[0] : 0, columnStep, columns ? shape[1] : 0);
  const [axis1, axis2] = [scaled(unit(rowStep), rows ? -1 : 1), scaled(unit(columnStep), columns ? -1 : 1)];
  const { distance, poni1, poni2, rot1, rot2, rot3 } = poseOf(origin, [axis1, axis2, normal]);
  return { ...poni, distance, poni1, poni2, rot1, rot2, rot3, orientation };
}
