import { FiducialError } from '../../contract/errors.ts';
import { formatRanges } from '../../contract/frame-ranges.ts';
import type { Intensities } from '../../contract/map-results.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { thresholdsSchema } from '../../contract/recipe/maps.ts';
import { unitOf } from '../response/jungfrau.ts';
import { exposureWarnings, flatAppliedWarnings } from '../response/warnings.ts';
import type { DeviceJob } from '../statistics/gather.ts';
import { measureIntensities } from '../statistics/intensities.ts';
import { requireFrames } from '../statistics/kept-frames.ts';
import { inSteps } from '../statistics/progress.ts';
import { at, imageOf } from '../statistics/typical.ts';
import { evidenceDatasets, markDefects, scoreDefects, type Evidence } from './defects.ts';
import { flatOf, flickerOf, requireLit, requireUnsaturated, type Floods } from './flat.ts';
import type { Product } from './product.ts';
import { openSource, requireSameShape, varianceOfMean, withoutCosmics } from './sources.ts';
import type { OpenedSource, RobustSeries } from './sources.ts';

type Measured = RobustSeries & { intensities: Intensities };
const mostRangesListed = 12;

async function measure(role: 'darks' | 'flats', source: OpenedSource, job: DeviceJob): Promise<Measured> {
  const step = inSteps(job, 5);
  const intensities = await measureIntensities(source, source.selection, step(1));
  const series = await withoutCosmics(source, step(4));
  const { outliers } = intensities;
  const listed = formatRanges(outliers.slice(0, mostRangesListed)) + (outliers.length > mostRangesListed ? ',…' : '');
  const warnings = [
    outliers.length > 0 &&
      `some frames are unlike the others. Consider leaving them out (--leave-out-${role} ${listed})`,
    source.frames === 1 && 'one frame is too few for a variance, or to tell cosmic rays from defects',
  ].flatMap((warning) => (warning ? `${source.series.source}: ${warning}.` : []));
  return { ...series, intensities, warnings: [...series.warnings, ...warnings] };
}

function darkPlanes(darks: RobustSeries, frames: number, unit: string): Product['planes'] {
  const pixels = darks.mean.length;
  const { variance, count } = darks;
  const ifKnown = (valueAt: (pixel: number) => number): Product['planes'][string] =>
    frames > 1 ? { values: imageOf(pixels, valueAt), unit: `${unit}^2` } : undefined;
  return {
    dark: { values: new Float32Array(darks.mean), unit },
    dark_variance: ifKnown((i) => varianceOfMean(darks, i)),
    noise: { values: imageOf(pixels, (i) => Math.sqrt(at(variance, i))), unit },
    noise_variance: ifKnown((i) => at(variance, i) / (2 * (at(count, i) - 1))),
  };
}

async function flatPlanes(
  recipe: Recipe,
  floods: Floods,
  flats: Measured,
  evidence: Evidence,
): Promise<Product['planes']> {
  // By the usual thresholds, so that moving one changes the mask and nothing else.
  const { mask: defects } = await markDefects(evidence, thresholdsSchema.parse({}));
  const settings = {
    defects,
    doublePixels: evidence.doublePixels,

    // The intensities are of raw words, which say nothing of converted light.
    flicker: recipe.jungfrau.enabled ? 0 : flickerOf(flats.intensities, floods.darks),
    linearity: recipe.linearity.enabled ? recipe.linearity.coefficients : [],
    removeShape: recipe.maps.removeShape,
  };
  const { flat, variance, illumination } = await flatOf(floods, settings);
  return {
    flat: { values: flat, unit: '' },
    flat_variance: flats.intensities.frames.length > 1 ? { values: variance, unit: '' } : undefined,
    illumination: illumination && { values: illumination, unit: unitOf(recipe) },
  };
}

/** Dark, noise and defects from the recipe's darks, and the flat field too if it has flats. */
export async function deriveMaps(recipe: Recipe, job: DeviceJob): Promise<Product> {
  const settings = recipe.maps;
  if (settings.darks.files.length === 0) throw new FiducialError('bad-option', 'Maps need dark frames (--darks).');
  const darkSource = await openSource(recipe, settings.darks, { converts: true });
  const flatSource =
    settings.flats.files.length > 0 ? await openSource(recipe, settings.flats, { converts: true }) : undefined;
  if (flatSource) requireSameShape(flatSource, darkSource);
  else requireFrames(darkSource.series, darkSource.selection, 2, 'the read noise');
  const sources: [OpenedSource, ...OpenedSource[]] = flatSource ? [darkSource, flatSource] : [darkSource];
  const { rows, columns, header, source: darkName } = darkSource.series;

  const step = inSteps(job, darkSource.frames + (flatSource?.frames ?? 0));
  const darks = await measure('darks', darkSource, step(darkSource.frames));
  const flats = flatSource && (await measure('flats', flatSource, step(flatSource.frames)));
  const floods = flats && { rows, columns, darks, flats, source: flatSource.series.source };
  const warnings = [...darks.warnings];
  if (floods) {
    requireUnsaturated(floods);
    warnings.push(...flats.warnings, ...requireLit(floods));
    warnings.push(...exposureWarnings(darkName, header, flatSource.series.header, "the flats'"));
    warnings.push(...flatAppliedWarnings(flatSource.series));
  }

  const evidence = await scoreDefects(sources, { darks, flats }, job);
  const { mask, counts } = await markDefects(evidence, settings.thresholds);
  return {
    report: {
      ...{
        kind: 'maps',
        rows,
        columns,
        defects: counts,
        doublePixels: evidence.doublePixels,
        isCounting: darks.quantum > 0,
        warnings,
      },
      framesUsed: { darks: darkSource.frames, ...(flatSource && { flats: flatSource.frames }) },
    },
    planes: {
      ...darkPlanes(darks, darkSource.frames, unitOf(recipe)),
      ...(floods && (await flatPlanes(recipe, floods, flats, evidence))),
      pixel_mask: { values: mask, unit: '' },
    },
    others: evidenceDatasets(evidence),
    exposure: header.exposure?.value,
    recipe,
    simulated: sources.some(({ series }) => series.simulated),
    files: sources.flatMap(({ files }) => files),
  };
}
