import type { ExportResult, Progress } from '../../electron/contract/calls.ts';
import type { Recipe } from '../../electron/contract/recipe.ts';
import { api } from '../bridge/api.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';

class Exports {
  isChoosing = $state(false);
  /** What the last export for another program wrote, until the user has read it. */
  result = $state.raw<ExportResult>();
  job = $state.raw<Partial<Progress> & { secondsLeft?: number }>();
  private firstReport?: { done: number; time: number };

  forPyfai(recipe: Recipe): Promise<void> {
    this.isChoosing = false;
    return notices.attempt('Exporting', async () => {
      this.result = (await api.exportForPyfai(recipe)) ?? undefined;
    });
  }

  async correctedSeries(recipe: Recipe): Promise<void> {
    this.isChoosing = false;
    this.job = {};
    this.firstReport = undefined;
    await notices.attempt('Correcting the series', async () => {
      const result = await api.exportCorrected({ recipe, device: compute.device });
      if (!result) return;
      notices.add('done', `Wrote ${Object.values(result.files).join(', ')}.`);
      for (const warning of result.warnings) notices.add('warning', warning);
    });
    this.job = undefined;
  }

  /** The pace is taken from the first report on, which leaves out the dialog and the set-up. */
  report({ done, total }: Progress): void {
    if (!this.job) return;
    const first = (this.firstReport ??= { done, time: Date.now() });
    const secondsAFrame = (Date.now() - first.time) / 1000 / (done - first.done);
    this.job = { done, total, secondsLeft: done > first.done ? (total - done) * secondsAFrame : undefined };
  }
}

export const exporting = new Exports();
