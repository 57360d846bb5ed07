import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { FiducialError } from '../../contract/errors.ts';
import type { Shape } from '../../contract/recipe.ts';
import { exportForPyfai, type Calibration } from '../../core/exports/pyfai.ts';
import { absoluteInput } from '../../core/files/inputs.ts';
import { readMaskFile } from '../../core/masks/read-mask.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { calibrationOf, takeSnapshot } from '../../core/runs/snapshot.ts';
import { RunStore } from '../../core/runs/store.ts';
import { frameShape } from '../option-values.ts';
import { addGeometryOptions, geometryFrom, type GeometryOptions } from '../options/geometry.ts';
import { printResult, table, warn } from '../output.ts';
import { recipeFrom } from '../recipe-options.ts';

interface Options extends GeometryOptions {
  shape?: Shape;
  mask?: string;
  recipe?: string;
  out: string;
  overwrite?: boolean;
}

async function gather(run: string | undefined, options: Options): Promise<Calibration & { warnings: string[] }> {
  const { poni, poniFlipRows, shape, mask, recipe } = options;
  if (run !== undefined) {
    if ([poni, poniFlipRows, shape, mask, recipe].some((option) => option !== undefined)) {
      throw new FiducialError('bad-option', 'A run is exported as it was saved: give a run or files, not both.');
    }
    return { ...calibrationOf((await new RunStore().find(run)).snapshot), warnings: [] };
  }
  if (recipe !== undefined) {
    const given = recipeFrom([], options);
    const prepared = await new Preparer().prepare(given.recipe);
    return { ...calibrationOf(await takeSnapshot(prepared)), warnings: given.warnings };
  }
  if (poni === undefined || shape === undefined) {
    throw new FiducialError('bad-option', 'Give a run, or --recipe, or --poni with --shape.');
  }
  const geometry = geometryFrom(options, null);
  return { ...geometry, shape, mask: mask === undefined ? undefined : await readMaskFile(absoluteInput(mask), shape) };
}

export function addExport(program: Command): void {
  addGeometryOptions(program.command('export'))
    .description('write a geometry and a mask for another program')
    .argument('[run]', 'the id or name of a saved run')
    .addOption(new Option('--shape <ROWS,COLS>', "the frames' shape").argParser(frameShape).conflicts('recipe'))
    .option('--mask <file>', 'nonzero is bad')
    .option('--recipe <file>', 'export what this recipe comes to')
    .addOption(new Option('--format <format>', 'the receiving program').choices(['pyfai']).makeOptionMandatory())
    .requiredOption('--out <folder>', 'created if need be')
    .option('--overwrite', 'replace files that are there')
    .action(async (run: string | undefined, options: Options, command: Command) => {
      const calibration = await gather(run, options);
      const destination = { directory: resolve(options.out), overwrite: options.overwrite ?? false };
      const result = await exportForPyfai(calibration, destination);
      const warnings = [...calibration.warnings, ...result.warnings];
      warn([...warnings, ...result.lost.map(({ what }) => `Not exported: ${what}.`)]);
      printResult(command, { ...result, warnings }, table(Object.entries(result.files)));
    });
}
