import type { MaskPixels, MaskShape } from '../../electron/model/recipe/mask.ts';
import { api } from '../bridge/api.ts';
import { Latest } from '../bridge/latest.svelte.ts';
import { display } from '../viewer/display.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** What lies over the assembled view, and the way from its cells back to the frames' pixels. */
class Assembled {
  readonly outlines = new Latest(api.outlineAssembly);
  readonly beam = $derived(this.outlines.answer?.result?.beam ?? undefined);
  private turn: Promise<unknown> = Promise.resolve();

  /**
   * The pixels under a shape that was drawn on the picture on show, which no later geometry moves. Undefined if there
   * are none, or if other frames have been opened meanwhile. Answers come in the order of the drawing.
   */
  pixelsUnder(shape: MaskShape): Promise<MaskPixels | undefined> {
    const { recipe, frame = 0 } = display.picture.answer?.request ?? {};
    const { opening } = workspace;
    const found = this.turn.then(async () => {
      let pixels: MaskPixels | undefined;
      await notices.attempt('Finding the pixels', async () => {
        const boxes = recipe && (await api.pixelsUnder({ recipe, frame, shape: $state.snapshot(shape) }));
        if (!boxes?.length || workspace.opening !== opening) return;
        pixels = { kind: 'pixels', drawnAs: shape.kind, boxes, ...(shape.unmask && { unmask: true }) };
      });
      return pixels;
    });
    this.turn = found;
    return found;
  }
}

export const assembled = new Assembled();
