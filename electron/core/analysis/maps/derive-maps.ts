import { forWorkOn } from '../../../model/conflicts.ts';
import { FiducialError } from '../../../model/errors.ts';
import { formatRanges } from '../../../model/frame-ranges.ts';
import { noticesOf, warning, type Notice } from '../../../model/notice.ts';
import type { Recipe } from '../../../model/recipe.ts';
import { thresholdsSchema } from '../../../model/recipe/maps.ts';
import type { Intensities } from '../../../model/summaries/maps.ts';
import type { Context } from '../../base/context.ts';
import { native } from '../../base/native/addon.ts';
import { runNative } from '../../base/native/run-native.ts';
import { inSteps } from '../../base/progress.ts';
import { flatAppliedNotices } from '../../correct/corrections/flat-builder.ts';
import { unitOf } from '../../correct/corrections/jungfrau.ts';
import type { DerivedMaps } from '../../frames/maps-file.ts';
import { exposureConflict } from '../../frames/read-flat.ts';
import { extremesOf } from '../../frames/series/file-facts.ts';
import { requireFrames } from '../../frames/series/kept-frames.ts';
import { measureIntensities } from '../statistics/intensities.ts';
import { evidenceDatasets, markDefects, scoreDefects, type Evidence } from './defects.ts';
import { flatOf, flickerOf, requireLit, requireUnsaturated, type Floods } from './flat.ts';
import { openSource, requireSameShape, withoutCosmics, type OpenedSource, type RobustSeries } from './sources.ts';

type Measured = RobustSeries & { intensities: Intensities };
const mostRangesListed = 12;

async function measure(role: 'darks' | 'flats', source: OpenedSource, context: Context): Promise<Measured> {
  const step = inSteps(context, 5);
  const intensities = await measureIntensities(source, source.selection, step(1));
  const series = await withoutCosmics(source, step(4));
  const { outliers } = intensities;
  const listed = formatRanges(outliers.slice(0, mostRangesListed)) + (outliers.length > mostRangesListed ? ',…' : '');
  const file = source.series.source;
  const notices = noticesOf(
    outliers.length > 0 &&
      warning('frames-unlike', 'some frames are unlike the others. Consider leaving them out.', {
        file,
        setting: role === 'darks' ? 'leftOutDarks' : 'leftOutFlats',
        value: listed,
      }),
    source.frames === 1 &&
      warning('few-frames', 'one frame is too few for a variance, or to tell cosmic rays from defects.', { file }),
  );
  return { ...series, intensities, notices: [...series.notices, ...notices] };
}

async function darkPlanes(darks: RobustSeries, frames: number, unit: string): Promise<DerivedMaps['planes']> {
  const plane = (): Float32Array => new Float32Array(darks.mean.length);
  const planes = { dark: plane(), darkVariance: plane(), noise: plane(), noiseVariance: plane() };
  await runNative(native.fillDark, { darks, ...planes });
  const ifKnown = (values: Float32Array): DerivedMaps['planes'][string] =>
    frames > 1 ? { values, unit: `${unit}^2` } : undefined;
  return {
    dark: { values: planes.dark, unit },
    dark_variance: ifKnown(planes.darkVariance),
    noise: { values: planes.noise, unit },
    noise_variance: ifKnown(planes.noiseVariance),
  };
}

async function flatPlanes(
  recipe: Recipe,
  floods: Floods,
  flats: Measured,
  evidence: Evidence,
): Promise<DerivedMaps['planes']> {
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

/** Maps of raw JUNGFRAU words are what they are meant to be, and no map depends on where the detector stood. */
function conflictsAmong(sources: [OpenedSource, ...OpenedSource[]]): Notice[] {
  const { header, source } = sources[0].series;
  const exposures = sources.flatMap(({ selection }) => extremesOf(selection.plan.stretches, 'exposure') ?? []);
  const [own = 0, ...others] = exposures.map(({ value }) => value);
  const ofDarks = header.exposure && { exposure: { ...header.exposure, value: own } };
  const found = sources.flatMap(({ series, notices }) => [...series.notices, ...notices]);
  return noticesOf(
    ofDarks && exposureConflict(source, ofDarks, others.slice(0, 1), "another dark's"),
    ofDarks && exposureConflict(source, ofDarks, others.slice(1), "the flats'"),
    forWorkOn({ values: true, geometry: false, likeness: true }, found).filter(
      ({ severity, code }) => severity === 'conflict' && code !== 'raw-words',
    ),
  );
}

/** Dark, noise and defects from the recipe's darks, and the flat field too if it has flats. */
export async function deriveMaps(recipe: Recipe, context: Context): Promise<DerivedMaps> {
  const settings = recipe.maps;
  if (settings.darks.files.length === 0)
    throw new FiducialError('bad-option', 'Maps need dark frames.', { setting: 'darks' });
  const darkSource = await openSource(recipe, settings.darks, { converts: true });
  const flatSource =
    settings.flats.files.length > 0 ? await openSource(recipe, settings.flats, { converts: true }) : undefined;
  if (flatSource) requireSameShape(flatSource, darkSource);
  else requireFrames(darkSource.series, darkSource.selection, 2, 'the read noise');
  const sources: [OpenedSource, ...OpenedSource[]] = flatSource ? [darkSource, flatSource] : [darkSource];
  const { rows, columns, header } = darkSource.series;
  const conflicts = conflictsAmong(sources);
  context.notify?.(conflicts);

  const step = inSteps(context, darkSource.frames + (flatSource?.frames ?? 0));
  const darks = await measure('darks', darkSource, step(darkSource.frames));
  const flats = flatSource && (await measure('flats', flatSource, step(flatSource.frames)));
  const floods = flats && { rows, columns, darks, flats, source: flatSource.series.source };
  const notices = [...darks.notices];
  if (floods) {
    requireUnsaturated(floods);
    notices.push(...flats.notices, ...requireLit(floods));
    notices.push(...flatAppliedNotices(flatSource.series));
  }
  notices.push(...conflicts);

  const evidence = await scoreDefects(sources, { darks, flats }, context);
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
        notices,
      },
      framesUsed: { darks: darkSource.frames, ...(flatSource && { flats: flatSource.frames }) },
    },
    planes: {
      ...(await darkPlanes(darks, darkSource.frames, unitOf(recipe))),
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
