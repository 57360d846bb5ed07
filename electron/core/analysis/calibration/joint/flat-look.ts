// One shot as the search for a flat detector takes it. Free panels are first assembled on the detector's plane.
import { hasFreePanels, reversedAxes } from '../../../../model/geometry/detector.ts';
import { withoutParallax, type Geometry } from '../../../../model/geometry/geometry.ts';
import { poniOf, type Poni } from '../../../../model/geometry/poni.ts';
import type { Point } from '../../../../model/recipe.ts';
import { assembledImage, assembledMap } from '../../../instrument/placement/assembled.ts';
import { placementOf } from '../../../instrument/placement/placement.ts';
import { pointOnPanel, positionOf } from '../../../instrument/placement/positions.ts';
import { withUpright } from '../rings/turn.ts';
import type { Clues } from '../search/beliefs.ts';
import type { Cone } from '../search/cone.ts';
import { SearchGrid } from '../search/grid.ts';
import type { Shot } from './rig.ts';

export interface FlatLook {
  grid: SearchGrid;
  clues: Clues;
  /** Without motions. */
  geometryOf(cone: Cone): Geometry;
}

function posedAs(base: Geometry, { distance, poni1, poni2, rot1, rot2, rot3 }: Poni, by = [0, 0]): Geometry {
  const [down = 0, along = 0] = by;
  return { ...base, pose: { distance, poni1: poni1 + down, poni2: poni2 + along, rot1, rot2, rot3, motions: [] } };
}

export async function flatLookAt(base: Geometry, { ringImage }: Shot, clues: Clues): Promise<FlatLook> {
  const { image, shape, distortion } = ringImage;
  if (!hasFreePanels(base.detector)) {
    const grid = new SearchGrid({ ...ringImage, ...(await withUpright(image, shape)) }, poniOf(base));
    return { grid, clues, geometryOf: (cone) => posedAs(base, grid.geometryOf(cone)) };
  }
  const placement = placementOf(withoutParallax(posedAs(base, poniOf(base))), shape, distortion);
  const map = assembledMap(placement);
  const assembled = {
    ...ringImage,
    ...(await withUpright(assembledImage(map, image), map.shape)),
    distortion: undefined,
  };
  const grid = new SearchGrid(assembled, { ...poniOf(base), modules: undefined, shape: map.shape });
  const [top, left] = map.offset;
  const fromPlane = ({ row, column }: Point): Point => ({ row: row - top, column: column - left });
  const fromArray = (point: Point): Point =>
    fromPlane(pointOnPanel({ ...placement, distortion: undefined }, placement.plane, positionOf(placement, point)));
  const reversed = reversedAxes(base.detector);
  const shifts = [
    reversed.rows ? shape[0] - map.shape[0] - top : top,
    reversed.columns ? shape[1] - map.shape[1] - left : left,
  ].map((cells, axis) => cells * (base.detector.pixelSize[axis] ?? NaN));
  return {
    grid,
    clues: {
      ...clues,
      distances: clues.distances.map((each) => ({ ...each, centre: each.centre && fromPlane(each.centre) })),
      centres: clues.centres.map(fromPlane),
      picks: clues.picks.map((pick) => ({ ...pick, ...fromArray(pick) })),
    },
    geometryOf: (cone) => posedAs(base, grid.geometryOf(cone), shifts),
  };
}
