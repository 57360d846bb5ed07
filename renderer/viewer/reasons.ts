import type { PixelChain } from '../../electron/contract/view.ts';
import { Flag, flagStyles, namesOfBits } from '../../electron/model/mask/pixel.ts';
import { layerStyles } from './layer-styles.svelte.ts';

/** Why a pixel has no result, in words. */
export function reasonsOf({ flags, maskLayers }: PixelChain): string {
  const layers = maskLayers.map((layer) => {
    const { label } = layerStyles.of(layer);
    return typeof layer === 'string' ? label.toLowerCase() : label;
  });
  return namesOfBits(Flag, flags)
    .map((name) => flagStyles[name].label + (name === 'masked' ? ` (${layers.join(', ')})` : ''))
    .join('; ');
}
