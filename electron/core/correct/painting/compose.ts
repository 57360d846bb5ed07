import { fixedLayers, MaskLayer, type MaskLayerName } from '../../../model/mask/pixel.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { MaskShape } from '../../../model/recipe/mask.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelSelection } from '../../base/native/view.ts';
import { spansOf } from './spans.ts';

export interface MaskPart {
  layer: MaskLayerName;
  bitmap?: Uint8Array;
  /** The bits of the bitmap that mask; all of them unless given. */
  bits?: number;
  shapes?: MaskShape[];
}

/** One byte for each pixel, with a bit for each layer that masks it. */
export function composeMask(shape: Shape, parts: MaskPart[]): Uint8Array {
  const mask = new Uint8Array(shape[0] * shape[1]);
  for (const { layer, bitmap, bits, shapes = [] } of parts) {
    const where = bitmap && { mask: bitmap, layers: bits };
    native.paintMask({ mask, set: MaskLayer[layer], where, spans: spansOf(shapes, shape) });
  }
  return mask;
}

/** A layer that the user adds counts only real pixels: none in the gaps or in the file's own mask. */
const uncountedFor = (layer: number): number => (layer & fixedLayers ? 0 : fixedLayers);

export function countSelected(where: PixelSelection & { layers: number }): number {
  return native.countMasked({ ...where, except: uncountedFor(where.layers) });
}

export function countByLayer(mask: Uint8Array): Record<MaskLayerName, number> {
  const combinations = native.countCombinations({ mask });
  const countOf = (layer: number): number =>
    combinations.reduce(
      (sum, pixels, layers) => (layers & layer && !(layers & uncountedFor(layer)) ? sum + pixels : sum),
      0,
    );
  const counts = Object.entries(MaskLayer).map(([name, layer]) => [name, countOf(layer)]);
  return Object.fromEntries(counts) as Record<MaskLayerName, number>;
}

/** 1 in the selection and 0 elsewhere. */
export function bitmapOf(where: PixelSelection): Uint8Array {
  const bitmap = new Uint8Array(where.mask.length);
  native.paintMask({ mask: bitmap, set: 1, where });
  return bitmap;
}

/** 1 where any layer masks, as other programs expect it. */
export const flattenMask = (mask: Uint8Array): Uint8Array => bitmapOf({ mask });

/** 1 within `radius` pixels of those that are set, or with `ofZeros` of those that are not. */
export function spread(bitmap: Uint8Array, [rows, columns]: Shape, radius: number, ofZeros = false): Uint8Array {
  const into = new Uint8Array(bitmap.length);
  native.spreadMask({ bitmap, rows, columns, radius, ofZeros, into });
  return into;
}
