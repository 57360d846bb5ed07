import type { Work } from '../../electron/model/results/work.ts';
import type { SeriesSummary } from '../../electron/model/series.ts';
import { changesBetween, withChanges } from './changes.ts';

/** A state that Undo can lead to. */
export interface Moment {
  /** Undefined while nothing is open. */
  work?: Work & { series: SeriesSummary };
  /** The piece of work that it belongs to. A new one starts whenever something is opened. */
  piece: string;
  editedAt: number;
  /** Whether the user has changed the piece since it was opened. */
  isEdited: boolean;
  /** The approved run that the piece was started from, to be fitted again. */
  refitOf?: number;
}

export interface UndoHistory {
  moments: Moment[];
  position: number;
}

/** Of the steps in one direction. They are written after every edit. */
const mostCharacters = 2e6;

const known = new WeakMap<Moment, WeakMap<Moment, string>>();

function stepBetween(from: Moment, to: Moment): string {
  const steps = known.get(from) ?? new WeakMap<Moment, string>();
  const step = steps.get(to) ?? changesBetween(from, to);
  known.set(from, steps.set(to, step));
  return step;
}

/** The steps to either side, nearest first. With `onlyPiece`, they end where another piece of work begins. */
export function stepsOf({ moments, position }: UndoHistory, onlyPiece: boolean): { undo: string[]; redo: string[] } {
  const along = (direction: number): string[] => {
    const steps: string[] = [];
    for (let at = position, size = 0; ; at += direction) {
      const [from, to] = [moments[at], moments[at + direction]];
      if (!from || !to || (onlyPiece && to.piece !== from.piece)) return steps;
      size += stepBetween(from, to).length;
      if (size > mostCharacters) return steps;
      steps.push(stepBetween(from, to));
    }
  };
  return { undo: along(-1), redo: along(1) };
}

export function historyAround(present: Moment, { undo, redo }: { undo: string[]; redo: string[] }): UndoHistory {
  const along = (steps: string[]): Moment[] => {
    let last = present;
    return steps.map((step) => (last = withChanges(last, step)));
  };
  return { moments: [...along(undo).reverse(), present, ...along(redo)], position: undo.length };
}
