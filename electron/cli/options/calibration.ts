import { InvalidArgumentError, Option, type Command } from 'commander';
import { FiducialError } from '../../model/errors.ts';
import { parameters, type Geometry, type Parameter } from '../../model/geometry/geometry.ts';
import { cellSchema, symmetries, type Calibrant, type Symmetry } from '../../model/recipe/calibrant.ts';
import type { CalibrationSettings } from '../../model/recipe/geometry.ts';
import { startingFrom } from '../../model/results/use-fit.ts';
import { parseDecimal } from '../../model/text/decimal.ts';
import { photonWavelength } from '../../model/units/photon.ts';
import { inputFrom, numberFrom } from '../option-values.ts';
import { calibrantHelp, calibrantNamed, wavelengthFrom } from './calibrant.ts';
import { needs } from './flags.ts';

export interface CalibrationOptions extends Partial<
  Pick<CalibrationSettings, 'sensor' | 'parallax' | 'acceptDoubts' | 'refineDistortion'>
> {
  calibrant?: string;
  cell?: number[];
  symmetry?: Symmetry;
  /** In metres. */
  wavelength?: number;
  energy?: number;
  pixelSize?: number[];
  distance?: number;
  center?: number[];
  orientation?: string;
  lock?: Parameter[];
  refineWavelength?: boolean;
  pick?: number[][];
  remove?: number[][];
  excludeRings?: number[];
  also?: CalibrationSettings['others'];
  refineModules?: true | CalibrationSettings['modules'];
  arm?: string;
  stage?: string;
  fixedModule?: number;
}

const isCount = (value = 0): boolean => Number.isInteger(value) && value >= 1;

/** A parser of numbers with commas between them. */
function numbers(form: string, isValid: (values: number[]) => boolean): (text: string) => number[] {
  return (text) => {
    const values = text.split(',').map((part) => parseDecimal(part) ?? NaN);
    if (values.every((value) => Math.abs(value) < 1e7) && isValid(values)) return values;
    throw new InvalidArgumentError(`Write ${form}.`);
  };
}

function repeated<T>(parse: (text: string) => T): (text: string, before?: T[]) => T[] {
  return (text, before = []) => [...before, parse(text)];
}

/** "172,5" could be one size or two, so two are joined by an x. */
const pixelSizes = (text: string): number[] => text.split(/[x×]/i, 2).map(numberFrom(0.01, 1e5));

function parameterList(text: string): Parameter[] {
  return text.split(',').flatMap((word): Parameter[] => {
    const name = word.trim().toLowerCase();
    const parameter = parameters.find((each) => each === name);
    if (parameter) return [parameter];
    if (name === 'tilts') return ['rot1', 'rot2'];
    throw new InvalidArgumentError(`Name some of ${parameters.join(', ')} and tilts.`);
  });
}

function sensorFrom(text: string): CalibrationSettings['sensor'] {
  const [, material, thickness] = /^([^,]+),(.+)$/.exec(text) ?? [];
  if (!material || !thickness) throw new InvalidArgumentError('Write MATERIAL,µm, as in Si,450.');
  return { material: material.trim(), thickness: numberFrom(1, 1e5)(thickness) / 1e6 };
}

function furtherImage(text: string): CalibrationSettings['others'][number] {
  const [, file = text, offset = ''] = /^(.+)@([^@/]+)$/.exec(text) ?? [];
  const millimetres = parseDecimal(offset);
  return millimetres === undefined
    ? { files: [inputFrom(text)], offset: null }
    : { files: [inputFrom(file)], offset: millimetres / 1000 };
}

export function addCalibrationOptions(command: Command): Command {
  const cell = numbers('A, or A,B,C, or A,B,C,α,β,γ', ({ length }) => [1, 3, 6].includes(length));
  const centre = numbers('ROW,COL', ({ length }) => length === 2);
  const pick = numbers(
    'ROW,COL,RING, with rings counted from 1',
    (values) => values.length === 3 && isCount(values[2]),
  );
  const disc = numbers('ROW,COL,RADIUS', (values) => values.length === 3 && (values[2] ?? 0) > 0);
  const ringNumbers = numbers('ring numbers, counted from 1', (values) => values.every(isCount));
  return command
    .option('--calibrant <name>', calibrantHelp)
    .addOption(
      new Option('--cell <a,b,c,α,β,γ>', 'a calibrant by its cell, in Å and degrees')
        .argParser(cell)
        .conflicts('calibrant'),
    )
    .addOption(new Option('--symmetry <name>', "the cell's centring or space group (default: P)").choices(symmetries))
    .option('--wavelength <Å>', "in place of the header's; or a tube's, as CuKa or MoKa1", wavelengthFrom)
    .addOption(
      new Option('--energy <keV>', 'in place of the wavelength')
        .argParser(numberFrom(0.1, 1000))
        .conflicts('wavelength'),
    )
    .option('--pixel-size <µm>', "in place of the header's; HEIGHTxWIDTH if they differ", pixelSizes)
    .option('--distance <mm>', 'a rough distance', numberFrom(0.1, 1e6))
    .option('--center <row,col>', 'a rough beam centre, in pixels', centre)
    .addOption(new Option('--orientation <n>', "pyFAI's, for the result (default: 3)").choices(['1', '2', '3', '4']))
    .option(
      '--lock <names>',
      'parameters to hold at the values of --poni, or else at --distance and no tilt',
      parameterList,
    )
    .option('--refine-wavelength', 'fit the wavelength too; best with --also')
    .option('--pick <row,col,ring>', 'a point on a ring; may be repeated', repeated(pick))
    .option('--remove <row,col,radius>', 'leave out the ring points in a disc; may be repeated', repeated(disc))
    .option('--exclude-rings <n,...>', 'leave out these rings', ringNumbers)
    .option(
      '--also <file[@mm]>',
      'a further image, taken that much further away; may be repeated',
      repeated(furtherImage),
    )
    .addOption(
      new Option(
        '--refine-modules [what]',
        "the modules' shifts, their rotations too, or the whole poses of panels or groups",
      ).choices(['shifts', 'rotations', 'poses', 'groups']),
    )
    .option('--fixed-module <n>', 'the module that stays, counted from 1 row by row', (text) => ringNumbers(text)[0])
    .option('--refine-distortion', 'also fit a smooth distortion to the rings, and write it beside the PONI')
    .option('--parallax', 'correct for the depth of the sensor, and write a PONI of version 3')
    .option('--sensor <material,µm>', "in place of the header's, as in Si,450", sensorFrom)
    .option('--accept-doubts', 'give the best geometry even if it is not trustworthy');
}

function calibrantFrom({ calibrant, cell, symmetry }: CalibrationOptions): Calibrant | undefined {
  if (cell) {
    const [a, b = a, c = a, ...given] = cell;
    const hexagonal = ['R', 'R-3c', 'P63/mmc'].includes(symmetry ?? 'P');
    const angles = given.length > 0 ? given : [90, 90, hexagonal ? 120 : 90];
    const parsed = cellSchema.safeParse({ edges: [a, b, c], angles, symmetry: symmetry ?? 'P' }).data;
    if (parsed) return { kind: 'cell', name: `the cell ${cell.join(' ')}`, cell: parsed };
    throw new FiducialError(
      'bad-option',
      '--cell: the edges must be from 1 to 1000 Å, and the angles between 0 and 180°.',
    );
  }
  if (symmetry) throw needs('--symmetry', '--cell');
  return calibrant === undefined ? undefined : calibrantNamed(calibrant);
}

/** The flags, laid over a recipe's settings. `poni` is the geometry of --poni. */
export function calibrationFrom(
  options: CalibrationOptions,
  settings: CalibrationSettings,
  poni: Geometry | null,
): CalibrationSettings {
  const base = poni ? startingFrom(settings, poni) : settings;
  const { energy, wavelength, pixelSize, distance, center, refineModules, fixedModule } = options;
  if (fixedModule !== undefined && !refineModules && base.modules === 'none')
    throw needs('--fixed-module', '--refine-modules');
  if (options.refineWavelength && options.lock?.includes('wavelength')) {
    throw new FiducialError('bad-option', 'The wavelength cannot be both locked and refined.');
  }
  const point = ([row = 0, column = 0]: number[]): { row: number; column: number } => ({ row, column });
  const locks = options.lock ? [...new Set([...options.lock, 'wavelength' as const])] : base.locks;
  const [height, width = height] = pixelSize ?? [];
  return {
    calibrant: options.calibrant?.toLowerCase() === 'auto' ? null : (calibrantFrom(options) ?? base.calibrant),
    refineDistortion: options.refineDistortion ?? base.refineDistortion,
    distrustsStart: base.distrustsStart,
    wavelength: wavelength ?? (energy ? photonWavelength(energy) : base.wavelength),
    wavelengthFrom: (wavelength ?? energy) ? 'user' : base.wavelengthFrom,
    pixelSize: height && width ? [height / 1e6, width / 1e6] : base.pixelSize,
    orientation: ([1, 2, 3, 4] as const).find((each) => String(each) === options.orientation) ?? base.orientation,
    sensor: options.sensor ?? base.sensor,
    parallax: options.parallax ?? base.parallax,
    roughDistance: distance ? distance / 1000 : base.roughDistance,
    roughCentre: center ? point(center) : base.roughCentre,
    start: base.start,
    acceptDoubts: options.acceptDoubts ?? base.acceptDoubts,
    locks: locks.filter((name) => !(name === 'wavelength' && options.refineWavelength)),
    picks: options.pick?.map((values) => ({ ...point(values), line: (values[2] ?? 1) - 1 })) ?? base.picks,
    removed: options.remove?.map((values) => ({ ...point(values), radius: values[2] ?? 1 })) ?? base.removed,
    excludedLines: options.excludeRings?.map((ring) => ring - 1) ?? base.excludedLines,
    others: options.also ?? base.others,
    arm: options.arm ?? base.arm,
    stage: options.stage ?? base.stage,
    modules: refineModules === true ? 'shifts' : (refineModules ?? base.modules),
    fixedModule: fixedModule ? fixedModule - 1 : base.fixedModule,
  };
}
