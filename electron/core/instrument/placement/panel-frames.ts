// From a detector's groups and panels to rectangles in the laboratory. docs/detectors.md has the conventions.
import {
  isOnPlane,
  type Adjustment,
  type Detector,
  type DetectorPanel,
  type LocalFrame,
} from '../../../model/geometry/detector.ts';
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../../model/geometry/vector.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import type { Panel } from '../../base/native/geometry.ts';
import { cornerTableOf } from './corner-tables.ts';
import { middleOf, profilesOf } from './surfaces.ts';

/** In the laboratory, with axes of unit length. An orientation that mirrors the detector makes them left-handed. */
interface Frame {
  origin: Vector;
  axes: [Vector, Vector, Vector];
}

const zero: Vector = [0, 0, 0];
const noPixels: PixelBox = { top: 0, left: 0, height: 0, width: 0 };

function within({ origin, axes }: Frame, local: LocalFrame): Frame {
  const from = (start: Vector, [first, second, third]: Vector): Vector =>
    stepped(stepped(start, axes[0], first, axes[1], second), axes[2], third, zero, 0);
  const [rows, columns] = [unit(local.rowAxis), unit(local.columnAxis)];
  return {
    origin: from(origin, local.origin),
    axes: [from(zero, rows), from(zero, columns), from(zero, unit(cross(rows, columns)))],
  };
}

const sideOf = ({ origin, axes }: Frame): number => (dot(origin, axes[2]) < 0 ? -1 : 1);

function panelIn(frame: Frame, { top, left, height, width }: PixelBox, pixelSize: Panel['pixelSize']): Panel {
  const { origin, axes } = frame;
  const normal = scaled(axes[2], sideOf(frame));
  const [rowStep, columnStep] = [scaled(axes[0], pixelSize[0]), scaled(axes[1], pixelSize[1])];
  const distance = dot(origin, normal);
  return { top, left, height, width, corner: origin, rowStep, columnStep, normal, distance, pixelSize };
}

function frameOf({ corner, rowStep, columnStep, normal }: Panel, side = 1): Frame {
  return { origin: corner, axes: [unit(rowStep), unit(columnStep), scaled(normal, side)] };
}

/** Turns a step towards the normal, and the normal with it. */
function tilted(step: Vector, normal: Vector, angle: number): [step: Vector, normal: Vector] {
  const [cosine, sine, length] = [Math.cos(angle), Math.sin(angle), lengthOf(step)];
  return [stepped(zero, step, cosine, normal, sine * length), stepped(zero, normal, cosine, step, -sine / length)];
}

/** The middle of the rectangle `box` of a panel: in its two steps, and in metres along its normal. */
function pivotOf({ surface, pixelSize, side = 1 }: Panel, box: PixelBox): Vector {
  if (!surface) return [box.height / 2, box.width / 2, 0];
  const [first, second, lift] = middleOf(surface, box);
  return [first / pixelSize[0], second / pixelSize[1], side * lift];
}

/** The rectangle `box` of `nominal`, turned about its centre and then shifted along the axes that it had. */
function adjusted(nominal: Panel, box: PixelBox, adjustment: Adjustment): Panel {
  const { top, left, height, width } = box;
  const { shiftRow, shiftColumn, rotation, shiftNormal, tiltRows, tiltColumns } = adjustment;
  const { rowStep, pixelSize, surface, side } = nominal;
  const [rows, columns, lift] = pivotOf(nominal, box);
  const [row, column] = [top - nominal.top + rows + shiftRow, left - nominal.left + columns + shiftColumn];
  const centre = stepped(nominal.corner, rowStep, row, nominal.columnStep, column);
  // A skew panel turns as a rigid body if its skew is taken out first, and put back afterwards.
  const lean = dot(rowStep, nominal.columnStep) / dot(rowStep, rowStep);
  const isSkew = Math.abs(lean) > 1e-12;
  const columnStep = isSkew ? stepped(nominal.columnStep, rowStep, -lean, zero, 0) : nominal.columnStep;
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const aspect = lengthOf(rowStep) / lengthOf(columnStep);
  let down = stepped(zero, rowStep, cosine, columnStep, sine * aspect);
  let along = stepped(zero, rowStep, -sine / aspect, columnStep, cosine);
  let { normal } = nominal;
  if (tiltRows !== 0) [down, normal] = tilted(down, normal, tiltRows);
  if (tiltColumns !== 0) [along, normal] = tilted(along, normal, tiltColumns);
  if (isSkew) along = stepped(along, down, lean, zero, 0);
  const corner = stepped(
    stepped(centre, down, -rows, along, -columns),
    nominal.normal,
    shiftNormal + lift,
    normal,
    -lift,
  );
  const distance = normal === nominal.normal ? nominal.distance + shiftNormal : dot(corner, normal);
  const panel = { top, left, height, width, corner, rowStep: down, columnStep: along, normal, distance, pixelSize };
  return surface ? { ...panel, surface, side } : panel;
}

/** The frame of each group, and under null that of the array. The groups must have no `layoutFault`. */
function groupFrames({ groups, pixelSize }: Detector, plane: Panel): Map<string | null, Frame> {
  const frames = new Map<string | null, Frame>([[null, frameOf(plane)]]);
  // A map's iteration reaches what is added on the way, so each group follows its parent.
  for (const [parent, outer] of frames) {
    for (const { name, frame, adjustment } of groups.filter(({ group }) => group === parent)) {
      const nominal = within(outer, frame);
      frames.set(name, frameOf(adjusted(panelIn(nominal, noPixels, pixelSize), noPixels, adjustment), sideOf(nominal)));
    }
  }
  return frames;
}

function frameOnPlane({ top, left }: PixelBox, [height, width]: Panel['pixelSize']): LocalFrame {
  return { origin: [top * height, left * width, 0], rowAxis: [1, 0, 0], columnAxis: [0, 1, 0] };
}

/** `plane` is the whole array as one flat panel. */
export function placePanels(detector: Detector, plane: Panel): Panel[] {
  const frames = groupFrames(detector, plane);
  const nominalOf = (panel: DetectorPanel): Panel => {
    if (isOnPlane(panel)) return plane;
    const { group, frame, pixels } = panel;
    const outer = frames.get(group);
    if (!outer) throw new Error('The detector was not checked before it was placed.');
    const own = within(outer, frame ?? frameOnPlane(panel, detector.pixelSize));
    const size = ('size' in pixels ? pixels.size : null) ?? detector.pixelSize;
    const grid = panelIn(own, panel, size);
    if (pixels.kind === 'grid') return grid;
    if (pixels.kind === 'corners') return { ...grid, surface: cornerTableOf(pixels, panel), side: sideOf(own) };
    return { ...grid, surface: profilesOf(pixels, panel, size), side: 1 };
  };
  return detector.panels.map((panel) => adjusted(nominalOf(panel), panel, panel.adjustment));
}
