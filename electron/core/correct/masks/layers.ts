// A built mask, seen as the layers that the user knows.
import { MaskLayer, namedLayers, type LayerId } from '../../../model/mask/pixel.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelSelection } from '../../base/native/view.ts';
import { countByLayer, countSelected, type MaskPart } from '../painting/compose.ts';

type Selection = PixelSelection & { layers: number };

const shared = new WeakMap<Uint8Array, Map<LayerId, Pick<Selection, 'layers' | 'within'>>>();

/** A mask has one bit for all rules and one for all imports, so telling them apart takes their bitmaps. */
export function withRules(mask: Uint8Array, rules: MaskPart[], firstImport?: MaskPart): Uint8Array {
  const parts = new Map<LayerId, MaskPart | undefined>(rules.entries());
  const sharesImports = rules.some(({ layer, bitmap }) => bitmap && layer === 'imported');
  if (sharesImports)
    parts.set('imported', { layer: 'imported', bitmap: firstImport?.bitmap ?? new Uint8Array(mask.length) });
  const entries = [...parts].flatMap(([id, part]) =>
    part?.bitmap ? [[id, { layers: MaskLayer[part.layer], within: part.bitmap }] as const] : [],
  );
  shared.set(mask, new Map(entries));
  return mask;
}

function selectionsOf(mask: Uint8Array): Map<LayerId, Selection> {
  const selections = new Map<LayerId, Selection>(namedLayers.map((name) => [name, { mask, layers: MaskLayer[name] }]));
  for (const [layer, part] of shared.get(mask) ?? []) selections.set(layer, { mask, ...part });
  return selections;
}

type LayerCounts = { layer: LayerId; pixels: number }[];
const counts = new WeakMap<Uint8Array, LayerCounts>();

function countAnew(mask: Uint8Array): LayerCounts {
  const byName = countByLayer(mask);
  return [...selectionsOf(mask)].map(([layer, where]) => ({
    layer,
    pixels: typeof layer === 'string' && !where.within ? byName[layer] : countSelected(where),
  }));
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
