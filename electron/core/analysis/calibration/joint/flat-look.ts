// One shot as the search for a flat detector takes it.
import type { Geometry } from '../../../../model/geometry/geometry.ts';
import { poniOf } from '../../../../model/geometry/poni.ts';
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

export async function flatLookAt(base: Geometry, { ringImage }: Shot, clues: Clues): Promise<FlatLook> {
  const upright = { ...ringImage, ...(await withUpright(ringImage.image, ringImage.shape)) };
  const grid = new SearchGrid(upright, poniOf(base));
  return {
    ...{ grid, clues },
    geometryOf(cone) {
      const { distance, poni1, poni2, rot1, rot2, rot3 } = grid.geometryOf(cone);
      return { ...base, pose: { distance, poni1, poni2, rot1, rot2, rot3, motions: [] } };
    },
  };
}
