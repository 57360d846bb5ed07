// A PONI for frames of another binning. pyFAI saves a binned detector with its large pixels but its unbinned max_shape.
import type { Geometry } from '../../../model/geometry/geometry.ts';
import { conflict, warning, type Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import { withUnit } from '../../../model/units/quantities.ts';
import { pyfaiDetectorNamed } from '../../instrument/catalogue/pyfai-detectors.ts';
import { differ } from '../../instrument/placement/geometry-notices.ts';
import type { Frames } from './nominal-detector.ts';

type Pair = [number, number];
const pairOf = (at: (axis: 0 | 1) => number): Pair => [at(0), at(1)];

const mostBinned = 16;

/** The two ways to read a geometry for binned frames. Both have the frames' shape. */
export interface Binning {
  /** Its pixels are the frames' own. */
  asStated: Geometry;
  /** Its pixels are those of another binning. */
  scaled: Geometry;
  /** The shape that the frames are a binning of. */
  whole: Shape;
  /** The reading that the detector's name or the frames' header speaks for, with the reason. */
  chosen?: [Geometry, string];
  /** Whether the header gives the frames the geometry's own pixel size. */
  isAsInHeader: boolean;
}

/** Rows and columns that are left over are dropped, but only binning that is alike on both axes is told by that. */
export function binsOf(whole: Shape, shape: Shape): Pair | undefined {
  const bins = pairOf((axis) => Math.floor(whole[axis] / shape[axis]));
  const round = bins[0] === bins[1] ? Math.floor : Number;
  const fits = ([0, 1] as const).every((at) => bins[at] <= mostBinned && round(whole[at] / bins[at]) === shape[at]);
  return fits ? bins : undefined;
}

/** The catalogue's sizes of binned pixels are rounded. NaN unless the ratio or its inverse is a whole number. */
function wholeRatio(ratio: number): number {
  const whole = ratio > 1 ? Math.round(ratio) : 1 / Math.round(1 / ratio);
  return differ(ratio, whole, 0.01) ? NaN : whole;
}

const isLike = (a: Pair, b: Pair): boolean => !differ(a[0], b[0], 0.02) && !differ(a[1], b[1], 0.02);

/** Undefined unless the geometry may be for another binning than the frames'. */
export function binningOf(geometry: Geometry, series: Frames['series']): Binning | undefined {
  const { name, panels, pixelSize, spline, fittedField, shape: stated } = geometry.detector;
  const { rows, columns, header, history } = series;
  const shape: Shape = [rows, columns];
  const isPlain = panels.length === 0 && !spline && !fittedField && !header.panels && !history?.warpedFrom;
  if (!isPlain || stated?.join() === shape.join() || (stated && !/\.(poni|json)$/i.test(geometry.source)))
    return undefined;
  const named = name ? pyfaiDetectorNamed(name) : undefined;
  const known = (stated ?? named?.shape)?.join() === named?.shape.join() ? named : undefined;
  const whole = stated ?? known?.shape;
  const finer = whole && !stated ? binsOf(shape, whole) : undefined;
  const bins = whole && (binsOf(whole, shape) ?? (finer && pairOf((axis) => 1 / finer[axis])));
  if (!bins) return undefined;

  const factors = known ? pairOf((at) => wholeRatio((bins[at] * known.pixelSize[at]) / pixelSize[at])) : bins;
  const isOwnSize = factors.every((factor) => factor === 1);
  if (factors.some(Number.isNaN) || (isOwnSize && !stated)) return undefined;
  const sized = (size: Pair): Geometry => ({ ...geometry, detector: { ...geometry.detector, pixelSize: size, shape } });
  const [asStated, scaled] = [sized(pixelSize), sized(pairOf((axis) => factors[axis] * pixelSize[axis]))];
  const inHeader = pairOf((axis) => [header.pixelHeight, header.pixelWidth][axis]?.value ?? NaN);
  const headerHas = (size: Pair): boolean => !inHeader.some(Number.isNaN) && isLike(size, inHeader);
  const found = { asStated, scaled, whole, isAsInHeader: headerHas(pixelSize) };
  if (known && (isOwnSize || !found.isAsInHeader)) return { ...found, chosen: [scaled, `on the ${name}`] };
  if (found.isAsInHeader || inHeader.some(Number.isNaN)) return found;
  if (headerHas(scaled.detector.pixelSize)) return { ...found, chosen: [scaled, 'by their header'] };
  // Some headers state the sensor's pixels. Any other size is that of another detector.
  const isOfSensor = headerHas(pairOf((axis) => pixelSize[axis] / bins[axis]));
  return isOfSensor ? { ...found, chosen: [asStated, 'by their header'] } : undefined;
}

function sizeOf({ detector: { pixelSize } }: Geometry): string {
  return [...new Set(pixelSize.map((size) => withUnit(size, 'mm')))].join(' by ');
}

const sidesOf = ({ asStated, whole }: Binning): string =>
  `has pixels of ${sizeOf(asStated)}, and its detector has ${whole.join(' × ')} of them, but the frames are ${asStated.detector.shape?.join(' × ')}.`;

export function binningNotice(binning: Binning, [chosen, reason]: [Geometry, string]): Notice {
  const text =
    `${sidesOf(binning)} They are taken as binned, with pixels of ${sizeOf(chosen)} ${reason}. ` +
    'If that is wrong, state their shape and pixel size in its Detector_config.';
  return warning('binning-assumed', text, { file: chosen.source, setting: 'geometry' });
}

/** Undefined if the frames have the geometry's own binning. */
export function forBinnedFrames(geometry: Geometry, series: Frames['series']): [Geometry, Notice] | undefined {
  const binning = binningOf(geometry, series);
  if (!binning) return undefined;
  const { asStated, scaled, chosen } = binning;
  if (chosen) return [chosen[0], binningNotice(binning, chosen)];
  const text =
    `${sidesOf(binning)} Their pixels are ${sizeOf(scaled)} if this file is for another binning, and ${sizeOf(asStated)} if ` +
    'it was saved for theirs or if they are cropped. State their shape and pixel size as max_shape, pixel1 and pixel2 ' +
    `in its Detector_config, or allow this to take ${sizeOf(asStated)}.`;
  return [asStated, conflict('binning-assumed', text, { file: geometry.source, setting: 'geometry' })];
}
