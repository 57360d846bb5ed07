import { beamCentreOf } from '../../electron/model/geometry/fit2d.ts';
import { poniOf } from '../../electron/model/geometry/poni.ts';
import { angleAbout, simplified } from '../../electron/model/mask/shapes.ts';
import type { Point } from '../../electron/model/recipe.ts';
import type { MaskShape } from '../../electron/model/recipe/mask.ts';
import { assembled } from '../assembled/assembled.svelte.ts';
import { camera } from '../viewer/camera.svelte.ts';
import { display } from '../viewer/display.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import type { Mode } from './modes.ts';
import { boxBetween, lineEnd, sectorBetween, vertexAt } from './shape-editing.ts';

export type DragMode = Exclude<Mode, 'select' | 'polygon' | 'beamstop'>;

/** Gives the shape for each place that the pointer comes to. `even` is the Shift key. */
export type Drawing = (to: Point, even: boolean) => MaskShape | undefined;

function sectorCentre(): Point {
  const { rows, columns } = camera;
  const geometry = workspace.work?.recipe.geometry;
  const onArray = geometry ? beamCentreOf(poniOf(geometry), [rows, columns]) : undefined;
  const beam = display.isAssembled ? assembled.beam : onArray;
  const isUsable = beam && Math.hypot(beam.row, beam.column) < 1e6;
  return vertexAt(isUsable ? beam : { row: rows / 2, column: columns / 2 });
}

function drawSector(from: Point): Drawing {
  const centre = sectorCentre();
  let turned = 0;
  return (to, whole) => {
    // The angle is followed step by step, so that it can pass half a turn either way.
    turned += angleAbout(centre, to, angleAbout(centre, from) + turned - 180) - 180;
    return sectorBetween(centre, from, to, whole ? 360 : turned);
  };
}

function drawStroke(from: Point, width: number): Drawing {
  const track = [from];
  return (to) => {
    if (to !== from) track.push(to);
    return { kind: 'stroke', points: simplified(track, Math.min(width / 4, 1 / camera.zoom)).map(vertexAt), width };
  };
}

export function beginDrawing(mode: DragMode, from: Point, width: number): Drawing {
  if (mode === 'rectangle' || mode === 'ellipse') return (to, square) => boxBetween(mode, from, to, { square });
  if (mode === 'sector') return drawSector(from);
  if (mode !== 'line') return drawStroke(from, width);
  const start = vertexAt(from);
  return (to, straight) => ({ kind: 'line', from: start, to: lineEnd(start, to, straight), width });
}
