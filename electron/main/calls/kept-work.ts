import type { keptWorkCalls } from '../../contract/calls/kept-work.ts';
import { describeSystemError } from '../../core/base/files/system-errors.ts';
import { fiducialHome } from '../../core/base/home.ts';
import { warning } from '../../model/notice.ts';
import { preferences } from '../preferences.ts';
import { WorkShelf } from '../work-shelf.ts';
import type { MainContext, MainHandlers } from './context.ts';

export function keptWorkHandlers({ opened }: MainContext): MainHandlers<typeof keptWorkCalls> {
  const shelf = new WorkShelf(fiducialHome());
  return {
    lastWork() {
      const kept = shelf.last();
      const notices = shelf.unreadable
        .splice(0)
        .map((file) => warning('work-not-restored', `Some kept work could not be restored. It is kept as ${file}.`));
      return { kept, notices };
    },

    keepWork(kept) {
      const { recipe, results, series, isOpen } = kept;
      opened.work = isOpen ? { recipe, results } : undefined;
      preferences.noteOpened({ name: series.name, files: recipe.series.files });
      try {
        shelf.keep(kept);
      } catch (error) {
        throw describeSystemError(error, 'cannot-write', fiducialHome(), 'the work cannot be kept there');
      }
      return undefined;
    },

    listKeptWork: (frames) => shelf.list(frames),
    takeUpWork: (id) => shelf.takeUp(id),
    discardWork: (id) => void shelf.discard(id),
  };
}
