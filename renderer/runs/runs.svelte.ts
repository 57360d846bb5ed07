import type { RunSummary } from '../../electron/contract/runs.ts';
import { api } from '../bridge/api.ts';
import { openRecipe } from '../series/open.ts';
import { compute } from '../workspace/compute.svelte.ts';
import { notices } from '../workspace/notices.svelte.ts';
import { workspace } from '../workspace/workspace.svelte.ts';

class Runs {
  list = $state.raw<RunSummary[]>([]);
  isNaming = $state(false);

  async refresh(): Promise<void> {
    try {
      this.list = await api.listRuns();
    } catch (error) {
      notices.add('error', (error as Error).message);
    }
  }

  save(name: string): Promise<void> {
    this.isNaming = false;
    return notices.attempt('Saving the run', async () => {
      if (!workspace.work) return;
      const { recipe } = workspace.work;
      const run = await api.saveRun({ name, recipe, device: compute.device });
      workspace.run = { ...run, recipe };
      notices.add('done', `Saved the run “${run.name}”.`);
      await this.refresh();
    });
  }

  open(id: number): Promise<void> {
    return notices.attempt('Opening the run', async () => {
      const { run, recipe, warnings } = await api.openRun(id);
      for (const warning of warnings) notices.add('warning', warning);
      await openRecipe(recipe);
      workspace.run = { ...run, recipe };
    });
  }
}

export const runs = new Runs();
