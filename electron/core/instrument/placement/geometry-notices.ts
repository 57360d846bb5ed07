import type { Geometry } from '../../../model/geometry/geometry.ts';
import { poniOf } from '../../../model/geometry/poni.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Header } from '../../../model/series.ts';

export const differ = (a: number, b: number, tolerance: number): boolean =>
  Math.abs(a - b) > tolerance * Math.max(a, b);
const micrometres = (metres: number): number => Number((metres * 1e6).toPrecision(6));

export function assumedOrientationNotices({ detector: { orientationSource }, source }: Geometry): Notice[] {
  if (orientationSource !== 'assumed') return [];
  return [
    warning(
      'orientation-assumed',
      `states no orientation, so rows are assumed to be in file order (orientation 3). ` +
        'A PONI from an older Dioptas needs its rows flipped.',
      { file: source, setting: 'flipPoniRows' },
    ),
  ];
}

export function geometryNotices(geometry: Geometry, { pixelHeight, pixelWidth }: Header): Notice[] {
  const { source, pixel1, pixel2 } = poniOf(geometry);
  const notices = assumedOrientationNotices(geometry);
  if (
    pixelHeight &&
    pixelWidth &&
    (differ(pixelHeight.value, pixel1, 0.01) || differ(pixelWidth.value, pixel2, 0.01))
  ) {
    notices.push(
      warning(
        'pixel-size-differs',
        `has pixels of ${micrometres(pixel1)} × ${micrometres(pixel2)} µm, but the frames' header says ` +
          `${micrometres(pixelHeight.value)} × ${micrometres(pixelWidth.value)} µm.`,
        { file: source },
      ),
    );
  }
  return notices;
}
