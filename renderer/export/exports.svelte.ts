import type { ExportRequest } from '../../electron/contract/calls/exports.ts';
import type { ExportFormat, ExportResult, ExportSettings } from '../../electron/model/exports.ts';
import type { FrameFormat } from '../../electron/model/jobs.ts';
import type { Work } from '../../electron/model/results/work.ts';
import type { RunSummary } from '../../electron/model/runs.ts';
import { settleConflicts } from '../results/settle.ts';
import { openDetector } from '../runs/open-detector.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { site } from '../workspace/site.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

class Exports {
  isChoosing = $state(false);
  /** The saved run that is being exported in place of the work in the window. */
  run = $state.raw<RunSummary>();
  /** The dialog opens as it was left, and at first as the site file says. */
  settings: ExportSettings = $derived(site.offer.exports[0] ?? { format: 'pyfai' });
  /** What the last export for another program wrote, until the user has read it. */
  result = $state.raw<ExportResult>();

  open(run: RunSummary): void {
    this.run = run;
    this.isChoosing = true;
  }

  /** The settings stay from one format to the next, except that the site's hold for their own format alone. */
  choose(format: ExportFormat): void {
    const [before, usual] = [this.settings.format, format].map((wanted) =>
      site.offer.exports.find((each) => each.format === wanted),
    );
    this.settings = usual ?? (before ? { format } : { ...this.settings, format });
  }

  close(): void {
    this.isChoosing = false;
    this.run = undefined;
  }

  /** The dialog stays if the user goes back at the folder, or at the question whether to replace its files. */
  async calibration(request: ExportRequest): Promise<void> {
    const { run } = this;
    const distance = run ? run.figures.distance?.value : workspace.work?.recipe.geometry?.pose.distance;
    const identity = run ?? openDetector();
    const subject = identity && distance !== undefined ? { identity, distance } : undefined;
    const result = await jobs.run('Exporting', 'exportCalibration', { ...request, subject });
    if (result === null) return;
    this.close();
    this.result = result;
  }

  async correctedSeries({ recipe, results }: Work, form: { format?: FrameFormat; compress?: boolean }): Promise<void> {
    const activity = 'Correcting the series';
    this.close();
    if (!(await settleConflicts(activity, 'correct'))) return;
    const work = { recipe: { ...recipe, allowed: workspace.work?.recipe.allowed ?? [] }, results };
    const result = await jobs.run(activity, 'exportCorrected', { work, devices: [compute.device], ...form });
    if (!result) return;
    notices.add('done', `Wrote ${Object.values(result.files).join(', ')}.`);
    notices.tell(result.notices);
  }
}

export const exporting = new Exports();
