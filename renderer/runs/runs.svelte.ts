import { FiducialError } from '../../electron/model/errors.ts';
import type { Input } from '../../electron/model/input.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import { onOtherSeries } from '../../electron/model/results/work.ts';
import type { RunLabel, RunSummary } from '../../electron/model/runs.ts';
import { api } from '../bridge/api.ts';
import { counted } from '../common/format.ts';
import { openWork } from '../series/open.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { looks } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { history } from './history.svelte.ts';

/** What the user does with runs. */
class Runs {
  isNaming = $state(false);
  /** The run that the work came from, and whether the user asked for a branch of it. */
  origin = $state.raw<{ run: RunSummary; files: Input[]; isBranch: boolean }>();
  /** A label is kept until its run is saved, so that a full disk does not cost the user's notes. */
  draft = $state.raw<RunLabel>();
  lastOperator?: string;

  save(label: RunLabel, branchOf: string | null): Promise<void> {
    this.isNaming = false;
    this.draft = label;
    this.lastOperator = label.operator;
    return this.change('Saving the run', async () => {
      if (!workspace.work) return;

      const { recipe, results } = workspace.work;
      const { run, notices: told } = await api.saveRun({
        label,
        branchOf,
        work: { recipe, results },
        devices: [compute.device],
      });
      workspace.run = { ...run, recipe, results };
      this.origin = { run, files: recipe.series.files, isBranch: false };
      this.draft = undefined;
      history.show('History');
      history.selected = [run.id];
      notices.tell(told);
      notices.add('done', `Saved the run “${run.name}”.`);
    });
  }

  /** A branch opens as unsaved work, either with the run's own frames or with those that are open. */
  open(id: number, as: 'saved' | 'branch' | 'branch with these frames' = 'saved'): Promise<void> {
    return notices.attempt('Opening the run', async () => {
      const { run, notices: told, hasFrames, work: opened } = await api.openRun(id);
      const series = as === 'branch with these frames' ? workspace.work?.recipe.series : undefined;
      const work = series ? onOtherSeries(opened, series) : opened;
      const { recipe } = work;
      if (!series && !hasFrames) {
        workspace.step = 'Runs';
        history.selected = [id];
        const ways = 'Relink them, or open other frames and apply the run to those';
        throw new FiducialError('unreadable-file', `The frames of “${run.name}” are missing. ${ways}.`);
      }
      notices.tell(told);
      if (series) await api.checkRecipe(recipe);
      // Its inputs have just been checked against the run, so what an earlier look found is no news.
      await looks.take([basisOf('integrate', recipe)]);
      await api.forgetFiles();
      await openWork(work);
      workspace.run = as === 'saved' ? { ...run, ...work } : undefined;
      this.origin = { run, files: recipe.series.files, isBranch: as !== 'saved' };
      if (as !== 'saved') notices.add('done', `This is a branch of “${run.name}”. Change what you like, then save it.`);
      if (workspace.step === 'Runs') workspace.step = 'Series';
    });
  }

  async rerun({ id }: RunSummary): Promise<void> {
    const result = await jobs.run('Rerunning', 'rerun', { id, device: compute.device });
    history.changes++;
    if (!result) return;
    notices.tell(result.notices);
    history.show('Compare');
    history.selected = [id, result.run.id];
  }

  async relink(id: number): Promise<void> {
    const result = await jobs.run('Looking for the inputs', 'relinkRun', id);
    history.changes++;
    if (!result) return;
    if (result.relinked > 0) notices.add('done', `Relinked ${counted(result.relinked, 'input')}.`);
    if (result.notFound > 0)
      notices.add('warning', `That folder holds no file with the content of ${counted(result.notFound, 'input')}.`);
  }

  setDeleted(ids: number[], isDeleted: boolean): Promise<void> {
    return this.change(isDeleted ? 'Deleting' : 'Restoring', async () => {
      await api.setRunsDeleted({ ids, isDeleted });
      history.selected = [];
      if (isDeleted && ids.includes(workspace.run?.id ?? 0)) workspace.run = undefined;
      const count = counted(ids.length, 'run');
      notices.add('done', isDeleted ? `Moved ${count} to the bin, where you can undo that.` : `Restored ${count}.`);
    });
  }

  emptyBin(ids: number[]): Promise<void> {
    return this.change('Emptying the bin', async () => {
      notices.add('done', `Removed ${counted(await api.emptyBin(ids), 'run')} for good.`);
      history.selected = [];
    });
  }

  exportBundle(ids: number[]): Promise<void> {
    return this.write('Writing the bundle', () => api.exportBundle(ids));
  }

  printReport(id: number): Promise<void> {
    return this.write('Writing the report', () => api.printReport(id));
  }

  importBundle(file: string | null = null): Promise<void> {
    return this.change('Importing', async () => {
      const result = await api.importBundle(file);
      if (!result) return;
      const { added, present } = result;
      const inBin = present.some(({ deletedAt }) => deletedAt !== null) ? ', or in the bin' : '';
      const others = present.length > 0 ? ` Already here${inBin}: ${counted(present.length, 'run')}.` : '';
      notices.add('done', `Imported ${counted(added.length, 'run')}.${others}`);
      workspace.step = 'Runs';
      history.clearFilter();
      history.show('History');
      history.selected = added.map(({ id }) => id);
    });
  }

  async verify(): Promise<void> {
    const result = await jobs.run('Verifying the runs', 'verifyRuns', undefined);
    if (!result) return;
    const [first, ...others] = result.problems;
    notices.tell(result.notices);
    if (first === undefined)
      notices.add('done', `Checked ${counted(result.runs, 'run')} with their maps: all are sound.`);
    else
      notices.add('error', others.length > 0 ? `${first} “fiducial runs verify” lists ${others.length} more.` : first);
  }

  private async change(activity: string, action: () => Promise<void>): Promise<void> {
    await notices.attempt(activity, action);
    history.changes++;
  }

  private write(activity: string, action: () => Promise<string | null>): Promise<void> {
    return notices.attempt(activity, async () => {
      const file = await action();
      if (file !== null) notices.add('done', `Wrote ${file}.`);
    });
  }
}

export const runs = new Runs();
