import { FiducialError } from '../../../model/errors.ts';
import { simplified } from '../../../model/mask/shapes.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import { native } from '../../base/native/addon.ts';
import type { FlaggedImage } from '../../base/native/view.ts';
import { spread } from '../painting/compose.ts';
import { spansOf } from '../painting/spans.ts';

/** The flood sees a smoothed image, in which bright surroundings reach this far into the shadow. */
const blur = 2;
/** Notches of this radius, which noise and crossing rings cut into the edge, are filled. */
const notch = 4;

/** Goes clockwise round the outside of the region whose first pixel is `first`, along the edges of its pixels. */
function traceOutline(bitmap: Uint8Array, [rows, columns]: Shape, first: number): Point[] {
  const isSet = (row: number, column: number): boolean =>
    row >= 0 && row < rows && column >= 0 && column < columns && bitmap[row * columns + column] !== 0;
  const start = { row: Math.floor(first / columns), column: first % columns };
  const corners = [start];
  let { row, column } = start;
  let [down, right] = [0, 1];
  do {
    [row, column] = [row + down, column + right];
    corners.push({ row, column });
    const isSetAhead = (side: number): boolean =>
      isSet(Math.floor(row + (down + side * right) / 2), Math.floor(column + (right - side * down) / 2));
    if (!isSetAhead(1)) [down, right] = [right, -down];
    else if (isSetAhead(-1)) [down, right] = [-right, down];
  } while (row !== start.row || column !== start.column);
  return corners;
}

/** The outlines of the holes that are larger than the region itself, as when a shadow joins a dark frame. */
function largeHoles(region: Uint8Array, shape: Shape, outline: Point[]): Point[][] {
  const holes = new Uint8Array(region.length);
  const inside = (points: Point[]): Uint32Array => spansOf([{ kind: 'polygon', points: simplified(points, 0) }], shape);
  native.paintMask({ mask: holes, set: 1, spans: inside(outline) });
  native.paintMask({ mask: holes, clear: 1, where: { mask: region } });
  const area = native.countMasked({ mask: region });
  const large: Point[][] = [];
  for (let first = holes.indexOf(1); first >= 0; first = holes.indexOf(1, first + 1)) {
    const hole = traceOutline(holes, shape, first);
    const spans = inside(hole);
    native.paintMask({ mask: holes, clear: 1, spans });
    if (spans.reduce((pixels, end, index) => pixels + (index % 2 ? end : -end), 0) > area) large.push(hole);
  }
  return large;
}

/** A polygon holds a hole by a cut of no width, out to the hole and back. Both outlines end where they start. */
function withHole(outline: Point[], hole: Point[]): Point[] {
  const [start] = hole;
  const distances = outline.map(({ row, column }) => (start ? Math.hypot(row - start.row, column - start.column) : 0));
  const nearest = distances.indexOf(distances.reduce((a, b) => Math.min(a, b)));
  return [...outline.slice(0, nearest + 1), ...hole, ...outline.slice(nearest)];
}

/**
 * A polygon round the dark region that holds a pixel, `margin` pixels outside it. Being a polygon, it can be edited,
 * and it stays the same on other frames.
 */
export function outlineShadow(image: FlaggedImage, { row, column }: Point, share: number, margin: number): Point[] {
  const shape: Shape = [image.rows, image.columns];
  const into = new Uint8Array(image.flags.length);
  if (!native.floodShadow({ image, row, column, share, into })) {
    throw new FiducialError(
      'bad-option',
      `Row ${row}, column ${column} is no darker than what lies round it. Click inside the shadow. ` +
        'If the frame has few counts, show the sum of the frames first.',
    );
  }
  const widened = spread(into, shape, margin + blur + notch);
  const region = spread(spread(widened, shape, notch, true), shape, 0, true);
  const outline = traceOutline(region, shape, region.indexOf(1));
  const withFewerCorners = (points: Point[]): Point[] => {
    const fewer = simplified(points, Math.max(0.5, margin / 2));
    return fewer.length > 3 ? fewer : points;
  };
  return largeHoles(region, shape, outline)
    .map(withFewerCorners)
    .reduce(withHole, withFewerCorners(outline))
    .slice(0, -1);
}
