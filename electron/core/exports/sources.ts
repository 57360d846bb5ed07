// The three things that can be exported: work in progress, a saved run, and loose files.
import { existsSync } from 'node:fs';
import type { Geometry, Shape } from '../../contract/recipe.ts';
import { catalogue, modelNamedByPyfai, type DetectorModel } from '../detectors/catalogue.ts';
import { DistortionBuilder } from '../distortion/distortion-builder.ts';
import { splineForFrames, type DistortionSettings } from '../distortion/frames-spline.ts';
import { splitInput } from '../files/inputs.ts';
import { withHdf5 } from '../formats/hdf5/access.ts';
import { readMap } from '../maps/read-map.ts';
import { composeMask } from '../masks/compose.ts';
import { readMaskFile } from '../masks/read-mask.ts';
import type { FramePlan } from '../native/file-types.ts';
import type { Prepared } from '../recipe/preparer.ts';
import { savedCalibration } from '../runs/saved-calibration.ts';
import { openSeries, planOfFirstFrame, selectFrames, shapeOf, type Series } from '../series/series.ts';
import { detectorName, firstFrameStatistics } from '../series/survey.ts';
import type { Calibration } from './calibration.ts';

/** The catalogue's detector of this shape, if the geometry or the header names it. */
function modelOf([rows, columns]: Shape, geometry: Geometry | null, name?: string | null): DetectorModel | undefined {
  const named = geometry?.detector ? modelNamedByPyfai(geometry.detector) : undefined;
  return [named, ...catalogue.filter(({ headerPattern }) => name && headerPattern.test(name))].find(
    (model) => model?.shape[0] === rows && model.shape[1] === columns,
  );
}

/** Only a dataset called pixel_mask has NXmx's bits. In any other mask, 1 does not mean a gap. */
function reasonsIn(...inputs: (string | null | undefined)[]): FramePlan[] {
  return inputs
    .flatMap((input) => (input ? [selectFrames(openSeries([input], 'mask'), null).plan] : []))
    .filter(({ runs }) => runs.every(({ source }) => source.kind === 'hdf5' && source.dataset.endsWith('pixel_mask')));
}

function framesIn(series: Series): Calibration['frames'] {
  const [run] = planOfFirstFrame(series).runs;
  if (run?.source.kind !== 'hdf5') return undefined;
  const { dataset } = run.source;
  return { dataset, isStack: withHdf5(run.file, (file) => file.node(dataset)?.shape.length) !== 2 };
}

export async function fromPrepared(prepared: Prepared): Promise<Calibration> {
  const { recipe, series, survey, validity, maps, distortion, files } = prepared;
  const { geometry } = recipe;
  const shape = shapeOf(series);
  return {
    ...{ shape, geometry, recipe, mask: maps.mask, dark: maps.dark, flat: maps.flat, distortion },
    reasons: [...series.ownMasks, ...reasonsIn(recipe.mask.file, recipe.mask.defects)],
    spline: splineForFrames(recipe, shape)?.spline,
    model: survey.model ?? modelOf(shape, geometry),
    detector: detectorName(series, survey),
    ...{ header: series.header, dtype: series.dtype, simulated: series.simulated, frames: framesIn(series) },
    unmaskedErrors: (await firstFrameStatistics(series, validity, maps.mask))?.error,
    inputs: files,
  };
}

async function distorted(settings: DistortionSettings, shape: Shape, name?: string | null): Promise<Calibration> {
  const model = modelOf(shape, settings.geometry, name);
  const { geometry, distortion, spline, files, warnings } = await new DistortionBuilder().forFrames(
    settings,
    shape,
    model,
  );
  return { shape, geometry, model, distortion, spline: spline?.spline, inputs: files, warnings };
}

export async function fromRun(wanted: number | string): Promise<Calibration> {
  const saved = await savedCalibration(wanted);
  const { recipe, shape, detector } = saved;
  // The run's mask is whole without these files. They only say why a pixel is in it.
  const masks = [recipe.mask.file, recipe.mask.defects].filter((input) => input && existsSync(splitInput(input).file));
  return {
    ...saved,
    ...(await distorted(recipe, shape, detector)),
    reasons: [...(saved.reasons ?? []), ...reasonsIn(...masks)],
  };
}

export interface LooseFiles extends DistortionSettings {
  shape: Shape;
  mask?: string;
  dark?: string;
  flat?: string;
}

export async function fromFiles(given: LooseFiles): Promise<Calibration> {
  const { shape, mask, geometry } = given;
  const calibration = await distorted(given, shape);
  const maps: Pick<Calibration, 'dark' | 'flat'> = {};
  const warnings = [...(calibration.warnings ?? [])];
  for (const role of ['dark', 'flat'] as const) {
    const file = given[role];
    const map = file === undefined ? undefined : await readMap(role, { file, variance: null }, shape, 'auto');
    maps[role] = map?.values;
    warnings.push(...(map?.warnings ?? []));
  }
  const bitmap = mask === undefined ? undefined : await readMaskFile(mask, shape);
  const named = [geometry?.source, mask, given.dark, given.flat].filter((input) => input !== undefined);
  return {
    ...calibration,
    ...maps,
    mask: bitmap && composeMask(shape, [{ layer: 'imported', bitmap }]),
    reasons: reasonsIn(mask),
    inputs: [...named.map((input) => splitInput(input).file), ...(calibration.inputs ?? [])],
    warnings,
  };
}
