import type { PatternFormat, Waterfall } from '../../electron/contract/calls/integration.ts';
import type { Recipe } from '../../electron/contract/recipe.ts';
import { api } from '../bridge/api.ts';
import { counted, fileName } from '../common/format.ts';
import { display } from '../viewer/display.svelte.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { jobs } from '../workspace/jobs.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

const label = 'Integrating the series';

function warn(warnings: string[]): void {
  for (const warning of warnings) notices.add('warning', warning);
}

/** The last integration of a whole series. */
class IntegratedSeries {
  private last = $state.raw<{ recipe: Recipe; waterfall: Waterfall }>();

  readonly isRunning = $derived(jobs.isRunning('integrateSeries') || jobs.isRunning('saveIntegrated'));
  readonly canRun = $derived(!this.isRunning && Boolean(workspace.frameRequest?.recipe.geometry));
  /** Undefined once other frames are open. */
  readonly result = $derived(
    String(this.last?.recipe.series.files) === String(workspace.work?.recipe.series.files) ? this.last : undefined,
  );
  readonly isStale = $derived(JSON.stringify(this.last?.recipe) !== JSON.stringify(workspace.work?.recipe));

  async run(recipe: Recipe): Promise<void> {
    const waterfall = await jobs.run(label, 'integrateSeries', { recipe, device: compute.device });
    if (waterfall) this.show(recipe, waterfall);
  }

  async save(recipe: Recipe): Promise<void> {
    const saved = await jobs.run(label, 'saveIntegrated', { recipe, device: compute.device });
    if (!saved) return;
    notices.add('done', `Wrote ${counted(saved.waterfall.frames, 'pattern')} to ${fileName(saved.file)}.`);
    this.show(recipe, saved.waterfall);
  }

  private show(recipe: Recipe, waterfall: Waterfall): void {
    this.last = { recipe, waterfall };
    warn(waterfall.warnings);
    display.showView('Waterfall');
  }
}

export const integratedSeries = new IntegratedSeries();

export async function savePattern(format: PatternFormat): Promise<void> {
  const { frameRequest } = workspace;
  if (!frameRequest) return;
  await notices.attempt('Saving the pattern', async () => {
    const saved = await api.savePattern({ ...frameRequest, format });
    if (!saved) return;
    notices.add('done', `Wrote the pattern of frame ${frameRequest.frame} to ${fileName(saved.file)}.`);
    warn(saved.warnings);
  });
}
