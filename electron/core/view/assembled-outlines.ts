// What is drawn over the assembled view, in its cells.
import type { AssembledOutlines } from '../../contract/calls/assembled.ts';
import type { Vector } from '../../model/geometry/vector.ts';
import type { Point } from '../../model/recipe.ts';
import type { Screen } from '../base/native/assembled.ts';
import type { Panel } from '../base/native/geometry.ts';
import { positionOf } from '../instrument/placement/positions.ts';
import { pointOnScreen } from '../instrument/placement/screen.ts';
import type { Assembly } from './assembly.ts';

const [azimuthSteps, sideSteps] = [720, 16];

function isNear({ rows, columns }: Screen, point: Point | undefined): point is Point {
  return point !== undefined && Math.hypot(point.row - rows / 2, point.column - columns / 2) < 2 * (rows + columns);
}

/** The unbroken stretches of a path of rays. */
function pathsOf(screen: Screen, rays: Vector[]): Point[][] {
  const paths: Point[][] = [[]];
  for (const point of rays.map((ray) => pointOnScreen(screen, ray))) {
    if (isNear(screen, point)) paths.at(-1)?.push(point);
    else paths.push([]);
  }
  return paths.filter(({ length }) => length > 1);
}

function coneOf(twoTheta: number): Vector[] {
  return Array.from({ length: azimuthSteps + 1 }, (_, step) => {
    const [azimuth, sine] = [(2 * Math.PI * step) / azimuthSteps, Math.sin(twoTheta)];
    return [sine * Math.sin(azimuth), sine * Math.cos(azimuth), Math.cos(twoTheta)];
  });
}

/** A table of corners may hold many modules, whose outline is not that of its rectangle. */
function borderOf({ top, left, height, width, surface }: Panel): Point[] {
  if (surface && 'corners' in surface) return [];
  const steps = surface?.bend ? 8 * sideSteps : sideSteps;
  const share = (step: number): number => Math.max(0, Math.min(1, step / steps, 3 - step / steps));
  return Array.from({ length: 4 * steps + 1 }, (_, step) => ({
    row: top + height * share(step - steps),
    column: left + width * share(step),
  }));
}

/** `rings` are angles 2θ. */
export function outlinesOf({ screen, placement, names, isNominal }: Assembly, rings: number[]): AssembledOutlines {
  const panels = placement.modules.map((panel, at) => {
    const { top, left, height, width } = panel;
    const rayOf = (point: Point): Vector => positionOf(placement, point, panel);
    const middle = pointOnScreen(screen, rayOf({ row: top + height / 2, column: left + width / 2 })) ?? null;
    return { name: names[at] ?? '', middle, border: pathsOf(screen, borderOf(panel).map(rayOf)) };
  });
  const beam = isNominal ? undefined : pointOnScreen(screen, [0, 0, 1]);
  return {
    ...{ projection: screen.projection, isNominal, panels, beam: beam ?? null },
    arcs: isNominal ? [] : rings.flatMap((twoTheta) => pathsOf(screen, coneOf(twoTheta))),
  };
}
