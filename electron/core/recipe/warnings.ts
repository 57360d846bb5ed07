import type { Geometry, Recipe } from '../../contract/recipe.ts';
import type { Header } from '../../contract/series.ts';

const differ = (a: number, b: number, tolerance: number): boolean => Math.abs(a - b) > tolerance * Math.max(a, b);
const micrometres = (metres: number): number => Number((metres * 1e6).toPrecision(6));

export function assumedOrientationWarning({ orientationSource, source }: Geometry): string[] {
  if (orientationSource !== 'assumed') return [];
  return [
    `${source}: states no orientation, so rows are assumed to be in file order (orientation 3). ` +
      'A PONI from an older Dioptas needs its rows flipped (--poni-flip-rows).',
  ];
}

function geometryWarnings(geometry: Geometry, { pixelHeight, pixelWidth }: Header): string[] {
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
  if (geometry.parallax) {
    warnings.push(`${source}: asks for parallax. Exports keep that, but angles and polarization here are without it.`);
  }
  return warnings;
}

/** What is allowed, yet probably not meant. */
export function recipeWarnings({ geometry, flat, dark }: Recipe, header: Header, darkHeader?: Header): string[] {
  const warnings = geometry ? geometryWarnings(geometry, header) : [];
  const [exposure, darkExposure] = [header.exposure?.value, darkHeader?.exposure?.value];
  if (exposure && darkExposure && differ(exposure, darkExposure, 0.001)) {
    warnings.push(`${dark.file ?? ''}: this dark's exposure is ${darkExposure} s, but the frames' is ${exposure} s.`);
  }
  if (flat.enabled && header.flatApplied?.value) {
    warnings.push(`The frames' header says that a flat field was already applied (${header.flatApplied.source}).`);
  }
  return warnings;
}
