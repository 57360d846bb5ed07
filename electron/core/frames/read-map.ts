import { FiducialError } from '../../model/errors.ts';
import type { Input } from '../../model/input.ts';
import type { Notice } from '../../model/notice.ts';
import type { Recipe, Shape } from '../../model/recipe.ts';
import type { Header } from '../../model/series.ts';
import { native } from '../base/native/addon.ts';
import type { Hdf5Location } from '../base/native/file-types.ts';
import { runNative } from '../base/native/run-native.ts';
import { FirstFrame } from './first-frame.ts';
import { withHdf5 } from './formats/hdf5/access.ts';
import type { History } from './formats/history.ts';
import { leadingStretch } from './formats/stretches.ts';
import { settleFrameMasks } from './frame-masks.ts';
import { openMap } from './open-map.ts';
import { ownMarkersOf } from './markers.ts';
import { readBitmap } from './read-mask.ts';
import { selectFrames } from './series/series.ts';
import { validityOf } from './series/validity.ts';

export interface CorrectionMap {
  /** NaN where the map has no valid sample. */
  values: Float32Array;
  variance?: Float32Array;
  header: Header;
  history?: History;
  /** Where it lies, if that is in an HDF5 file. */
  location?: Hdf5Location;
  files: string[];
  /** How it was obtained. */
  note: string;
  notices: Notice[];
}

type MapRole = 'dark' | 'flat' | 'variance';

/** A file of maps keeps `dark_variance` beside `dark`, and likewise for the flat. */
function varianceBeside(input: Input, { location, header }: CorrectionMap): Input | null {
  if (!location) return null;
  const { file } = location;
  const dataset = `${location.dataset}_variance`;
  if (!withHdf5(file, (opened) => opened.node(dataset)?.dtype)) return null;
  return header.panels ? { ...input, dataset } : { file, dataset };
}

async function readMean(input: Input, role: MapRole, shape: Shape, markers: Recipe['markers']): Promise<CorrectionMap> {
  const series = openMap(input, role, shape);
  const own = await ownMarkersOf(new FirstFrame(series));
  // Only masks of single frames, and a virtual dataset's holes, are read with a map.
  await settleFrameMasks(series);
  const { plan, indices } = selectFrames(series, null);
  const { dtype, levels, marking } = series;
  const { validity } = validityOf({ ...own, dtype, levels, markers, maskMarker: marking?.marker });
  // A variance is never negative, so such a value counts as none.
  if (role === 'variance') validity.validLow = 0;
  const values = new Float32Array(shape[0] * shape[1]);
  const variance = indices.length > 1 ? new Float32Array(values.length) : undefined;
  await runNative(native.averageFrames, { plan, validity, mean: values, varianceOfMean: variance });
  // A virtual dataset's fill value is no measurement.
  for (const absent of series.ownMasks) {
    (await readBitmap(absent, 0)).forEach((isAbsent, pixel) => isAbsent && (values[pixel] = NaN));
  }
  if (!values.some((value) => (role === 'flat' ? Math.abs(value) > 0 : !Number.isNaN(value)))) {
    throw new FiducialError('unsupported-file', `${series.source}: no pixel of this ${role} has a usable value.`);
  }
  const note = variance ? `mean of ${indices.length} frames` : 'one image';
  const { header, history, files, notices } = series;
  const [{ file, source } = {}] = plan.stretches.slice(0, 1).map(leadingStretch);
  const location = file !== undefined && source?.kind === 'hdf5' ? { file, dataset: source.dataset } : undefined;
  return { values, variance, header, history, location, files, note, notices };
}

/** A dark or a flat. Several frames are averaged, which also gives their variance unless a file states it. */
export async function readMap(
  role: 'dark' | 'flat',
  { file, variance: named }: { file: Input; variance: Input | null },
  shape: Shape,
  markers: Recipe['markers'],
): Promise<CorrectionMap> {
  const map = await readMean(file, role, shape, markers);
  const variance = named ?? (map.variance ? null : varianceBeside(file, map));
  if (variance === null) return { ...map, note: map.variance ? `${map.note}, with its variance` : map.note };
  const stated = await readMean(variance, 'variance', shape, markers);
  return {
    ...map,
    variance: stated.values,
    files: [...map.files, ...stated.files],
    note: `${map.note}, with the variance from ${named === null ? 'its' : 'a'} file`,
    notices: [...map.notices, ...stated.notices],
  };
}
