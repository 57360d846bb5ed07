import { InvalidArgumentError, Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { textFormatOf, type PatternFormat } from '../../contract/calls/integration.ts';
import { parseDecimal } from '../../contract/decimal.ts';
import { FiducialError } from '../../contract/errors.ts';
import { inUnit } from '../../contract/radial-units.ts';
import type { Recipe } from '../../contract/recipe.ts';
import {
  integrationLimits,
  radialUnitNames,
  splits,
  type Integration,
  type Interval,
} from '../../contract/recipe/integration.ts';
import { integrateFrames, integrateSeries, type IntegrationJob } from '../../core/integration/integrate.ts';
import { makeMatrix } from '../../core/integration/matrix.ts';
import { writePattern } from '../../core/integration/pattern-file.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { selectFrames, type Selection } from '../../core/series/series.ts';
import { interruptibly } from '../interruption.ts';
import { numberFrom } from '../option-values.ts';
import { printResult, progressReporter, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';

/** False comes from a --no- flag, which takes back what a recipe asks for. */
interface Options extends RecipeOptions, Partial<Pick<Integration, 'unit' | 'bins' | 'split'>> {
  out: string;
  range?: Interval | false;
  azimuthBins?: number | false;
  azimuthRange?: Interval | false;
  clip?: number | false;
}

interface Written {
  frames: number;
  missingFrames: number[];
  emptyBins: number;
  warnings: string[];
}

function interval(text: string): Interval {
  const [low, high, ...more] = text.split(',').map(parseDecimal);
  if (low !== undefined && high !== undefined && more.length === 0) return [low, high];
  throw new InvalidArgumentError('Write LO,HI: two numbers, with points for their decimals.');
}

const countUpTo = (most: number) => (text: string) => {
  const count = numberFrom(1, most)(text);
  if (!Number.isInteger(count)) throw new InvalidArgumentError('It must be a whole number.');
  return count;
};

const over = <T>(flag: T | false | undefined, base: T | null): T | null => (flag === false ? null : (flag ?? base));

function settingsFrom({ integration, geometry }: Recipe, options: Options, warnings: string[]): Integration {
  const base = inUnit(integration, options.unit ?? integration.unit, geometry?.wavelength ?? null);
  if (integration.range && !base.range && options.range === undefined) {
    warnings.push(
      `The recipe's range in ${integration.unit} has no equal in ${base.unit}, so the whole range is taken.`,
    );
  }
  return {
    unit: base.unit,
    bins: options.bins ?? base.bins,
    range: over(options.range, base.range),
    split: options.split ?? base.split,
    azimuthBins: over(options.azimuthBins, base.azimuthBins),
    azimuthRange: over(options.azimuthRange, base.azimuthRange),
    clip: options.clip
      ? { enabled: true, sigma: options.clip }
      : { ...base.clip, enabled: options.clip !== false && base.clip.enabled },
  };
}

async function writeSeries(job: IntegrationJob, file: string): Promise<Written> {
  const { waterfall, ...rest } = await integrateSeries(job, file);
  return { ...rest, frames: waterfall.frames, warnings: waterfall.warnings };
}

function textWriter(
  format: PatternFormat,
  { plan, indices, missing }: Selection,
  { azimuthBins }: Integration,
): typeof writeSeries {
  const [frame = 0] = indices;
  const refuse = (way: string): FiducialError =>
    new FiducialError('bad-option', `A .${format} file holds one 1D pattern. ${way}, or write an HDF5 file.`);
  if (indices.length > 1)
    throw refuse(`Pick one of the ${indices.length} frames, as in --frames ${frame}:${frame + 1}`);
  if (azimuthBins !== null) throw refuse('Give --no-azimuth-bins');
  return async (job, file) => {
    const pattern = await integrateFrames(job, plan);
    const warnings = await writePattern({ file, format }, job.prepared, frame, pattern);
    return { frames: 1, missingFrames: missing, emptyBins: pattern.emptyBins, warnings };
  };
}

async function integrate(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const integration = settingsFrom(given.recipe, options, given.warnings);
  const prepared = await new Preparer().prepare({ ...given.recipe, integration });
  // Selecting checks the files of a long series, which may add to its warnings.
  const selection = selectFrames(prepared.series, prepared.recipe.series.frames);
  const warnings = [...given.warnings, ...prepared.series.warnings, ...prepared.warnings];
  warn(warnings);
  const save = await startSaving(command);

  const file = resolve(options.out);
  const format = textFormatOf(file);
  if (!format && /\.(txt|dat|chi|tiff?|edf)$/i.test(file)) {
    throw new FiducialError('bad-option', `${file}: the patterns can be written as .h5, .xy, .xye or .csv.`);
  }
  const write = format ? textWriter(format, selection, integration) : writeSeries;
  const matrix = await makeMatrix(prepared);
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) =>
      write({ prepared, matrix, devices: chosen, signal, onProgress: progressReporter() }, file),
    ),
  );
  warn(result.warnings);
  warnings.push(...result.warnings);

  const { unit, bins, split, azimuthBins, clip } = integration;
  const { range, azimuthRange } = matrix;
  const binning = { unit, bins, range, azimuthBins, azimuthRange, split, clip: clip.enabled ? clip.sigma : null };
  const { run, lines } = await save({
    prepared,
    devices,
    results: { frames: result.frames, emptyBins: result.emptyBins, range },
  });
  const span = (edges: Interval): string => edges.map((edge) => Number(edge.toPrecision(6))).join(' to ');
  printResult(command, { ...result, ...binning, out: file, devices, run, warnings }, [
    `${bins} bins from ${span(range)} in ${unit}` +
      (azimuthBins === null ? '' : `, by ${azimuthBins} from ${span(azimuthRange)} degrees of azimuth`) +
      `; empty in every frame: ${result.emptyBins}.`,
    `Wrote ${result.frames} pattern${result.frames === 1 ? '' : 's'} to ${file}, ` +
      `computed on ${devices.map(({ name }) => name).join(', ')}.`,
    ...lines,
  ]);
}

export function addIntegrate(program: Command): void {
  const { bins, azimuthBins, leastClip } = integrationLimits;
  addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('integrate'))))
    .description('integrate a series along its rings into 1D or 2D patterns')
    .requiredOption('--out <file>', 'an HDF5 file, or for one 1D pattern a .xy, .xye or .csv file')
    .option('--bins <count>', 'radial bins (default: 1000)', countUpTo(bins))
    .addOption(new Option('--unit <unit>', 'the radial unit (default: 2th_deg)').choices(radialUnitNames))
    .option('--range <lo,hi>', 'the outer edges of the bins, in that unit (default: all unmasked pixels)', interval)
    .addOption(new Option('--split <method>', 'how pixels are shared between bins (default: bbox)').choices(splits))
    .option('--azimuth-bins <count>', 'gives 2D patterns with that many sectors', countUpTo(azimuthBins))
    .option('--azimuth-range <lo,hi>', 'takes only this sector, in degrees; it may cross ±180', interval)
    .option('--clip <sigma>', 'leaves out pixels this far from the mean of their bin', numberFrom(leastClip))
    .option('--no-range', "drops the recipe's range")
    .option('--no-azimuth-bins', 'gives 1D patterns, whatever the recipe says')
    .option('--no-azimuth-range', "drops the recipe's sector")
    .option('--no-clip', "drops the recipe's clipping")
    .action(integrate);
}
