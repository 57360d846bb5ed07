import { MaskLayer, type MaskLayerName } from '../../contract/pixel.ts';
import type { MaskShape, Shape } from '../../contract/recipe.ts';
import { native } from '../native/module.ts';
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
    native.paintMask({ mask, layer: MaskLayer[layer], bitmap, bits, spans: spansOf(shapes, shape) });
  }
  return mask;
}

export function countByLayer(mask: Uint8Array): Record<MaskLayerName, number> {
  const counts = Object.entries(MaskLayer).map(([name, layers]) => [name, native.countMasked({ mask, layers })]);
  return Object.fromEntries(counts) as Record<MaskLayerName, number>;
}

/** 1 where any layer masks, as other programs expect it. */
export function flattenMask(mask: Uint8Array): Uint8Array {
  const flat = new Uint8Array(mask.length);
  native.paintMask({ mask: flat, layer: 1, bitmap: mask });
  return flat;
}
