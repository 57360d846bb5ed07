import type { Command } from 'commander';
import { formatRecipe } from '../../core/recipe/recipe-file.ts';
import { changedInputs } from '../../core/runs/changed-inputs.ts';
import { RunStore } from '../../core/runs/store.ts';
import { printResult, table, warn } from '../output.ts';

export function addRuns(program: Command): void {
  const runs = program.command('runs').description('read the saved runs');

  const list = runs.command('list').description('list them, newest first');
  list.action(async () => {
    const all = await new RunStore().list();
    const rows = all.map(({ id, createdAt, name, series }) => [id, createdAt, name, series]);
    printResult(
      list,
      { runs: all },
      all.length > 0 ? table([['id', 'saved', 'name', 'series'], ...rows]) : ['No runs.'],
    );
  });

  const show = runs.command('show').description('show one with its recipe').argument('<run>', 'its id or name');
  show.action(async (wanted: string) => {
    const { run, snapshot } = await new RunStore().find(wanted);
    const { recipe, shape, inputs } = snapshot;
    const warnings = changedInputs(inputs);
    warn(warnings);
    const facts = Object.entries(run).map(([name, value]) => [name, String(value)]);
    printResult(show, { ...run, shape, recipe, inputs, warnings }, [...table(facts), formatRecipe(recipe).trimEnd()]);
  });
}
