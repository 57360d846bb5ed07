import type { Command } from 'commander';
import { resolve } from 'node:path';
import { framesIn } from '../../contract/frame-ranges.ts';
import { cpuDevice } from '../../core/devices/devices.ts';
import { writeProduct } from '../../core/maps/product.ts';
import { mergePartials } from '../../core/statistics/partials.ts';
import { statisticsProduct } from '../../core/statistics/reduce.ts';
import { reportLines } from '../deriving.ts';
import { interruptibly } from '../interruption.ts';
import { printResult, warn } from '../output.ts';

async function merge(partials: string[], options: { out: string }, command: Command): Promise<void> {
  const file = resolve(options.out);
  const files = partials.map((partial) => resolve(partial));
  const { report, gaps, frames } = await interruptibly(async (signal) => {
    const merged = await mergePartials(files, { signal });
    const product = await statisticsProduct(merged);
    return { report: await writeProduct(file, product), gaps: merged.gaps, frames: framesIn(merged.used) };
  });
  warn(report.warnings);
  printResult(command, { ...report, frames, gaps, out: file, devices: [cpuDevice()] }, [
    ...reportLines(report),
    `Wrote the statistics of ${frames} frames to ${file}.`,
  ]);
}

export function addMerge(program: Command): void {
  program
    .command('merge')
    .description('combine the files of reduce --partial')
    .argument('<partials...>', 'in any order')
    .requiredOption('--out <file>', 'the HDF5 file to write')
    .action(merge);
}
