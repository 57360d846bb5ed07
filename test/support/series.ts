import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseInput } from '../../electron/core/base/files/inputs.ts';
import { workFromJson } from '../../electron/core/base/files/recipe-file.ts';
import { Preparer } from '../../electron/core/correct/preparer.ts';
import { firstFrameStatistics } from '../../electron/core/frames/first-frame.ts';
import { newRecipe } from '../../electron/model/recipe.ts';
import { readAll } from './frames.ts';
import { scratch } from './paths.ts';

/** The first pixel of each frame that has data. */
export async function firstPixels(series) {
  return [...(await readAll(series))].filter((_, index) => index % (series.rows * series.columns) === 0);
}

/** A series as a job sees it, with the statistics of its first frame. */
export async function classify(input: string, settings = {}, detector = undefined) {
  const recipe = newRecipe([parseInput(input)]);
  const prepared = await new Preparer().prepare({ ...recipe, series: { ...recipe.series, detector }, ...settings });
  return {
    ...prepared,
    statistics: await firstFrameStatistics(prepared.series, prepared.validity, prepared.maps.mask),
  };
}

/** The input that names a new headerless file of these pixels. */
export function rawInput(pixels, dtype: string, [rows, columns]: number[]) {
  const file = join(scratch(), 'frames.bin');
  writeFileSync(file, pixels);
  return `${file}::shape=${rows}x${columns},dtype=${dtype}`;
}

/** An EDF image of one row of bytes. */
export function edfOf(values: number[]) {
  const keys = `{\nHeaderID = EH:1 ;\nDataType = UnsignedByte ;\nDim_1 = ${values.length} ;\nDim_2 = 1 ;\n`;
  return Buffer.concat([Buffer.from(`${keys.padEnd(510)}}\n`), Buffer.from(values)]);
}

/** Inputs from their written form. */
export const inputs = (...written: string[]) => written.map((text) => parseInput(text));

/** A recipe from settings as a recipe file has them. */
export const recipeFrom = (written: object) => workFromJson({ version: 2, ...written }, 'the test').recipe;
