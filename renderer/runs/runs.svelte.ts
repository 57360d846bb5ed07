import { FiducialError } from '../../electron/model/errors.ts';
import { basisOf } from '../../electron/model/results/basis.ts';
import { onOtherSeries } from '../../electron/model/results/work.ts';
import type { AmendmentRequest } from '../../electron/model/run-amendments.ts';
import type { RunLabel, RunSummary } from '../../electron/model/runs.ts';
import { listed } from '../../electron/model/text/words.ts';
import { api } from '../bridge/api.ts';
import { counted } from '../common/format.ts';
import { openWork } from '../series/open.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { keepNow } from '../workspace/keeper.svelte.ts';
import { looks } from '../workspace/looks.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';
import { history } from './history.svelte.ts';

const mostProblemsTold = 20;
const mostNamed = 5;

/** What the user does with runs. */
class Runs {
  isNaming = $state(false);
  /** The question that is open about a saved run. */
  amending = $state.raw<{ run: RunSummary; kind: AmendmentRequest['kind'] }>();
  /** The run that each piece of work came from. */
  private origins = $state.raw<Partial<Record<string, RunSummary>>>({});
  readonly origin = $derived(this.origins[workspace.piece ?? '']);

  /** What was typed is kept until its run is saved, so that neither Escape nor a full disk costs the user's notes. */
  async save(label: RunLabel, branchOf: string | null, approves = false): Promise<RunSummary | undefined> {
    const { work, piece = '' } = workspace;
    let saved: RunSummary | undefined;
    this.isNaming = false;
    await this.change('Saving the run', async () => {
      if (!work) return;
      const { recipe, results } = work;
      const request = { label, branchOf, approves, work: { recipe, results }, devices: [compute.device] };
      const { run, notices: told } = await api.saveRun(request);
      saved = run;
      workspace.run = { ...run, recipe, results };
      workspace.drafts = { ...workspace.drafts, [piece]: undefined };
      this.noteOrigin(run, piece);
      history.showRuns([run.id]);
      notices.tell(told);
      notices.add('done', `Saved ${approves ? 'and approved ' : ''}the run “${run.name}”.`);
    });
    return saved;
  }

  noteOrigin(origin: RunSummary, piece = workspace.piece ?? ''): void {
    this.origins = { ...this.origins, [piece]: origin };
  }

  /** Throws if it is refused, so that the dialog can stay open. */
  async amend(id: number, request: AmendmentRequest): Promise<void> {
    const run = await api.amendRun({ id, ...request });
    if (workspace.run?.id === id) workspace.run = { ...workspace.run, name: run.name };
    const renewed = Object.entries(this.origins).map(
      ([piece, origin]) => [piece, origin?.id === id ? run : origin] as const,
    );
    this.origins = Object.fromEntries(renewed);
    this.amending = undefined;
    history.changes++;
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
      this.noteOrigin(run);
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
      const moved = await api.setRunsDeleted({ ids, isDeleted });
      history.selected = [];
      if (isDeleted && ids.includes(workspace.run?.id ?? 0)) workspace.run = undefined;
      const count =
        moved.length > mostNamed ? counted(moved.length, 'run') : listed(moved.map(({ name }) => `“${name}”`));
      notices.add('done', isDeleted ? `Moved ${count} to the bin, where you can undo that.` : `Restored ${count}.`);
    });
  }

  emptyBin(ids: number[]): Promise<void> {
    return this.change('Emptying the bin', async () => {
      // The store spares what kept work uses, so that has to be the latest.
      await keepNow();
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
      history.showRuns(added.map(({ id }) => id));
    });
  }

  async verify(): Promise<void> {
    const result = await jobs.run('Verifying the runs', 'verifyRuns', undefined);
    if (!result) return;
    const { problems } = result;
    notices.tell(result.notices);
    if (problems.length === 0)
      notices.add('done', `Checked ${counted(result.runs, 'run')} with their maps: all are sound.`);
    else {
      const rest = problems.length > mostProblemsTold ? ` There are ${problems.length - mostProblemsTold} more.` : '';
      notices.add('error', problems.slice(0, mostProblemsTold).join(' ') + rest);
    }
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
