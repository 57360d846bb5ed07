// Flat, even panels for a receiver that knows no others: one for each chip of an uneven panel, and strips for a bent one.
import { medianOf } from '../../model/median.ts';
import { cross, dot, lengthOf, scaled, stepped, unit, type Vector } from '../../model/geometry/vector.ts';
import type { PixelBox } from '../base/native/distortion.ts';
import type { Panel } from '../base/native/geometry.ts';
import { at } from '../base/typical.ts';
import { surfaceAt } from '../instrument/placement/positions.ts';

const zero: Vector = [0, 0, 0];
/** A step between two pixels' centres that is this much longer than usual is a joint. */
const leastJoint = 1.6;
/** In pixels: how far a strip may stray from the bent panel, while so many strips will do. */
const [mostSag, mostPieces] = [0.1, 64];

const between = (from: Vector, to: Vector, steps: number): Vector =>
  stepped(scaled(to, 1 / steps), from, -1 / steps, zero, 0);
const centreOf = (panel: Panel, row: number, column: number): Vector =>
  surfaceAt(panel, { row: row + 0.5, column: column + 0.5 });

/** Where a line of pixels' centres is cut, as the first index of each piece and the end of the last. */
function cutsOf(centres: Vector[]): number[] {
  const steps = centres.slice(1).map((centre, index) => lengthOf(between(centres[index] ?? zero, centre, 1)));
  const usual = medianOf(steps.filter(Number.isFinite));
  const isJoint = (step: number, index: number): boolean =>
    step > leastJoint * usual && !(at(steps, index - 1) > step) && !(at(steps, index + 1) > step);
  const joints = steps.flatMap((step, index) => (isJoint(step, index) ? index + 1 : []));
  const ends = [0, ...(joints.length < mostPieces ? joints : []), centres.length];
  const strips = ends.slice(1).flatMap((end, piece) => {
    const start = at(ends, piece);
    const [first = zero, quarter = zero, middle = zero] = [0, 0.25, 0.5].map(
      (share) => centres[start + Math.floor(share * (end - start))],
    );
    // The sag of half the piece, which is a quarter of the whole one's and tells a full circle from a line.
    const sag = 4 * lengthOf(cross(between(first, quarter, 1), unit(between(first, middle, 1))));
    const count = Math.min(
      Math.ceil(Math.sqrt(sag / usual / mostSag)) || 1,
      Math.floor(mostPieces / (ends.length - 1)),
      end - start,
    );
    return Array.from({ length: count }, (_, strip) => start + Math.round((strip * (end - start)) / count));
  });
  return [...strips, centres.length];
}

function withSteps(box: PixelBox, middle: Vector, rowStep: Vector, columnStep: Vector): Panel {
  const corner = stepped(middle, rowStep, -box.height / 2, columnStep, -box.width / 2);
  const across = unit(cross(rowStep, columnStep));
  const normal = dot(across, corner) < 0 ? scaled(across, -1) : across;
  const sizeOf = (step: Vector): number => Number(lengthOf(step).toPrecision(11));
  const { top, left, height, width } = box;
  return {
    top,
    left,
    height,
    width,
    corner,
    rowStep,
    columnStep,
    normal,
    distance: dot(corner, normal),
    pixelSize: [sizeOf(rowStep), sizeOf(columnStep)],
  };
}

/** The grid through the pixels near a box's corners. The outermost may be larger ones, or have no place. */
function gridOver(panel: Panel, box: PixelBox): Panel[] {
  const { top, left, height, width } = box;
  for (const inset of [1, 2, 5]) {
    // An even number of steps, so that staggered rows are alike.
    const span = (first: number, count: number): [number, number] =>
      count < 2 * inset + 3
        ? [first, first + count - 1]
        : [first + inset, first + count - 1 - inset - ((count - 1) % 2)];
    const [[upper, lower], [first, last]] = [span(top, height), span(left, width)];
    const [row, column] = [upper + 2 * Math.floor((lower - upper) / 4), Math.floor((first + last) / 2)];
    const edge = (down: number, along: number): Vector =>
      surfaceAt(panel, { row: row + down, column: column + along }, { row, column });
    const rowStep =
      lower > upper
        ? between(centreOf(panel, upper, column), centreOf(panel, lower, column), lower - upper)
        : between(edge(0, 0), edge(1, 0), 1);
    const columnStep =
      last > first
        ? between(centreOf(panel, row, first), centreOf(panel, row, last), last - first)
        : between(edge(0, 0), edge(0, 1), 1);
    const middle = stepped(
      centreOf(panel, row, column),
      rowStep,
      top + (height - 1) / 2 - row,
      columnStep,
      left + (width - 1) / 2 - column,
    );
    if (Number.isFinite(lengthOf(middle))) return [withSteps(box, middle, rowStep, columnStep)];
  }
  return [];
}

export function flatPanelsOf(panel: Panel): Panel[] {
  if (!panel.surface) return [panel];
  const { top, left, height, width } = panel;
  // A third of the way in, since the middle is where joints lie.
  const rows = cutsOf(
    Array.from({ length: height }, (_, row) => centreOf(panel, top + row, left + Math.floor(width / 3.1))),
  );
  return rows.slice(1).flatMap((end, band) => {
    const box = { top: top + at(rows, band), height: end - at(rows, band) };
    const row = box.top + Math.floor(box.height / 3.1);
    const columns = cutsOf(Array.from({ length: width }, (_, column) => centreOf(panel, row, left + column)));
    return columns
      .slice(1)
      .flatMap((last, piece) =>
        gridOver(panel, { ...box, left: left + at(columns, piece), width: last - at(columns, piece) }),
      );
  });
}

/** With its axes at right angles, and with pixels of this size, about its middle. */
export function squared(panel: Panel, pixelSize = panel.pixelSize): Panel {
  const { corner, rowStep, columnStep, height, width } = panel;
  const [down, along] = [unit(rowStep), unit(columnStep)];
  if (Math.abs(dot(down, along)) < 1e-10 && pixelSize.every((size, axis) => size === panel.pixelSize[axis]))
    return panel;
  const [sum, difference] = [unit(stepped(down, along, 1, zero, 0)), unit(stepped(down, along, -1, zero, 0))];
  const step = (sign: number, size: number): Vector =>
    scaled(stepped(sum, difference, sign, zero, 0), size * Math.SQRT1_2);
  const middle = stepped(corner, rowStep, height / 2, columnStep, width / 2);
  return { ...withSteps(panel, middle, step(1, pixelSize[0]), step(-1, pixelSize[1])), pixelSize };
}
