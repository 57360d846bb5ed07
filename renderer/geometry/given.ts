// What the Geometry step shows as given, and so what a calibration uses.
import type { Geometry, Parameter } from '../../electron/model/geometry/geometry.ts';
import { withPoniValues } from '../../electron/model/geometry/poni.ts';
import type { Recipe } from '../../electron/model/recipe.ts';
import { formatNumber } from '../common/format.ts';
import { notices } from '../workspace/notices.svelte.ts';
import type { OpenRecipe } from '../workspace/workspace.svelte.ts';

/** A value that a calibration will use, and whether only the header vouches for it. */
export interface Given {
  value: number | undefined;
  isFromHeader: boolean;
}

function given(set: number | null | undefined, inHeader: number | undefined): Given {
  return { value: set ?? inHeader, isFromHeader: !set && inHeader !== undefined };
}

/** Beside a geometry, only its own wavelength gives q and is exported, so no other is shown. */
export function wavelengthOf({ recipe: { geometry, calibration }, series }: OpenRecipe): Given {
  return geometry
    ? given(geometry.beam.wavelength, undefined)
    : given(calibration.wavelength, series.header.wavelength?.value);
}

export function pixelSizeOf({ recipe: { geometry, calibration }, series: { header } }: OpenRecipe, axis: 0 | 1): Given {
  const set = geometry ? geometry.detector.pixelSize : calibration.pixelSize;
  return given(set?.[axis], [header.pixelHeight, header.pixelWidth][axis]?.value);
}

/** With no geometry, a position has no value to be held at. */
export function locksOf({ geometry, calibration: { locks, roughDistance } }: Recipe): Parameter[] {
  return geometry
    ? locks
    : locks.filter((name) => !name.startsWith('poni') && (name !== 'distance' || roughDistance !== null));
}

/** A PONI that states no wavelength takes the one that is on show, and the user is told. */
export function withShownWavelength(geometry: Geometry, work: OpenRecipe): Geometry {
  const { value: wavelength, isFromHeader } = wavelengthOf(work);
  if (geometry.beam.wavelength !== null || !wavelength) return geometry;
  const origin = isFromHeader ? "from the frames' header" : 'that you had';
  const text = `The PONI file states no wavelength, so it takes the ${formatNumber(wavelength * 1e10, 7)} Å ${origin}.`;
  notices.add(isFromHeader ? 'warning' : 'done', text, 'wavelength');
  return withPoniValues(geometry, { wavelength });
}
