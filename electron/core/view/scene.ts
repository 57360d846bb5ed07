import type { Layer } from '../../contract/view.ts';
import { Flag } from '../../model/mask/pixel.ts';
import { native } from '../base/native/addon.ts';
import type { FlaggedImage } from '../base/native/view.ts';
import type { MapImage } from '../frames/read-frame.ts';
import { layoutOf } from '../frames/series/series.ts';
import type { Assembly } from './assembly.ts';
import type { EvaluatedFrame } from './frame-evaluator.ts';

/** What is on show, ready to be drawn or measured. */
export interface Scene {
  image: FlaggedImage;
  /** The same object for as long as the image's values and flags stay the same. */
  version: object;
  /** The layer, or for a map none. */
  layer?: Layer;
  /** The frame, where there is one of the image's shape. */
  frame?: EvaluatedFrame;
  /** Of the array's pixels, also where the image has cells. */
  mask?: Uint8Array;
  /** Where the image shows the panels assembled: how, and the scene that it was assembled from. */
  cells?: { assembly: Assembly; ofArray: Scene };
}

export function sceneOfFrame(frame: EvaluatedFrame, layer: Layer): Scene {
  const { series, maps } = frame.prepared;
  const { rows, columns, dtype } = layoutOf(series);
  const pixels = layer === 'variance' ? frame.variance : frame.value;
  const image: FlaggedImage =
    layer === 'raw'
      ? // Raw values show through a mask, so that one sees what a shape covers.
        { rows, columns, dtype, pixels: frame.raw, flags: frame.flags, hiddenFlags: Flag.error }
      : { rows, columns, dtype: 'float32', pixels, flags: frame.flags, hiddenFlags: 0xff };
  return { image, version: frame.report.statistics, layer, frame, mask: maps.mask };
}

const lastFlags = new WeakMap<MapImage, { mask?: Uint8Array; flags: Uint8Array }>();

function flagsOf(map: MapImage, mask: Uint8Array | undefined): Uint8Array {
  const last = lastFlags.get(map);
  if (last && last.mask === mask) return last.flags;
  const flags = new Uint8Array(map.values.length);
  if (map.flags) native.paintMask({ mask: flags, set: Flag.error, where: { mask: map.flags } });
  if (mask) native.paintMask({ mask: flags, set: Flag.masked, where: { mask } });
  lastFlags.set(map, { mask, flags });
  return flags;
}

export function sceneOfMap(map: MapImage, isMasked: boolean, anyFrame: EvaluatedFrame | undefined): Scene {
  const { rows, columns, values } = map;
  const series = anyFrame?.prepared.series;
  const frame = series?.rows === rows && series.columns === columns ? anyFrame : undefined;
  const mask = isMasked ? frame?.prepared.maps.mask : undefined;
  const flags = flagsOf(map, mask);
  const image: FlaggedImage = { rows, columns, dtype: 'float32', pixels: values, flags, hiddenFlags: Flag.error };
  return { image, version: flags, frame, mask };
}

/** NaN where the pixel has any of `hiddenFlags`. */
export function valueAt(image: FlaggedImage, at: number, hiddenFlags = image.hiddenFlags): number {
  return (image.flags[at] ?? 0) & hiddenFlags ? NaN : Number(image.pixels[at]);
}
