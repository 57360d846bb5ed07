import type { ExportResult } from '../../electron/contract/calls/exports.ts';
import type { Recipe } from '../../electron/contract/recipe.ts';
import { api } from '../bridge/api.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';

class Exports {
  isChoosing = $state(false);
  /** What the last export for another program wrote, until the user has read it. */
  result = $state.raw<ExportResult>();

  forPyfai(recipe: Recipe): Promise<void> {
    this.isChoosing = false;
    return notices.attempt('Exporting', async () => {
      this.result = (await api.exportForPyfai(recipe)) ?? undefined;
    });
  }

  async correctedSeries(recipe: Recipe): Promise<void> {
    this.isChoosing = false;
    const result = await jobs.run('Correcting the series', 'exportCorrected', { recipe, device: compute.device });
    if (!result) return;
    notices.add('done', `Wrote ${Object.values(result.files).join(', ')}.`);
    for (const warning of result.warnings) notices.add('warning', warning);
  }
}

export const exporting = new Exports();
