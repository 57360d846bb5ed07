import { distanceBetween } from '../../electron/model/mask/shapes.ts';
import type { Point } from '../../electron/model/recipe.ts';
import { camera } from './camera.svelte.ts';
import { display } from './display.svelte.ts';
import { handleReach, type Gesture, type Tool } from './gesture.ts';

type Kind = 'profile' | 'region';

/** A line or a rectangle whose values are read off. It is no part of the recipe. */
class Measure implements Tool {
  kind = $state<Kind>();
  ends = $state.raw<{ from: Point; to: Point }>({ from: { row: 0, column: 0 }, to: { row: 0, column: 0 } });
  /** Pixels across a profile's line. */
  width = $state(1);
  readonly cursor = 'crosshair';

  /** It starts across the middle of the view, so that there is something to read without a pointer. */
  toggle(kind: Kind): void {
    this.kind = this.kind === kind ? undefined : kind;
    display.view = undefined;
    const reach = Math.min(camera.width, camera.height) / (kind === 'profile' ? 2.5 : 8);
    const at = (side: number): Point =>
      this.snapped(
        camera.toImage({
          x: camera.width / 2 + side * reach,
          y: camera.height / 2 + (kind === 'profile' ? 0 : side * reach),
        }),
      );
    this.ends = { from: at(-1), to: at(1) };
  }

  /** A profile runs between pixels' centres, and a region between their corners. */
  snapped({ row, column }: Point): Point {
    const snap = (at: number, length: number): number =>
      this.kind === 'profile'
        ? Math.max(0, Math.min(length - 1, Math.floor(at))) + 0.5
        : Math.max(0, Math.min(length, Math.round(at)));
    return { row: snap(row, camera.rows), column: snap(column, camera.columns) };
  }

  press(point: Point): Gesture {
    const before = this.ends;
    const isNear = (end: Point): boolean => distanceBetween(end, point) * camera.zoom <= handleReach;
    const held = isNear(before.from) ? 'from' : 'to';
    const others = isNear(before[held]) ? before : { ...before, from: this.snapped(point) };
    return {
      move: (to) => (this.ends = { ...others, [held]: this.snapped(to) }),
      cancel: () => (this.ends = before),
    };
  }

  key(key: string): boolean {
    if (key === 'Escape') this.kind = undefined;
    return key === 'Escape';
  }
}

export const measure = new Measure();
