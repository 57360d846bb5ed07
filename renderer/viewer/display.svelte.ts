import type { Point } from '../../electron/contract/recipe.ts';
import type { ColourMap, Layer, Limits, Scale } from '../../electron/contract/view.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';

/** How the image is shown. None of this changes any data. */
class Display {
  layer = $state<Layer>('raw');
  /** The title of a feature's view that is shown in place of the image. */
  view = $state<string>();
  scale = $state<Scale>('log');
  colourMap = $state<ColourMap>('inferno');
  /** A layer without limits here has automatic ones. */
  limits = $state.raw<Partial<Record<Layer, Limits>>>({});
  hovered = $state.raw<Point>();
  pinned = $state.raw<Point>();

  readonly picture = new Latest(api.renderView);
  readonly hoveredPixel = new Latest(api.inspectPixel);
  readonly pinnedPixel = new Latest(api.inspectPixel);
  readonly report = $derived(this.picture.answer?.result.report);

  setLimits(limits: Limits | undefined): void {
    this.limits = { ...this.limits, [this.layer]: limits };
  }

  /** A correction changes nothing that the raw layer shows. */
  showCorrections(): void {
    if (this.layer === 'raw') this.layer = 'corrected';
  }
}

export const display = new Display();
