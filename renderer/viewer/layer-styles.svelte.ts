import type { Tint } from '../../electron/contract/view.ts';
import { maskLayerStyles, namedLayers, type LayerId, type LayerStyle } from '../../electron/model/mask/pixel.ts';
import { nameOfRule } from '../../electron/model/recipe/mask.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { display } from './display.svelte.ts';

export const ruleColours = ['#ff5fd0', '#5cffb0', '#6f9bff', '#e8f0ff', '#b48cff', '#3df5ff'];

/** How the mask's layers are shown. Hiding one does not take it out of the mask. */
class LayerStyles {
  hidden = $state.raw<LayerId[]>([]);
  /** A rule has its colour in the recipe. */
  colours = $state.raw<Record<string, string>>({});

  private readonly rules = $derived((display.preview?.mask ?? workspace.work?.recipe.mask)?.rules ?? []);

  readonly tints: Tint[] = $derived(
    [...namedLayers, ...this.rules.keys()]
      .filter((layer) => !this.hidden.includes(layer))
      .map((layer) => ({ layer, colour: this.of(layer).colour, opacity: this.of(layer).opacity })),
  );

  of(layer: LayerId): LayerStyle {
    if (typeof layer === 'string') {
      return { ...maskLayerStyles[layer], colour: this.colours[layer] ?? maskLayerStyles[layer].colour };
    }
    const rule = this.rules[layer];
    const colour = rule?.colour ?? ruleColours[layer % ruleColours.length] ?? maskLayerStyles.rules.colour;
    return {
      ...maskLayerStyles[rule?.kind === 'file' ? 'imported' : 'rules'],
      ...(rule && { label: nameOfRule(rule) }),
      colour,
    };
  }

  toggle(layer: LayerId): void {
    this.hidden = this.hidden.includes(layer) ? this.hidden.filter((one) => one !== layer) : [...this.hidden, layer];
  }
}

export const layerStyles = new LayerStyles();
