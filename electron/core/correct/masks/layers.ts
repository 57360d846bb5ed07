// A built mask, seen as the layers that the user knows.
import { MaskLayer, namedLayers, type LayerId } from '../../../model/mask/pixel.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelSelection } from '../../base/native/view.ts';
import { countByLayer, countRule } from '../painting/compose.ts';

/** What each of the recipe's rules found. Undefined for one that is switched off. */
export type RuleBitmaps = (Uint8Array | undefined)[];

const ruleBitmaps = new WeakMap<Uint8Array, RuleBitmaps>();

/** A mask has one bit for all rules, so telling them apart takes their bitmaps. */
export function withRules(mask: Uint8Array, bitmaps: RuleBitmaps): Uint8Array {
  ruleBitmaps.set(mask, bitmaps);
  return mask;
}

function selectionsOf(mask: Uint8Array): Map<LayerId, PixelSelection & { layers: number }> {
  const selections = new Map<LayerId, PixelSelection & { layers: number }>();
  for (const name of namedLayers) {
    selections.set(name, { mask, layers: MaskLayer[name] });
  }
  ruleBitmaps.get(mask)?.forEach((within, index) => {
    if (within) selections.set(index, { mask, layers: MaskLayer.rules, within });
  });
  return selections;
}

type LayerCounts = { layer: LayerId; pixels: number }[];
const counts = new WeakMap<Uint8Array, LayerCounts>();

function countAnew(mask: Uint8Array): LayerCounts {
  const byName = countByLayer(mask);
  const rules = ruleBitmaps.get(mask) ?? [];
  return [
    ...namedLayers.map((layer) => ({ layer, pixels: byName[layer] })),
    ...rules.flatMap((bitmap, layer) => (bitmap ? [{ layer, pixels: countRule(mask, bitmap) }] : [])),
  ];
}

export function countLayers(mask: Uint8Array): LayerCounts {
  const known = counts.get(mask) ?? countAnew(mask);
  counts.set(mask, known);
  return known;
}

export function layersAt(mask: Uint8Array, at: number): LayerId[] {
  return [...selectionsOf(mask)]
    .filter(([, { layers, within }]) => (mask[at] ?? 0) & layers && within?.[at] !== 0)
    .map(([layer]) => layer);
}

/** Gives each pixel the label of the first of `layers` that masks it, counted from the last one as 1; else 0. */
export function labelPixels(mask: Uint8Array, layers: LayerId[], into: Uint8Array): Uint8Array {
  const selections = selectionsOf(mask);
  const empty = countLayers(mask).filter(({ pixels }) => pixels === 0);
  // What a layer covers of the gaps is not counted, and shows only while they are hidden.
  const mayShowUncounted = !layers.includes('gaps') || !layers.includes('file');
  into.fill(0);
  layers.toReversed().forEach((layer, index) => {
    const where = selections.get(layer);
    const isIdle = !mayShowUncounted && empty.some((count) => count.layer === layer);
    if (where && !isIdle) native.paintMask({ mask: into, set: index + 1, clear: 0xff, where });
  });
  return into;
}
