import type { MaskShape } from '../../../model/recipe/mask.ts';
import type { DetectorModel } from './catalogue.ts';

/** A rectangle of whole pixels. */
export interface ModuleBox {
  top: number;
  left: number;
  height: number;
  width: number;
}

function moduleStarts({ shape, module, gap }: DetectorModel, axis: 0 | 1): number[] {
  const pitch = module[axis] + gap[axis];
  return Array.from({ length: Math.ceil(shape[axis] / pitch) }, (_, index) => index * pitch);
}

/** Row by row. A single sensor is one module. */
export function modulesOf(model: DetectorModel): ModuleBox[] {
  const { shape, module } = model;
  return moduleStarts(model, 0).flatMap((top) =>
    moduleStarts(model, 1).map((left) => ({
      top,
      left,
      height: Math.min(module[0], shape[0] - top),
      width: Math.min(module[1], shape[1] - left),
    })),
  );
}

export function moduleRectangles(model: DetectorModel): MaskShape[] {
  return modulesOf(model).map((module) => ({ kind: 'rectangle', ...module }));
}

/** In binned frames, every pixel that has a part in a gap. */
export function gapRectangles(model: DetectorModel, bins: [number, number] = [1, 1]): MaskShape[] {
  const { shape, module, gap } = model;
  const spans = (axis: 0 | 1): [start: number, length: number][] =>
    moduleStarts(model, axis)
      .map((start) => start + module[axis])
      .filter((start) => gap[axis] > 0 && start < shape[axis])
      .map((start) => {
        const first = Math.floor(start / bins[axis]);
        return [first, Math.ceil((start + gap[axis]) / bins[axis]) - first];
      });
  return [
    ...spans(0).map(([top, height]): MaskShape => ({ kind: 'rectangle', top, left: 0, height, width: shape[1] })),
    ...spans(1).map(([left, width]): MaskShape => ({ kind: 'rectangle', top: 0, left, height: shape[0], width })),
  ];
}

/** The rows and columns of the double-size pixels between a module's chips, or of those they were spread over. */
export function chipEdgesOf(model: DetectorModel): { rows: number[]; columns: number[] } {
  const { chips, module, shape } = model;
  const along = (axis: 0 | 1): number[] => {
    if (!chips) return [];
    const edges: number[] = [];
    const [first = 0, pitch = Infinity] = [chips.firstJoint[axis], chips.pitch[axis]];
    for (let joint = first; joint + chips.jointWidth < module[axis]; joint += pitch) {
      for (let at = 0; at < chips.jointWidth; at++) edges.push(joint + at);
    }
    return moduleStarts(model, axis)
      .flatMap((start) => edges.map((edge) => start + edge))
      .filter((edge) => edge < shape[axis]);
  };
  return { rows: along(0), columns: along(1) };
}
