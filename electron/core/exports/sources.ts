// The three things that can be exported: work in progress, a saved run, and loose files.
import type { Geometry } from '../../model/geometry/geometry.ts';
import { inOneArray } from '../../model/geometry/parts.ts';
import type { Input } from '../../model/input.ts';
import { noticesOf, type Notice } from '../../model/notice.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import { plainReading } from '../../model/recipe/mask.ts';
import { maskFilesOf } from '../../model/recipe/mask.ts';
import { withLastingResults, type Work } from '../../model/results/work.ts';
import type { FramePlan } from '../base/native/file-types.ts';
import { namedMapsOf } from '../correct/corrections/applied.ts';
import { DistortionBuilder } from '../correct/corrections/distortion-builder.ts';
import { rawBesideDark } from '../correct/corrections/flat-builder.ts';
import { bitmapAsRead, readStoredMask, type MaskContext } from '../correct/masks/mask-files.ts';
import { rowsWithoutFrames } from '../correct/masks/mask-rows.ts';
import { PanelMaskBuilder } from '../correct/masks/panel-masks.ts';
import { detectorName } from '../correct/opening/recognise.ts';
import { composeMask, type MaskPart } from '../correct/painting/compose.ts';
import { movingConflict } from '../correct/frame-positions.ts';
import { Preparer } from '../correct/preparer.ts';
import { errorPixels } from '../frames/first-frame.ts';
import { withHdf5 } from '../frames/formats/hdf5/access.ts';
import { leadingStretch } from '../frames/formats/stretches.ts';
import { readFlat } from '../frames/read-flat.ts';
import { readMap } from '../frames/read-map.ts';
import { maskKindOf } from '../frames/read-mask.ts';
import { openSeries, planOfFirstFrame, selectFrames, shapeOf, type Series } from '../frames/series/series.ts';
import { withInputsChecked } from '../frames/stamps.ts';
import { catalogue, modelNamedByPyfai, type DetectorModel } from '../instrument/catalogue/catalogue.ts';
import { splineForFrames, type DistortionSettings } from '../instrument/distortion/frames-spline.ts';
import { pixelSizeOfFrames } from '../instrument/files/pixel-size.ts';
import type { Exportable } from './exportable.ts';

/** The catalogue's detector of this shape, if the geometry or the header names it. */
function modelOf([rows, columns]: Shape, geometry: Geometry | null, name?: string | null): DetectorModel | undefined {
  const named = geometry?.detector.name ? modelNamedByPyfai(geometry.detector.name) : undefined;
  return [named, ...catalogue.filter(({ headerPattern }) => name && headerPattern.test(name))].find(
    (model) => model?.shape[0] === rows && model.shape[1] === columns,
  );
}

/** Only a dataset called pixel_mask has NXmx's bits. In any other mask, 1 does not mean a gap. */
export function reasonsIn(...inputs: (Input | null | undefined)[]): FramePlan[] {
  return inputs
    .flatMap((input) =>
      input && maskKindOf(input) === 'image' ? [selectFrames(openSeries([input], 'mask'), null).plan] : [],
    )
    .filter(({ stretches }) =>
      stretches
        .map(leadingStretch)
        .every(({ source }) => source.kind === 'hdf5' && source.dataset.endsWith('pixel_mask')),
    );
}

export function framesIn(series: Series): Exportable['frames'] {
  const [stretch] = planOfFirstFrame(series).stretches;
  if (stretch?.source.kind !== 'hdf5') return undefined;
  const { dataset, start, step } = stretch.source;
  const sizes = withHdf5(stretch.file, (file) => file.node(dataset)?.shape.slice(0, -2)) ?? [0];
  // A channel is picked along the last of several axes.
  const isPicked = (axis: number): boolean => axis > 0 && axis === sizes.length - 1 && sizes[axis] === step;
  return { dataset, leading: sizes.map((_, axis) => (isPicked(axis) ? start % step : null)) };
}

/** Reads the files as they are now, and looks whether those that the results were made from have changed. */
export async function fromWork(work: Work): Promise<Exportable> {
  const { results } = await withInputsChecked(withLastingResults(work));
  const prepared = await new Preparer().prepare(work.recipe);
  const { series, recognised, validity, maps, distortion, files } = prepared;
  const { recipe } = work;
  const { geometry } = prepared.recipe;
  const shape = shapeOf(series);
  const named = namedMapsOf(prepared.corrections);
  return {
    ...{
      shape,
      geometry,
      recipe,
      results,
      mask: maps.mask,
      dark: named.get('dark'),
      flat: named.get('flat'),
      distortion,
    },
    reasons: [...series.ownMasks, ...reasonsIn(...maskFilesOf(recipe.mask))],
    spline: splineForFrames(recipe, shape)?.spline,
    model: recognised.model ?? modelOf(shape, geometry),
    detector: detectorName(series, recognised),
    ...{ header: series.header, dtype: series.dtype, simulated: series.simulated, frames: framesIn(series) },
    validity,
    errors: await errorPixels(series, validity),
    isTiff: series.format === 'TIFF',
    inputs: files,
    notices: noticesOf(prepared.notices, prepared.travel && movingConflict(recipe, 'mask')),
  };
}

export async function distorted(
  given: DistortionSettings,
  shape: Shape,
  name?: string | null,
  described?: DetectorModel,
): Promise<Exportable> {
  const settings = { ...given, geometry: given.geometry && inOneArray(given.geometry, shape) };
  const model = described ?? modelOf(shape, settings.geometry, name);
  const { geometry, distortion, files, notices } = await new DistortionBuilder().forFrames(settings, shape, model);
  return {
    shape,
    geometry,
    model,
    distortion,
    spline: splineForFrames(settings, shape)?.spline,
    inputs: files,
    notices,
  };
}

export interface LooseFiles extends DistortionSettings {
  shape: Shape;
  mask?: Input;
  /** By default, as the mask's file is meant. */
  flipMaskRows?: boolean | null;
  dark?: Input;
  flat: Recipe['flat'];
}

async function looseMask(
  file: Input,
  context: MaskContext,
  stated: boolean | null,
): Promise<{ bitmap: Uint8Array; notices: Notice[] }> {
  const read = await readStoredMask(file, context);
  const withRows = (flipRows: boolean): Uint8Array => bitmapAsRead(read, context.shape, { ...plainReading, flipRows });
  const [stored, flipped] = [withRows(false), withRows(true)];
  const isSettled = stated !== null || Buffer.compare(stored, flipped) === 0;
  const { flipRows, notices } = isSettled ? { flipRows: stated, notices: [] } : rowsWithoutFrames(file);
  return { bitmap: flipRows ? flipped : stored, notices: [...read.notices, ...notices] };
}

export async function fromFiles(given: LooseFiles): Promise<Exportable> {
  const { shape, mask, geometry } = given;
  const calibration = await distorted(given, shape);
  const dark = given.dark && (await readMap('dark', { file: given.dark, variance: null }, shape, 'auto'));
  const flat = given.flat.file && (await readFlat({ ...given.flat, file: given.flat.file }, shape, 'auto'));
  const maps = { dark: dark?.values, flat: flat?.values };
  const notices = noticesOf(
    calibration.notices,
    dark?.notices,
    flat?.notices,
    flat && dark && rawBesideDark(given.flat, flat, dark.values),
  );
  const context = { shape, geometry: calibration.geometry, pixelSize: pixelSizeOfFrames(shape) };
  const imported = mask && (await looseMask(mask, context, given.flipMaskRows ?? null));
  notices.push(...(imported?.notices ?? []));
  const own = await new PanelMaskBuilder().build(calibration.geometry?.detector, shape);
  const parts: MaskPart[] = [
    { layer: 'imported', bitmap: imported?.bitmap },
    { layer: 'imported', bitmap: own.bad },
    { layer: 'gaps', bitmap: own.unplaced },
  ];
  const named = [geometry?.source, mask?.file, given.dark?.file, given.flat.file?.file, given.flat.dark?.file].filter(
    (file) => file !== undefined,
  );
  return {
    ...calibration,
    ...maps,
    mask: parts.some(({ bitmap }) => bitmap) ? composeMask(shape, parts) : undefined,
    reasons: reasonsIn(mask),
    inputs: [...named, ...own.inputs.map(({ file }) => file), ...(calibration.inputs ?? [])],
    notices,
  };
}
