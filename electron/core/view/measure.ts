import type { Profile, Region } from '../../contract/view.ts';
import { distanceBetween } from '../../model/mask/shapes.ts';
import type { Point, Shape } from '../../model/recipe.ts';
import { native } from '../base/native/addon.ts';
import type { FlaggedImage } from '../base/native/view.ts';
import { spansOfBoxes } from '../correct/painting/boxes.ts';
import { spansOf } from '../correct/painting/spans.ts';
import { boxesUnder } from './assembly.ts';
import { valueAt, type Scene } from './scene.ts';

/**
 * At each whole pixel's distance along the line, the mean of the valid ones among `width` pixels across it.
 * Nothing is interpolated, so a line one pixel wide gives the pixels' own values.
 */
export function measureProfile(image: FlaggedImage, from: Point, to: Point, width: number): Profile {
  const length = distanceBetween(from, to);
  const [down, right] = length > 0 ? [(to.row - from.row) / length, (to.column - from.column) / length] : [0, 1];
  const steps = Math.floor(Math.min(length, 2 * (image.rows + image.columns))) + 1;
  const distance = Float64Array.from({ length: steps }, (_, step) => step);
  const value = distance.map((along) => {
    let [sum, count] = [0, 0];
    for (let across = (1 - width) / 2; across < width / 2; across++) {
      const row = Math.floor(from.row + along * down + across * right);
      const column = Math.floor(from.column + along * right - across * down);
      if (row < 0 || row >= image.rows || column < 0 || column >= image.columns) continue;
      const pixel = valueAt(image, row * image.columns + column, 0xff);
      if (Number.isFinite(pixel)) [sum, count] = [sum + pixel, count + 1];
    }
    return sum / count;
  });
  return { distance, value };
}

/** Of the rectangle between two corners. On the assembled view, each pixel under it counts once. */
export function measureRegion(shown: FlaggedImage, from: Point, to: Point, cells?: Scene['cells']): Region {
  const [top, left] = [Math.min(from.row, to.row), Math.min(from.column, to.column)];
  const [height, width] = [Math.abs(to.row - from.row), Math.abs(to.column - from.column)];
  const rectangle = { kind: 'rectangle', top, left, height, width } as const;
  const image = cells?.ofArray.image ?? shown;
  const shape: Shape = [image.rows, image.columns];
  const spans = cells ? spansOfBoxes(boxesUnder(cells.assembly, rectangle), shape) : spansOf([rectangle], shape);
  const pixels = spans.reduce((total, at, index) => total + (index % 2 === 0 ? -at : at), 0);
  const statistics = native.measureRegion({ image, spans });
  return { ...statistics, pixels, mean: statistics.sum / statistics.valid };
}
