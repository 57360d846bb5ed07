import type { Geometry } from '../../../model/geometry/geometry.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import { pyfaiDetectorNamed } from '../../instrument/catalogue/pyfai-detectors.ts';

/** The catalogue's sizes of binned pixels are rounded. */
const isWhole = (ratio: number): boolean =>
  [ratio, 1 / ratio].some((each) => each > 0.5 && Math.abs(each / Math.round(each) - 1) < 0.01);

/** A PONI that names its detector serves every binning of it, as in pyFAI. Undefined if the frames have its own. */
export function forBinnedFrames(geometry: Geometry, shape: Shape): [Geometry, Notice] | undefined {
  const { name, panels, pixelSize, spline, fittedField } = geometry.detector;
  const known =
    name && !geometry.detector.shape && panels.length === 0 && !spline && !fittedField && pyfaiDetectorNamed(name);
  if (!known) return undefined;
  const bins = known.shape[0] / shape[0];
  const isBinned = (Number.isInteger(bins) || Number.isInteger(1 / bins)) && known.shape[1] / shape[1] === bins;
  const ratio = (bins * known.pixelSize[0]) / pixelSize[0];
  if (!isBinned || !isWhole(ratio) || Math.abs(ratio - 1) < 0.1) return undefined;
  const factor = ratio > 1 ? Math.round(ratio) : 1 / Math.round(1 / ratio);
  const binned: [number, number] = [factor * pixelSize[0], factor * pixelSize[1]];
  const text =
    `has pixels of ${withUnit(pixelSize[0], 'mm')}, but ${shape.join(' × ')} pixels of the ${name} are ` +
    `${withUnit(binned[0], 'mm')} each, and are taken as such. If the frames are a cropped part, state their shape as its max_shape.`;
  return [
    { ...geometry, detector: { ...geometry.detector, pixelSize: binned, shape } },
    warning('binning-assumed', text, { file: geometry.source, setting: 'geometry' }),
  ];
}
