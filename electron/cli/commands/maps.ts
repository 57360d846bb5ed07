import type { Command } from 'commander';
import type { Input } from '../../model/input.ts';
import type { FrameRange, Thresholds } from '../../model/recipe/maps.ts';
import {
  addDerivingOptions,
  addLevelOptions,
  derivingWork,
  frameList,
  levelsFrom,
  refuseFrameRange,
  runDerivation,
  sourceFrom,
  type DerivingOptions,
  type LevelOptions,
} from '../deriving.ts';
import { moreInputs, numberFrom } from '../option-values.ts';
import { needs } from '../options/flags.ts';
import { jungfrauFlags } from '../options/jungfrau.ts';

type SourceOptions = Partial<Record<'darks' | 'flats', Input[]> & Record<`leaveOut${'Darks' | 'Flats'}`, FrameRange[]>>;
type MapsOptions = DerivingOptions & SourceOptions & Partial<Thresholds> & { removeShape?: number | true };

function addThresholds(command: Command): Command {
  return command
    .option('--hot <sigma>', 'above its neighbours (default 6)', numberFrom(0.1))
    .option('--weak <sigma>', 'below its neighbours (default 5)', numberFrom(0.1))
    .option('--noisy <sigma>', "above its neighbours' noise (default 5)", numberFrom(0.1))
    .option('--dead <share>', "of its neighbours' response (default 0.1)", numberFrom(0, 1));
}

function thresholdsFrom(base: Thresholds, options: Partial<Thresholds>): Thresholds {
  const { hot = base.hot, weak = base.weak, noisy = base.noisy, dead = base.dead } = options;
  return { hot, weak, noisy, dead };
}

function addDarks(command: Command): Command {
  return command
    .option('--darks <files...>', 'a series of dark frames', moreInputs)
    .option('--leave-out-darks <frames>', 'such as 0:10,57', frameList);
}

function maps(options: MapsOptions, command: Command): Promise<void> {
  const { darks, flats, frames, removeShape } = options;
  const given = derivingWork({ given: darks, flag: '--darks' }, options, (base) => ({
    darks: sourceFrom(base.darks, darks, frames, options.leaveOutDarks),
    flats: sourceFrom(base.flats, flats, frames, options.leaveOutFlats),
    removeShape: removeShape ? { enabled: true, width: removeShape === true ? null : removeShape } : base.removeShape,
    thresholds: thresholdsFrom(base.thresholds, options),
  }));
  if (given.recipe.maps.flats.files.length === 0 && removeShape) throw needs('--remove-shape', '--flats');
  if (given.recipe.maps.flats.files.length === 0 && options.leaveOutFlats) throw needs('--leave-out-flats', '--flats');
  return runDerivation(command, 'maps', given);
}

function darkCurrent(
  files: Input[],
  options: DerivingOptions & LevelOptions & { at?: number },
  command: Command,
): Promise<void> {
  refuseFrameRange(options);
  const given = derivingWork({ given: files, flag: 'dark series' }, options, (base) => ({
    darkCurrent: { ...levelsFrom(base.darkCurrent, files, options), at: options.at ?? base.darkCurrent.at },
  }));
  return runDerivation(command, 'dark-current', given);
}

function transfer(options: DerivingOptions & SourceOptions & LevelOptions, command: Command): Promise<void> {
  refuseFrameRange(options);
  const given = derivingWork({ given: options.darks, flag: '--darks' }, options, (base) => ({
    darks: sourceFrom(base.darks, options.darks, undefined, options.leaveOutDarks),
    transfer: levelsFrom(base.transfer, options.flats, options),
  }));
  return runDerivation(command, 'transfer', given);
}

type PedestalOptions = DerivingOptions & Partial<Thresholds & Record<'g0' | 'g1' | 'g2', Input[]>>;

function pedestals(mixed: Input[], options: PedestalOptions, command: Command): Promise<void> {
  refuseFrameRange(options);
  const { g0 = [], g1 = [], g2 = [] } = options;
  const given = derivingWork({ given: options.g0 ?? mixed, flag: 'dark runs, --g0' }, options, (base) => ({
    pedestals: [g0, g1, g2, mixed].flat().length > 0 ? { g0, g1, g2, mixed } : base.pedestals,
    thresholds: thresholdsFrom(base.thresholds, options),
  }));
  return runDerivation(command, 'pedestals', given);
}

export function addMaps(program: Command): void {
  const mapsCommand = addDarks(program.command('maps'))
    .description('derive dark, noise, flat and defect maps')
    .option('--flats <files...>', 'a series of flood frames', moreInputs)
    .option('--leave-out-flats <frames>', 'such as 0:10,57', frameList)
    .option('--remove-shape [pixels]', "divide the flat by the light's smooth shape, of this width", numberFrom(2))
    .option('--gain <adu>', 'ADU a photon, for counts that are scaled (default 1)', numberFrom(0));
  jungfrauFlags.add(mapsCommand);
  addDerivingOptions(addThresholds(mapsCommand)).action(maps);

  const darkCurrentCommand = program
    .command('dark-current')
    .description("fit each pixel's dark current to darks of several exposures")
    .argument('[levels...]', 'a file or folder of darks for each exposure', moreInputs, [])
    .option('--at <seconds>', 'also write the dark for this exposure', numberFrom(0));
  addDerivingOptions(addLevelOptions(darkCurrentCommand)).action(darkCurrent);

  const transferCommand = addDarks(program.command('transfer'))
    .description('measure gain, read noise, full well and non-linearity by photon transfer')
    .option(
      '--flats <levels...>',
      'a file or folder of two or more flats for each level, or one series of pairs',
      moreInputs,
    );
  addDerivingOptions(addLevelOptions(transferCommand)).action(transfer);

  const pedestalsCommand = program
    .command('pedestals')
    .description('derive JUNGFRAU pedestals and noise from dark runs')
    .argument('[files...]', 'dark frames of any gain stages, which are sorted by their gain bits', moreInputs, [])
    .option('--g0 <files...>', 'the dark run in G0', moreInputs)
    .option('--g1 <files...>', 'the dark run forced to G1', moreInputs)
    .option('--g2 <files...>', 'the dark run forced to G2', moreInputs);
  addDerivingOptions(addThresholds(pedestalsCommand)).action(pedestals);
}
