import { InvalidArgumentError, Option, type Command } from 'commander';
import { deviceNames } from '../../core/base/devices.ts';
import { inputsToFollow, waitForFrames } from '../../core/frames/series/follow.ts';
import { textFormatOf } from '../../model/jobs.ts';
import { warning, type Notice } from '../../model/notice.ts';
import type { Recipe } from '../../model/recipe.ts';
import {
  integrationLimits,
  radialUnitNames,
  splits,
  type Integration,
  type Interval,
} from '../../model/recipe/integration.ts';
import { parseDecimal } from '../../model/text/decimal.ts';
import { inUnit, isGrazing, radialUnits, secondBinsOf } from '../../model/units/radial-units.ts';
import { addLongJobOptions } from '../long-jobs.ts';
import { numberFrom, wholeNumberFrom } from '../option-values.ts';
import { needs } from '../options/flags.ts';
import { perform } from '../perform.ts';
import { addCorrectionOptions, addSeriesOptions, edited, workFrom, type RecipeOptions } from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';

/** False comes from a --no- flag, which takes back what a recipe asks for. */
interface Options extends RecipeOptions, Partial<Pick<Integration, 'unit' | 'bins' | 'split'>> {
  out: string;
  keepBiased?: boolean;
  range?: Interval | false;
  azimuthBins?: number | false;
  azimuthRange?: Interval | false;
  clip?: number | false;
  logBins?: boolean;
  sector?: Interval[] | false;
  combine?: Integration['combine'] | false;
  incidence?: number;
  sampleTilt?: number;
  sampleOrientation?: number;
  acrossBins?: number | false;
  acrossRange?: Interval | false;
  follow?: number;
}

function interval(text: string): Interval {
  const [low, high, ...more] = text.split(',').map(parseDecimal);
  if (low !== undefined && high !== undefined && more.length === 0) return [low, high];
  throw new InvalidArgumentError('Write LO,HI: two numbers, with points for their decimals.');
}

function moreSectors(text: string, before: Interval[] | false = []): Interval[] {
  const sectors = [...(before || []), interval(text)];
  if (sectors.length <= integrationLimits.sectors) return sectors;
  throw new InvalidArgumentError(`There may be ${integrationLimits.sectors} sectors.`);
}

const groupSize = (text: string): Integration['combine'] =>
  text.toLowerCase() === 'all'
    ? 'all'
    : wholeNumberFrom(1, Number.MAX_SAFE_INTEGER, 'It must be a number of frames, or all.')(text);

const over = <T>(flag: T | false | undefined, base: T | null): T | null => (flag === false ? null : (flag ?? base));

function grazingFrom({ unit, grazing }: Integration, options: Options): Integration['grazing'] {
  const { incidence, sampleTilt, sampleOrientation, acrossBins, acrossRange, azimuthBins } = options;
  const isAsked = [incidence, sampleTilt, sampleOrientation, acrossBins, acrossRange].some(
    (flag) => flag !== undefined,
  );
  if (isAsked && !isGrazing(unit)) throw needs('Grazing incidence', 'a --unit such as qip_nm^-1 or qoop_nm^-1');
  if (azimuthBins && isGrazing(unit)) throw needs(`A map over ${unit}`, '--across-bins in place of --azimuth-bins');
  return {
    incidence: incidence ?? grazing.incidence,
    tilt: sampleTilt ?? grazing.tilt,
    orientation: sampleOrientation ?? grazing.orientation,
    bins: over(acrossBins, grazing.bins),
    range: over(acrossRange, grazing.range),
  };
}

function settingsFrom({ integration, geometry }: Recipe, options: Options, notices: Notice[]): Integration {
  const base = inUnit(integration, options.unit ?? integration.unit, geometry?.beam.wavelength ?? null);
  if (integration.range && !base.range && options.range === undefined) {
    notices.push(
      warning(
        'range-dropped',
        `The recipe's range in ${integration.unit} has no equal in ${base.unit}, so the whole range is taken.`,
      ),
    );
  }
  return {
    ...base,
    bins: options.bins ?? base.bins,
    range: over(options.range, base.range),
    split: options.split ?? base.split,
    logarithmic: options.logBins ?? base.logarithmic,
    // A list of sectors and a second axis take each other's place.
    azimuthBins: over(options.azimuthBins, options.sector ? null : base.azimuthBins),
    azimuthRange: over(options.azimuthRange, options.sector ? null : base.azimuthRange),
    sectors: over(options.sector, options.azimuthBins || options.azimuthRange ? null : base.sectors) ?? [],
    grazing: grazingFrom(base, options),
    combine: over(options.combine, base.combine),
    clip: options.clip
      ? { enabled: true, sigma: options.clip }
      : { ...base.clip, enabled: options.clip !== false && base.clip.enabled },
  };
}

async function integrate(files: string[], options: Options, command: Command): Promise<void> {
  if (options.sector && options.azimuthBins) throw needs('--sector', 'a 1D pattern, without --azimuth-bins');
  const base = workFrom(files, options);
  const { series, keepsBiased } = base.recipe;
  const follow = options.follow === undefined ? undefined : { quietSeconds: options.follow };
  const inputs = follow ? inputsToFollow(series.files) : series.files;
  const integration = settingsFrom(base.recipe, options, base.notices);
  if (follow) await waitForFrames(inputs, follow.quietSeconds);
  const given = edited(base, {
    integration,
    series: { ...series, files: inputs },
    keepsBiased: options.keepBiased ?? keepsBiased,
  });
  const request = { job: 'integrate', given, follow, params: { format: textFormatOf(options.out) } } as const;
  return perform(command, request, (answer, { out, devices }) => {
    const { missingFrames, emptyBins, saturatedBins, corrections, errorModel, range, azimuthRange, files } = answer;
    const { frames, patterns } = answer.waterfall;
    const { unit, bins, split, azimuthBins, clip, logarithmic, sectors, combine, grazing } = integration;
    const { across } = radialUnits[unit];
    const binning = {
      ...{ unit, bins, range, logarithmic, split, combine, clip: clip.enabled ? clip.sigma : null },
      ...(across ? { grazing: { ...grazing, range: azimuthRange } } : { azimuthBins, azimuthRange, sectors }),
    };
    const span = (edges: Interval): string => edges.map((edge) => Number(edge.toPrecision(6))).join(' to ');
    const second = secondBinsOf(integration);
    const lines = [
      `${bins} bins from ${span(range)} in ${unit}` +
        (second === null
          ? ''
          : `, by ${second} from ${span(azimuthRange)} ${across ? `in ${across}` : 'degrees of azimuth'}`) +
        (sectors.length > 0 ? `, in ${sectors.length} sectors` : '') +
        `; empty in every frame: ${emptyBins}.`,
      `Corrections: ${corrections.join(', ') || 'none'}. Error model: ${errorModel}.`,
      `Wrote ${patterns} pattern${patterns === 1 ? '' : 's'}${patterns < frames ? ` of ${frames} frames` : ''} to ${out}, computed on ${deviceNames(devices)}.`,
    ];
    const counts = { frames, patterns, missingFrames, emptyBins, saturatedBins };
    return { json: { ...counts, corrections, errorModel, ...binning, files }, lines };
  });
}

export function addIntegrate(program: Command): void {
  const { bins, azimuthBins, leastClip } = integrationLimits;
  addLongJobOptions(addSaveOptions(addCorrectionOptions(addSeriesOptions(program.command('integrate')))))
    .description('integrate a series along its rings into 1D or 2D patterns')
    .requiredOption(
      '--out <file>',
      "an HDF5 file, or a name for each pattern such as 'DIR/{name}-{index}.xye' (also .xy, .csv, .chi, .dat, .fxye)",
    )
    .option('--bins <count>', 'radial bins (default: 1000)', numberFrom(1, bins, true))
    .addOption(new Option('--unit <unit>', 'the radial unit (default: 2th_deg)').choices(radialUnitNames))
    .option('--range <lo,hi>', 'the outer edges of the bins, in that unit (default: all unmasked pixels)', interval)
    .addOption(new Option('--split <method>', 'how pixels are shared between bins (default: bbox)').choices(splits))
    .option('--azimuth-bins <count>', 'gives 2D patterns with that many sectors', numberFrom(1, azimuthBins, true))
    .option('--azimuth-range <lo,hi>', 'takes only this sector, in degrees; it may cross ±180', interval)
    .option('--sector <lo,hi>', 'gives a 1D pattern for this sector, in degrees; may be repeated', moreSectors)
    .option('--log-bins', 'spaces the bins logarithmically')
    .option('--combine <count>', 'makes one pattern of so many frames, or of all', groupSize)
    .option('--incidence <degrees>', 'the angle of incidence, for the units qip and qoop', numberFrom(-90, 90))
    .option('--sample-tilt <degrees>', "the sample's tilt about the beam (default 0)", numberFrom(-180, 180))
    .option('--sample-orientation <number>', "pyFAI's, from 1 to 8 (default 1)", numberFrom(1, 8, true))
    .option(
      '--across-bins <count>',
      'gives a map, with so many bins in the other part of q',
      numberFrom(1, azimuthBins, true),
    )
    .option('--across-range <lo,hi>', 'takes only this range of the other part of q', interval)
    .option('--follow <seconds>', 'integrates frames as they arrive, until none has come for this long', numberFrom(0))
    .option('--clip <sigma>', 'leaves out pixels this far from the mean of their bin', numberFrom(leastClip))
    .option('--keep-biased', 'gives a bin a value however many of its pixels are saturated')
    .option('--no-range', "drops the recipe's range")
    .option('--no-azimuth-bins', 'gives 1D patterns, whatever the recipe says')
    .option('--no-azimuth-range', "drops the recipe's sector")
    .option('--no-sector', "drops the recipe's list of sectors")
    .option('--no-log-bins', 'spaces the bins evenly, whatever the recipe says')
    .option('--no-combine', 'gives a pattern for each frame, whatever the recipe says')
    .option('--no-across-bins', 'gives a cut, whatever the recipe says')
    .option('--no-across-range', "drops the recipe's range across")
    .option('--no-clip', "drops the recipe's clipping")
    .action(integrate);
}
