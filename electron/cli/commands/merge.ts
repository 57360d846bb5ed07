import type { Command } from 'commander';
import { resolve } from 'node:path';
import { recipeOfMerge } from '../../core/jobs/merge.ts';
import { workOf } from '../../model/results/work.ts';
import { reportLines } from '../deriving.ts';
import { perform } from '../perform.ts';
import { addSaveOptions } from '../saving.ts';

function merge(files: string[], { virtual }: { virtual?: boolean }, command: Command): Promise<void> {
  const partials = files.map((file) => resolve(file));
  const given = { ...workOf(recipeOfMerge(partials)), notices: [] };
  // Adding sums up and copying frames need no device, so none is looked for.
  command.setOptionValue('device', 'cpu');
  const params = { partials, ...(virtual && { isVirtual: true }) };
  return perform(command, { job: 'merge', given, params }, ({ report, job, frames, patterns, gaps }, { out }) => {
    const what = report ? 'the statistics of ' : patterns === undefined ? '' : `${patterns} patterns of `;
    const lines = [
      ...(report ? reportLines(report) : []),
      `Wrote ${what}${frames} frames to ${out}.`,
      ...(virtual ? ['It holds no copy of them, so keep the parts where they are, relative to it.'] : []),
    ];
    return { json: { ...report, job, frames, patterns, gaps }, lines };
  });
}

export function addMerge(program: Command): void {
  addSaveOptions(program.command('merge'))
    .description('join the outputs of integrate, correct or warp with --frames, or of reduce --partial')
    .argument('<parts...>', 'in any order')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .option('--virtual', "lead to the parts' frames or patterns, in place of copying them")
    .action(merge);
}
