import { FiducialError } from '../../contract/errors.ts';
import type { Point, Shape } from '../../contract/recipe.ts';
import { simplified } from '../../contract/shapes.ts';
import { native } from '../native/module.ts';
import type { FlaggedImage } from '../native/view.ts';
import { spread } from './compose.ts';

/** The flood sees a smoothed image, in which bright surroundings reach this far into the shadow. */
const blur = 2;

/** Goes clockwise round the outside of the bitmap's first region, along the edges of its pixels. */
function traceOutline(bitmap: Uint8Array, [rows, columns]: Shape): Point[] {
  const isSet = (row: number, column: number): boolean =>
    row >= 0 && row < rows && column >= 0 && column < columns && bitmap[row * columns + column] !== 0;
  const first = bitmap.indexOf(1);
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
  const outline = traceOutline(spread(into, shape, margin + blur), shape);
  const fewer = simplified(outline, Math.max(0.5, margin / 2));
  return (fewer.length > 3 ? fewer : outline).slice(0, -1);
}
