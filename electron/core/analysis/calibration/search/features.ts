import type { Point } from '../../../../model/recipe.ts';
import { clamp, norm } from '../../../base/numbers.ts';

/** The search works on the undistorted grid with square pixels: y counts rows, and x is in the same unit. */
export interface Spot {
  x: number;
  y: number;
}

export const apart = (a: Spot, b: Spot): number => norm(a.x - b.x, a.y - b.y);

export interface Feature extends Spot {
  /** Across the line that it lies on. Both are zero for a round spot. */
  normalX: number;
  normalY: number;
  significance: number;
  /** The binning at which it was found. */
  scale: number;
}

/** `numbers` are as the native module gives them. */
export function featuresFrom(numbers: Float32Array, scale: number, onGrid: (point: Point) => Spot): Feature[] {
  return Array.from({ length: numbers.length / 5 }, (_, index) => {
    const field = (offset: number): number => numbers[5 * index + offset] ?? 0;
    const { x, y } = onGrid({ row: field(0), column: field(1) });
    return { x, y, normalY: field(2), normalX: field(3), significance: field(4), scale };
  });
}

/** Finds the items near a place without looking at all of them. */
export class Neighbourhood<T extends Spot> {
  private readonly cells = new Map<number, T[]>();

  constructor(
    private readonly items: readonly T[],
    private readonly cellSize: number,
  ) {
    for (const item of items) {
      const key = this.cellOf(item.y) * 4096 + this.cellOf(item.x);
      const cell = this.cells.get(key);
      if (cell) cell.push(item);
      else this.cells.set(key, [item]);
    }
  }

  private cellOf(coordinate: number): number {
    return clamp(Math.floor(coordinate / this.cellSize), 0, 4095);
  }

  /** All within `reach`, and maybe others. */
  around({ x, y }: Spot, reach: number): readonly T[] {
    if (((2 * reach) / this.cellSize + 1) ** 2 > this.cells.size / 2) return this.items;
    const found: T[] = [];
    for (let row = this.cellOf(y - reach); row <= this.cellOf(y + reach); row++) {
      for (let column = this.cellOf(x - reach); column <= this.cellOf(x + reach); column++) {
        const cell = this.cells.get(row * 4096 + column);
        if (cell) for (const item of cell) found.push(item);
      }
    }
    return found;
  }

  within(place: Spot, reach: number): T[] {
    return this.around(place, reach).filter(({ x, y }) => (x - place.x) ** 2 + (y - place.y) ** 2 <= reach * reach);
  }
}
