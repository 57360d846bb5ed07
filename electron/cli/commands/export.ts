import { Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { exportResultOf, planExport, writeExport } from '../../core/exports/export.ts';
import type { Exportable } from '../../core/exports/exportable.ts';
import { withPedestals } from '../../core/exports/jungfrau.ts';
import { fromFiles, fromWork } from '../../core/exports/sources.ts';
import { fromRun } from '../../core/runs/saved-calibration.ts';
import { site } from '../../core/site/site-file.ts';
import { FiducialError } from '../../model/errors.ts';
import {
  describeError,
  formatsAndMask,
  formatsWith,
  imageFormats,
  panelChoices,
  type ExportSettings,
} from '../../model/exports.ts';
import { wholeFile, type Input } from '../../model/input.ts';
import { note, noticesOf, warning, type Notice, type NoticeCode } from '../../model/notice.ts';
import { newRecipe, type Shape } from '../../model/recipe.ts';
import { guarded } from '../guarding.ts';
import { frameShape, inputFrom, moreInputs } from '../option-values.ts';
import { needs } from '../options/flags.ts';
import { addGeometryOptions, geometryFrom, settingsFrom, type GeometryOptions } from '../options/geometry.ts';
import { addFlatOptions, flatFrom, type FlatOptions } from '../options/maps.ts';
import { addMotionOptions, withMotionFlags, type MotionOptions } from '../options/motions.ts';
import { addMaskOptions, maskRowsFrom, type MaskOptions } from '../options/series.ts';
import { addDistortionOptions, distortionFrom, type DistortionOptions } from '../options/warp.ts';
import { printResult, table, warn } from '../output.ts';
import { settled, workFrom } from '../recipe-options.ts';

interface Options extends GeometryOptions, MotionOptions, MaskOptions, FlatOptions, DistortionOptions, ExportSettings {
  shape?: Shape;
  dark?: Input;
  pedestals?: Input[];
  highGain?: boolean;
  recipe?: string;
  out: string;
  overwrite?: boolean;
  dryRun?: boolean;
}

/** The options that say how to write. Every other says what. */
const outputOptions = ['format', 'out', 'overwrite', 'dryRun', 'position', ...Object.keys(formatsWith)];

type Flags = Omit<Options, 'format'> & Partial<ExportSettings>;

const flagOf = (name: string, value: unknown): string =>
  `--${value === false ? 'no-' : ''}${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The site file fills in what the flags leave open, and the notice says what that was. */
function withSiteDefaults(flags: Flags): { options: Options; notices: Notice[] } {
  const { file, exports } = site();
  const format = flags.format ?? exports?.[0]?.format;
  if (!format) throw needs('This command', `--format, which is one of ${formatsAndMask.join(', ')}`);
  const usual = exports?.find((each) => each.format === format);
  const taken = Object.entries(usual ?? {})
    .filter(([name]) => !(name in flags))
    .map(([name, value]) => flagOf(name, value) + (typeof value === 'string' ? ` ${value}` : ''));
  const notices = taken.length > 0 ? [note('site-default', `sets ${taken.join(' ')}.`, { file })] : [];
  return { options: { ...usual, ...flags, format }, notices };
}

function requireApplicable(options: Options): void {
  for (const [name, formats] of Object.entries({ ...formatsWith, pedestals: ['jungfrau'], highGain: ['jungfrau'] })) {
    if (options[name as keyof Options] === undefined || formats.some((format) => format === options.format)) continue;
    const flag = flagOf(name, options[name as keyof Options]);
    throw new FiducialError('bad-option', `${flag} is only for --format ${formats.join(', ')}.`);
  }
}

async function gather(run: string | undefined, options: Options): Promise<Exportable> {
  const { poni, shape, recipe } = options;
  if (run !== undefined) {
    if (Object.keys(options).every((name) => outputOptions.includes(name))) return fromRun(run);
    throw new FiducialError('bad-option', 'A run is exported as it was saved: give a run or files, not both.');
  }
  if (recipe !== undefined) {
    const given = await settled(workFrom([], { ...options, pedestals: undefined, highGain: undefined }));
    const exportable = await fromWork(given);
    return { ...exportable, notices: noticesOf(given.notices, exportable.notices) };
  }
  if (
    (poni ?? options.pedestals ?? (options.format === 'mask' ? options.mask : undefined)) === undefined ||
    shape === undefined
  ) {
    throw new FiducialError(
      'bad-option',
      'Give a run, or --recipe, or --shape with --poni or --pedestals. The format mask needs only --shape and --mask.',
    );
  }
  const set = settingsFrom(options, newRecipe([wholeFile(poni ?? 'none')]));
  const { mask = set.recipe.mask.file ?? undefined, dark = set.recipe.dark.file ?? undefined } = options;
  const flat = flatFrom(set.recipe, options);
  const { geometry, notices } = geometryFrom(options, null, shape);
  const distortion = distortionFrom(options, set.recipe.distortion);
  const flipMaskRows = maskRowsFrom(options, set.recipe.mask.file, set.recipe.mask.reading.flipRows);
  const calibration = await fromFiles({ shape, geometry, distortion, mask, flipMaskRows, dark, flat });
  const lacking = set.notices.filter(({ severity }) => severity === 'conflict');
  return { ...calibration, notices: noticesOf(notices, lacking, calibration.notices) };
}

export function addExport(program: Command): void {
  addFlatOptions(addMaskOptions(addDistortionOptions(addMotionOptions(addGeometryOptions(program.command('export'))))))
    .description('write a geometry and a mask for another program')
    .argument('[run]', 'the id or name of a saved run')
    .addOption(new Option('--shape <ROWS,COLS>', "the frames' shape").argParser(frameShape).conflicts('recipe'))
    .option('--dark <file>', 'for pyfai', inputFrom)
    .option('--flat <file>', 'for pyfai and nxmx', inputFrom)
    .option('--pedestals <files...>', 'for jungfrau: one HDF5 file, or .bin files in the order G0, G1, G2', moreInputs)
    .option('--high-gain', 'the pedestals are those of the high-gain mode')
    .option('--recipe <file>', 'export what this recipe comes to')
    .addOption(
      new Option('--format <format>', "the receiving program, or mask (default: the site file's)").choices(
        formatsAndMask,
      ),
    )
    .requiredOption('--out <folder>', 'created if need be')
    .addOption(
      new Option('--image-format <format>', 'pyfai, mask: of the mask and maps (default tiff)').choices(imageFormats),
    )
    .option('--any-pyfai', 'pyfai: restate the geometry so that releases before 2026.9 give the same azimuth')
    .option('--no-any-pyfai', 'leave it as it is, whatever the site file says')
    .addOption(
      new Option('--panels <which>', 'nxmx, dials, xds, crystfel, hexrd: one, or each module').choices(panelChoices),
    )
    .option('--mirror', 'nxmx, dials, xds, crystfel, imaged11: exchange up and down (by default, for the usual hand)')
    .option('--no-mirror', 'keep the hand that the geometry states')
    .option('--flip-rows', 'fit2d, gsas2: for frames that it reads upside down (the default for TIFF in FIT2D)')
    .option('--no-flip-rows', "keep the frames' order")
    .option('--dry-run', 'say what would be written and lost, and write nothing')
    .option('--overwrite', 'replace an earlier export, and files of the same names')
    .action(async (run: string | undefined, flags: Flags, command: Command) => {
      const { options, notices: ofSite } = withSiteDefaults(flags);
      requireApplicable(options);
      const found = await gather(run, options);
      const gathered = { ...found, geometry: withMotionFlags(found.geometry, options) };
      const calibration = options.format === 'jungfrau' ? await withPedestals(gathered, options) : gathered;
      const planned = planExport(calibration, options, resolve(options.out));
      const planResult = exportResultOf(planned);
      const result = { ...planResult, notices: noticesOf(ofSite, planResult.notices) };
      const losses = result.lost.map((loss) => [loss.what, describeError(loss)].filter(Boolean).join(', '));
      const { allow } = command.optsWithGlobals<{ allow?: NoticeCode[] }>();
      if (!options.dryRun) await guarded(command, (guard) => writeExport(planned, guard, allow));
      warn([...result.notices, ...losses.map((loss) => warning('not-exported', `Not exported: ${loss}.`))]);
      printResult(command, result, table(Object.entries(result.files)), result.notices);
    });
}
