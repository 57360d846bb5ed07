import type { Dtype } from '../../../model/series.ts';

export interface StackShape {
  /** The axes before those of a frame. */
  leading: number[];
  rows: number;
  columns: number;
  /** The interleaved samples of a pixel, where a last axis holds them. */
  samples?: number;
}

export const product = (lengths: number[]): number => lengths.reduce((total, length) => total * length, 1);

const narrowestPicture = 8;

/**
 * How an array of two or more axes holds frames. Bytes with a last axis of 3 or 4 are RGB or RGBA, except
 * that three axes of which the others are short too are taken for a stack unless the user `wantsColour`.
 */
export function stackShapeOf(shape: number[], dtype: Dtype, wantsColour = false): StackShape {
  const last = shape.at(-1) ?? 0;
  const isPicture =
    shape.length > 3 || (shape.length === 3 && (wantsColour || Math.min(...shape.slice(0, 2)) >= narrowestPicture));
  const isColour = dtype === 'uint8' && isPicture && (last === 3 || last === 4);
  const hasSamples = isColour || (shape.length > 3 && last === 1);
  const axes = hasSamples ? shape.slice(0, -1) : shape;
  const [rows = 0, columns = 0] = axes.slice(-2);
  return { leading: axes.slice(0, -2), rows, columns, samples: hasSamples ? last : undefined };
}
