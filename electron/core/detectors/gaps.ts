import type { MaskShape } from '../../contract/recipe.ts';
import type { DetectorModel } from './catalogue.ts';

function moduleStarts({ shape, module, gap }: DetectorModel, axis: 0 | 1): number[] {
  const pitch = module[axis] + gap[axis];
  return Array.from({ length: Math.ceil(shape[axis] / pitch) }, (_, index) => index * pitch);
}

export function moduleRectangles(model: DetectorModel): MaskShape[] {
  const [height, width] = model.module;
  return moduleStarts(model, 0).flatMap((top) =>
    moduleStarts(model, 1).map((left): MaskShape => ({ kind: 'rectangle', top, left, height, width })),
  );
}

export function gapRectangles(model: DetectorModel): MaskShape[] {
  const { shape, gap } = model;
  const before = (axis: 0 | 1): number[] =>
    moduleStarts(model, axis)
      .slice(1)
      .map((start) => start - gap[axis]);
  return [
    ...before(0).map((top): MaskShape => ({ kind: 'rectangle', top, left: 0, height: gap[0], width: shape[1] })),
    ...before(1).map((left): MaskShape => ({ kind: 'rectangle', top: 0, left, height: shape[0], width: gap[1] })),
  ];
}
