import type { Point } from '../../electron/model/recipe.ts';
import { camera } from '../viewer/camera.svelte.ts';
import { handleReach, type Gesture, type Tool } from '../viewer/gesture.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { calibrator } from './calibration.svelte.ts';

const apart = (a: Point, b: Point): number => Math.hypot(a.row - b.row, a.column - b.column);
const rounded = ({ row, column }: Point): Point => ({ row: Number(row.toFixed(1)), column: Number(column.toFixed(1)) });

/** Picks rings and removes ring points. */
class RingTool implements Tool {
  mode = $state<'pick' | 'remove'>();
  /** The line that a pick belongs to. */
  line = $state(0);
  /** The disc that is being dragged out. */
  disc = $state.raw<Point & { radius: number }>();
  readonly cursor = 'crosshair';

  toggle(mode: 'pick' | 'remove'): void {
    this.mode = this.mode === mode ? undefined : mode;
  }

  addPick(point: Point): void {
    const picks = workspace.work?.recipe.calibration.picks ?? [];
    calibrator.edit({ picks: [...picks, { ...rounded(point), line: this.line }] });
  }

  press(point: Point): Gesture {
    if (this.mode === 'pick') return { end: (at) => this.addPick(at) };
    const discTo = (edge: Point): Point & { radius: number } => ({
      ...rounded(point),
      radius: Number(Math.max(1, handleReach / camera.zoom, apart(point, edge)).toFixed(1)),
    });
    this.disc = discTo(point);
    return {
      move: (edge) => (this.disc = discTo(edge)),
      cancel: () => (this.disc = undefined),
      end: (edge) => {
        calibrator.edit({ removed: [...(workspace.work?.recipe.calibration.removed ?? []), discTo(edge)] });
        this.disc = undefined;
      },
    };
  }

  key(key: string): boolean {
    if (key === 'Escape') this.mode = undefined;
    return key === 'Escape';
  }
}

export const ringTool = new RingTool();
