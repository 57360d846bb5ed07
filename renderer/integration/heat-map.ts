import { packColour, packedRamp, type ColourMap } from '../../electron/model/display/colour-maps.ts';
import { colourPlace, type Scale } from '../../electron/model/display/scales.ts';
import type { Interval } from '../../electron/model/recipe/integration.ts';

/** Values row by row, from the bottom of the plot up. NaN is an empty bin. */
export interface Grid {
  values: Float32Array;
  columns: number;
}

const mostSamples = 50_000;
/** Not the lowest colour of a ramp, so that an empty bin does not pass for a weak one. */
export const emptyColour = '#4b5563';
// The plot smooths a picture that it shrinks along either axis, which must not blend the rows of a short series.
const leastSide = 700;

export function automaticLimits({ values }: Grid): Interval {
  const step = Math.ceil(values.length / mostSamples) | 1;
  const sorted = values.filter((value, i) => i % step === 0 && Number.isFinite(value)).sort();
  const quantile = (share: number): number =>
    Number((sorted[Math.round(share * (sorted.length - 1))] ?? 0).toPrecision(4));
  const [low, high] = [quantile(0.005), quantile(0.9995)];
  return [low, high > low ? high : low + Math.max(1, Math.abs(low))];
}

function contextOf(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) throw new Error('No canvas could be made.');
  return context;
}

/** Averages neighbours in a row, since a canvas cannot be as wide as the finest patterns. */
function narrowed({ values, columns }: Grid, most: number): Grid {
  if (columns <= most) return { values, columns };
  const rows = values.length / columns;
  const [sums, counts] = [new Float32Array(rows * most), new Float32Array(rows * most)];
  values.forEach((value, i) => {
    if (Number.isNaN(value)) return;
    const cell = Math.floor(((i + 0.5) * most) / columns);
    sums[cell] = (sums[cell] ?? 0) + value;
    counts[cell] = (counts[cell] ?? 0) + 1;
  });
  return { values: sums.map((sum, cell) => sum / (counts[cell] ?? 0)), columns: most };
}

export function paint(grid: Grid, limits: Interval, scale: Scale, colourMap: ColourMap): OffscreenCanvas {
  const { values, columns } = narrowed(grid, 8192);
  const rows = values.length / columns;
  const [ramp, empty, place] = [packedRamp(colourMap), packColour(emptyColour), colourPlace(scale, limits)];
  const [low, high] = limits;
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  values.forEach((value, i) => {
    const share = Math.min(1, Math.max(0, (value - low) / (high - low) || 0));
    pixels[i] = Number.isNaN(value) ? empty : (ramp[Math.round(255 * place(share))] ?? empty);
  });
  const plain = contextOf(columns, rows);
  plain.putImageData(image, 0, 0);

  const [across, down] = [Math.ceil(leastSide / columns), Math.ceil(leastSide / rows)];
  const enlarged = contextOf(columns * across, rows * down);
  enlarged.imageSmoothingEnabled = false;
  enlarged.setTransform(across, 0, 0, -down, 0, rows * down);
  enlarged.drawImage(plain.canvas, 0, 0);
  return enlarged.canvas;
}

/** The value at shares of the width and the height. */
export function valueAt({ values, columns }: Grid, across: number, up: number): number | undefined {
  if (!(across >= 0 && across < 1 && up >= 0 && up < 1)) return undefined;
  return values[Math.floor((up * values.length) / columns) * columns + Math.floor(across * columns)];
}
