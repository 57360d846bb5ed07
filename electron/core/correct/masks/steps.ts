import { fixedLayers, MaskLayer } from '../../../model/mask/pixel.ts';
import type { Shape } from '../../../model/recipe.ts';
import { isOperation, type MaskOperation, type MaskStep } from '../../../model/recipe/mask.ts';
import { Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import { spansOfBoxes } from '../painting/boxes.ts';
import { bitmapOf, spread } from '../painting/compose.ts';
import { spansOf } from '../painting/spans.ts';

const editableLayers = 0xff & ~fixedLayers;

function operate(mask: Uint8Array, shape: Shape, operation: MaskOperation): void {
  const layers = operation.scope === 'all' ? 0xff : MaskLayer.drawn;
  const before = bitmapOf({ mask, layers });
  const clear = layers & editableLayers;
  if (operation.kind === 'shrink') {
    native.paintMask({ mask, clear, where: { mask: spread(before, shape, operation.pixels, true) } });
    return;
  }
  const free = spread(before, shape, 0, true);
  const within = operation.kind === 'invert' ? undefined : spread(before, shape, operation.pixels);
  if (operation.kind === 'invert') native.paintMask({ mask, clear, where: { mask: before } });
  native.paintMask({ mask, set: MaskLayer.drawn, where: { mask: free, within } });
}

/** Applies shapes and operations in order. It remembers what is slow: operations, and the shapes' spans. */
export class StepPainter {
  private readonly operated = new Memo<Uint8Array>();
  private spans = new Map<string, Uint32Array>();

  async paint(layers: Uint8Array, shape: Shape, steps: MaskStep[]): Promise<Uint8Array> {
    const known = this.spans;
    const used = (this.spans = new Map<string, Uint32Array>());
    const apply = (below: Uint8Array, some: MaskStep[]): Uint8Array => {
      const mask = new Uint8Array(below.length);
      native.copyMask({ mask: below, into: mask });
      for (const step of some) {
        if (isOperation(step)) {
          operate(mask, shape, step);
          continue;
        }
        const key = JSON.stringify([shape, step]);
        const spans =
          known.get(key) ?? (step.kind === 'pixels' ? spansOfBoxes(step.boxes, shape) : spansOf([step], shape));
        used.set(key, spans);
        native.paintMask({ mask, spans, ...(step.unmask ? { clear: editableLayers } : { set: MaskLayer.drawn }) });
      }
      return mask;
    };
    const settled = steps.slice(0, steps.findLastIndex(isOperation) + 1);
    const operated = await this.operated.get([layers, JSON.stringify(settled)], () =>
      settled.length > 0 ? apply(layers, settled) : layers,
    );
    return apply(operated, steps.slice(settled.length));
  }
}
