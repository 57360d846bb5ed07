import type { Command } from 'commander';
import { resolve } from 'node:path';
import { recipeOfPartials } from '../../core/analysis/statistics/partials.ts';
import { workOf } from '../../model/results/work.ts';
import { reportLines } from '../deriving.ts';
import { perform } from '../perform.ts';
import { addSaveOptions } from '../saving.ts';

function merge(files: string[], _options: object, command: Command): Promise<void> {
  const partials = files.map((file) => resolve(file));
  const given = { ...workOf(recipeOfPartials(partials)), notices: [] };
  // Adding sums up needs no device, so none is looked for.
  command.setOptionValue('device', 'cpu');
  return perform(command, { job: 'merge', given, params: { partials } }, ({ report, frames, gaps }, { out }) => ({
    json: { ...report, frames, gaps },
    lines: [...reportLines(report), `Wrote the statistics of ${frames} frames to ${out}.`],
  }));
}

export function addMerge(program: Command): void {
  addSaveOptions(program.command('merge'))
    .description('combine the files of reduce --partial')
    .argument('<partials...>', 'in any order')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .action(merge);
}
