import type { Geometry } from '../../contract/recipe.ts';
import type { Header } from '../../contract/series.ts';

export const differ = (a: number, b: number, tolerance: number): boolean =>
  Math.abs(a - b) > tolerance * Math.max(a, b);
const micrometres = (metres: number): number => Number((metres * 1e6).toPrecision(6));

export function assumedOrientationWarning({ orientationSource, source }: Geometry): string[] {
  if (orientationSource !== 'assumed') return [];
  return [
    `${source}: states no orientation, so rows are assumed to be in file order (orientation 3). ` +
      'A PONI from an older Dioptas needs its rows flipped (--poni-flip-rows).',
  ];
}

export function geometryWarnings(geometry: Geometry, { pixelHeight, pixelWidth }: Header): string[] {
  const { source, pixel1, pixel2 } = geometry;
  const warnings = assumedOrientationWarning(geometry);
  if (
    pixelHeight &&
    pixelWidth &&
    (differ(pixelHeight.value, pixel1, 0.01) || differ(pixelWidth.value, pixel2, 0.01))
  ) {
    warnings.push(
      `${source}: has pixels of ${micrometres(pixel1)} × ${micrometres(pixel2)} µm, but the frames' header says ` +
        `${micrometres(pixelHeight.value)} × ${micrometres(pixelWidth.value)} µm.`,
    );
  }
  return warnings;
}
