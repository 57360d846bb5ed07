import type { Command } from 'commander';
import { resolve } from 'node:path';
import { fit2dOf, type Fit2d } from '../../contract/fit2d.ts';
import { withSigma } from '../../contract/uncertain.ts';
import { calibrate } from '../../core/calibration/calibrate.ts';
import type { FittedGeometry } from '../../core/calibration/solve.ts';
import { splineForFrames } from '../../core/distortion/frames-spline.ts';
import { poniOutputs } from '../../core/exports/poni-files.ts';
import { publish } from '../../core/files/publish.ts';
import { Preparer } from '../../core/recipe/preparer.ts';
import { withAbsolutePaths } from '../../core/recipe/recipe-file.ts';
import { shapeOf } from '../../core/series/series.ts';
import { interruptibly } from '../interruption.ts';
import { addCalibrationOptions, calibrationFrom, type CalibrationOptions } from '../options/calibration.ts';
import { printResult, table, warn } from '../output.ts';
import { addCorrectionOptions, addSeriesOptions, recipeFrom, type RecipeOptions } from '../recipe-options.ts';
import { runOnDevices } from '../run-on-devices.ts';
import { addSaveOptions, startSaving } from '../saving.ts';

type Options = RecipeOptions & CalibrationOptions & { out: string };

function moduleLines({ modules = [], fit }: FittedGeometry): string[] {
  const rows = fit.modules.map(({ sigma, held }, index) => {
    const { shiftRow = 0, shiftColumn = 0, rotation = 0 } = modules[index] ?? {};
    const turned = withSigma(rotation * 1000, sigma.rotation * 1000, 3);
    return [
      index + 1,
      withSigma(shiftRow, sigma.shiftRow, 3),
      withSigma(shiftColumn, sigma.shiftColumn, 3),
      turned,
      held ?? '',
    ];
  });
  return rows.length > 0
    ? ['', ...table([['module', 'row shift (px)', 'column shift (px)', 'rotation (mrad)', 'held'], ...rows])]
    : [];
}

function describe(geometry: FittedGeometry, fit2d: Fit2d): string[] {
  const { sigma, locked, beamSigma, rings, rmsPixels, points } = geometry.fit;
  const poni = (name: keyof typeof sigma, factor: number, unit: string): string[] => [
    name,
    `${withSigma((geometry[name] ?? NaN) * factor, sigma[name] * factor, 6)} ${unit}${locked.includes(name) ? ' (locked)' : ''}`,
  ];
  return [
    ...table([
      ['PONI', '', 'FIT2D', ''],
      [...poni('distance', 1000, 'mm'), 'direct distance', `${fit2d.directDistance.toFixed(3)} mm`],
      [...poni('poni1', 1000, 'mm'), 'centre y (row)', `${withSigma(fit2d.centreY, beamSigma.row, 3)} px`],
      [...poni('poni2', 1000, 'mm'), 'centre x (column)', `${withSigma(fit2d.centreX, beamSigma.column, 3)} px`],
      [...poni('rot1', 1, 'rad'), 'tilt', `${fit2d.tilt.toFixed(3)}°`],
      [...poni('rot2', 1, 'rad'), 'tilt plane', `${fit2d.tiltPlaneRotation.toFixed(2)}°`],
      [...poni('wavelength', 1e10, 'Å'), '', ''],
    ]),
    '',
    ...table([
      ['ring', 'line', 'd (Å)', 'points', 'mean (px)', 'rms (px)'],
      ...rings.map((ring) => [
        ring.line + 1,
        ring.label,
        ring.spacing.toFixed(5),
        ring.points,
        ring.meanPixels.toFixed(3),
        ring.rmsPixels.toFixed(3),
      ]),
    ]),
    ...moduleLines(geometry),
    '',
    `${points} points on ${rings.length} ${rings.length === 1 ? 'ring' : 'rings'} lie ${rmsPixels.toFixed(3)} pixels RMS from their places.`,
  ];
}

async function run(files: string[], options: Options, command: Command): Promise<void> {
  const given = recipeFrom(files, options);
  const calibration = calibrationFrom(options, given.recipe.calibration, options.poni ? given.recipe.geometry : null);
  const recipe = withAbsolutePaths({ ...given.recipe, calibration }, process.cwd());
  warn(given.warnings);
  const save = await startSaving(command);

  const preparer = new Preparer();
  const { result, devices } = await runOnDevices(command, (chosen) =>
    interruptibly((signal) => calibrate(preparer, recipe, { devices: chosen, signal })),
  );
  const prepared = await preparer.prepare(result.recipe);
  const { fit, ...geometry } = result.geometry;
  const warnings = [...result.warnings, ...prepared.warnings, ...fit.warnings];
  warn(warnings);

  const shape = shapeOf(prepared.series);
  const out = resolve(options.out);
  const comment = `Calibrated by Fiducial on ${fit.calibrant}`;
  const spline = splineForFrames(prepared.recipe, shape)?.spline;
  await publish(
    Object.values(poniOutputs(geometry, shape, out, { comment, distortion: prepared.distortion, spline })),
    {
      overwrite: true,
      inputs: [...prepared.files, ...result.otherFiles],
    },
  );

  const fit2d = fit2dOf(geometry, shape);
  const { sigma, rmsPixels } = fit;
  const saved = await save({
    prepared,
    devices,
    results: { sigma, rmsPixels, rings: fit.rings.length },
    inputs: result.otherFiles,
  });
  printResult(
    command,
    { geometry, ...fit, fit2d, out, devices, run: saved.run, warnings: [...given.warnings, ...warnings] },
    [...describe(result.geometry, fit2d), `Wrote ${out}.`, ...saved.lines],
  );
}

export function addCalibrate(program: Command): void {
  addSaveOptions(addCorrectionOptions(addCalibrationOptions(addSeriesOptions(program.command('calibrate')))))
    .description("fit the geometry to a calibrant's powder rings")
    .requiredOption('--out <file>', 'the PONI file to write')
    .action(run);
}
