import type { LastExport } from '../../electron/contract/calls/exports.ts';
import type { ExportResult } from '../../electron/model/exports.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import { afterMove } from '../../electron/model/results/refit.ts';
import type { Work } from '../../electron/model/results/work.ts';
import type { RunSummary } from '../../electron/model/runs.ts';
import { api } from '../bridge/api.ts';
import { when } from '../common/format.ts';
import { exporting } from '../export/exports.svelte.ts';
import { calibrator } from '../geometry/calibration.svelte.ts';
import { waitsForPreview } from '../results/previews.ts';
import { labelOf, usualName } from '../runs/label-draft.ts';
import { openDetector } from '../runs/open-detector.ts';
import { runs } from '../runs/runs.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { looks } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

/** Calibrates new frames from their detector's last approved run, then saves and exports that. */
class Daily {
  isBusy = $state(false);
  /** The pieces of work whose card the user has closed. */
  closed = $state.raw<string[]>([]);
  /** What was written, by folder, and of which work. */
  private written = $state.raw<{ recipe: Work['recipe']; results: Partial<Record<string, ExportResult>> }>();

  readonly exported = $derived(this.written?.recipe === workspace.work?.recipe ? (this.written?.results ?? {}) : {});

  refit({ id }: RunSummary): Promise<void> {
    return this.once(async () => {
      const { work, piece } = workspace;
      if (!work) return;
      await notices.attempt('Opening the run', async () => {
        const { run, notices: told, work: approved } = await api.openRun(id);
        const start = afterMove(approved, work.recipe.series);
        await api.checkRecipe(start.recipe);
        await looks.take([basisOf('integrate', start.recipe)]);
        await api.forgetFiles();
        const series = await api.openSeries(start.recipe.series);
        if (workspace.piece !== piece) return;
        // The run's own frames have no part in this, and may well be gone.
        notices.tell(told.filter(({ code }) => code === 'copy-used'));
        // A new piece, so that whatever the user had done on these frames stays among the earlier work.
        workspace.begin({ ...start, series }, run.id);
        runs.noteOrigin(run);
        workspace.step = 'Geometry';
      });
      if (workspace.piece !== piece && workspace.moment?.refitOf === id) await calibrator.run();
    });
  }

  /** With no earlier export to repeat, the Export dialog opens instead. */
  saveAndExport(from: RunSummary, exports: LastExport[] | undefined, approves: boolean): Promise<void> {
    return this.once(async () => {
      const { work, piece = '' } = workspace;
      const identity = openDetector();
      if (!work?.recipe.geometry || !identity) return;
      if (!workspace.isSaved) {
        const { operator, serialNumber } = await api.labelDefaults(identity);
        const name = `${usualName(work.series)}, ${when(Date.now())}`;
        const draft = { name, operator, serial: serialNumber ?? '', tags: '', notes: '', ...workspace.drafts[piece] };
        if (workspace.work?.recipe !== work.recipe) return;
        if (!(await runs.save(labelOf({ ...draft, name: draft.name.trim() || name }), from.uuid, approves))) return;
      }
      if (!exports) exporting.isChoosing = true;
      const subject = { identity, distance: work.recipe.geometry.pose.distance };
      for (const { directory } of exports ?? []) {
        const result = await jobs.run('Exporting', 'repeatExport', { work, subject, directory });
        // The next job would clear the reason why this one failed.
        if (result === undefined) return;
        const earlier = this.written?.recipe === work.recipe ? this.written.results : {};
        if (result) this.written = { recipe: work.recipe, results: { ...earlier, [directory]: result } };
      }
    });
  }

  private async once(action: () => Promise<void>): Promise<void> {
    if (this.isBusy || waitsForPreview()) return;
    this.isBusy = true;
    await action().finally(() => (this.isBusy = false));
  }
}

export const daily = new Daily();
