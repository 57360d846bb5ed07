// Which panels a ring may cross, so that no time goes into walking round the others.
import { lengthOf, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import type { Panel, Placement } from '../../../base/native/geometry.ts';
import { range } from '../../../base/numbers.ts';
import { positionOf, twoThetaOf } from '../../../instrument/placement/positions.ts';

const cells = 8;

export function rayOf(twoTheta: number, azimuth: number): Vector {
  const sine = Math.sin(twoTheta);
  return [sine * Math.sin(azimuth), sine * Math.cos(azimuth), Math.cos(twoTheta)];
}

/** From a lattice over the panel, widened by its longest diagonal so that it holds what lies between. */
function anglesOn(placement: Placement, panel: Panel): [number, number] {
  const { top, left, height, width } = panel;
  const rays = range((cells + 1) ** 2).map((at) => {
    const [down, along] = [Math.floor(at / (cells + 1)) / cells, (at % (cells + 1)) / cells];
    return unit(positionOf(placement, { row: top + down * height, column: left + along * width }, panel));
  });
  const diagonals = rays.flatMap((ray, at) => {
    const next = at % (cells + 1) < cells && rays[at + cells + 2];
    return next ? lengthOf(stepped(ray, next, -1, next, 0)) : [];
  });
  const [angles, margin] = [rays.map(twoThetaOf), 1.6 * Math.max(...diagonals)];
  return [Math.min(...angles) - margin, Math.max(...angles) + margin];
}

const known = new WeakMap<Placement, { panel: Panel; angles: [number, number] }[]>();

/** Without free panels, the detector's plane stands for them all. */
export function panelsCrossedBy(placement: Placement, twoTheta: number): Panel[] {
  const panels =
    known.get(placement) ??
    (placement.hasFreePanels ? placement.modules : [placement.plane]).map((panel) => ({
      panel,
      angles: anglesOn(placement, panel),
    }));
  known.set(placement, panels);
  return panels.filter(({ angles: [low, high] }) => !(twoTheta < low || twoTheta > high)).map(({ panel }) => panel);
}
