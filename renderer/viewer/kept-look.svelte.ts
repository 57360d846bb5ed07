import { z } from 'zod';
import { viewRequestSchema } from '../../electron/contract/view.ts';
import { colourMaps } from '../../electron/model/display/colour-maps.ts';
import { scales } from '../../electron/model/display/scales.ts';
import { display } from './display.svelte.ts';
import { layerStyles } from './layer-styles.svelte.ts';

const key = 'look';

// Whatever could mislead on the next day's frames is left out: limits, a turned view and hidden layers.
const lookSchema = z.object({
  scale: z.enum(scales),
  colourMap: z.enum(colourMaps),
  reduction: viewRequestSchema.shape.reduction,
  layerColours: z.record(z.string(), z.string().regex(/^#[0-9a-f]{6}$/)),
});
type Look = z.infer<typeof lookSchema>;

function keptLook(): Look | undefined {
  try {
    return lookSchema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    // With none, or a damaged one, the defaults serve.
    return undefined;
  }
}

/** Takes up the colours that the user last chose, and keeps them from now on. */
export function keepLook(): void {
  const kept = keptLook();
  if (kept) {
    const { layerColours, ...colours } = kept;
    Object.assign(display, colours);
    layerStyles.colours = layerColours;
  }
  $effect(() => {
    const { scale, colourMap, reduction } = display;
    const look: Look = { scale, colourMap, reduction, layerColours: layerStyles.colours };
    localStorage.setItem(key, JSON.stringify(look));
  });
}
