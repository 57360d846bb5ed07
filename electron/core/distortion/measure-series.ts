import { FiducialError } from '../../contract/errors.ts';
import type { GridMeasurement, GridScale } from '../../contract/hole-grid.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { withoutGeometricRules } from '../../contract/recipe/mask.ts';
import type { Prepared, Preparer } from '../recipe/preparer.ts';
import { selectFrames } from '../series/series.ts';
import { gather, type DeviceJob } from '../statistics/gather.ts';
import { summarise } from '../statistics/totals.ts';
import { measureGrid, type KnownScale } from './measure-grid.ts';

/** The dark, the flat and the mask count. What presumes the pixels' places does not. */
function withoutPlaces(recipe: Recipe): Recipe {
  const off = <T>(setting: T): T => ({ ...setting, enabled: false });
  const { distortion, beamPath, solidAngle, polarization } = recipe;
  return {
    ...recipe,
    geometry: null,
    mask: withoutGeometricRules(recipe.mask),
    distortion: off(distortion),
    beamPath: off(beamPath),
    solidAngle: off(solidAngle),
    polarization: off(polarization),
  };
}

/** A pitch alone decides the pixel size, since a header's is nominal. */
function scaleOf({ holePitch, pixelSize }: GridScale, { series }: Prepared): KnownScale {
  if (pixelSize !== null) return { holePitch, pixelSize: [pixelSize, pixelSize] };
  if (holePitch !== null) return { holePitch, pixelSize };
  const { pixelHeight, pixelWidth } = series.header;
  if (pixelHeight && pixelWidth) return { holePitch, pixelSize: [pixelHeight.value, pixelWidth.value] };
  throw new FiducialError(
    'bad-option',
    `${series.source}: states no pixel size. Give the holes' pitch (--pitch) or the pixel size (--pixel-size).`,
  );
}

/** Measures the distortion from the mean of a series that shows a hole grid. */
export async function measureSeries(
  preparer: Preparer,
  recipe: Recipe,
  scale: GridScale,
  job: DeviceJob,
): Promise<{ prepared: Prepared; measurement: GridMeasurement }> {
  const prepared = await preparer.prepare(withoutPlaces(recipe));
  const { rows, columns, source } = prepared.series;
  const known = scaleOf(scale, prepared);
  const { plan } = selectFrames(prepared.series, recipe.series.frames);
  const { totals } = await gather(prepared, plan, {}, job);
  const values = Float32Array.from((await summarise(totals)).mean);
  return { prepared, measurement: await measureGrid({ rows, columns, values }, source, known, job) };
}
