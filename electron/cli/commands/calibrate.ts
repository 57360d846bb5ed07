import type { Command } from 'commander';
import type { FittedGeometry } from '../../core/analysis/calibration/solve.ts';
import { FiducialError } from '../../model/errors.ts';
import { fit2dOf, type Fit2d } from '../../model/geometry/fit2d.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { beyondPoni, poniOf } from '../../model/geometry/poni.ts';
import { fitOf } from '../../model/results/work.ts';
import { withSigma } from '../../model/text/uncertain.ts';
import { addCalibrationOptions, calibrationFrom, type CalibrationOptions } from '../options/calibration.ts';
import { table } from '../output.ts';
import { perform } from '../perform.ts';
import {
  addCorrectionOptions,
  addSeriesOptions,
  edited,
  settled,
  workFrom,
  type RecipeOptions,
} from '../recipe-options.ts';
import { addSaveOptions } from '../saving.ts';
import { moduleLines, motionLines } from './calibrate-tables.ts';

type Options = RecipeOptions & CalibrationOptions & { out: string };

function angleLines({ fit: { angleSigma = [] } }: FittedGeometry): string[] {
  const degrees = 180 / Math.PI;
  const rows = angleSigma.map(({ twoTheta, twoThetaSigma, q, qSigma }) => [
    withSigma(twoTheta * degrees, twoThetaSigma * degrees, 4),
    withSigma(q, qSigma, 4),
  ]);
  return rows.length > 0 ? ['', ...table([['2θ (°)', 'q (1/Å)'], ...rows])] : [];
}

function strainLines({ fit: { microstrain, rigidMicrostrain } }: FittedGeometry): string[] {
  if (microstrain === undefined) return [];
  const without =
    rigidMicrostrain === undefined ? '' : ` with the fitted distortion, and ${rigidMicrostrain.toFixed(0)} without`;
  return [`Stretches left out of the fit are off by ${microstrain.toFixed(0)} microstrain${without}.`];
}

function describe(geometry: FittedGeometry, fit2d: Fit2d, whole: Geometry): string[] {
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
    ...moduleLines(whole, geometry.fit),
    ...motionLines(whole, geometry.fit),
    ...angleLines(geometry),
    '',
    `${points} points on ${rings.length} ${rings.length === 1 ? 'ring' : 'rings'} lie ${rmsPixels.toFixed(3)} pixels RMS from their places.`,
    ...strainLines(geometry),
  ];
}

async function calibrateSeries(files: string[], options: Options, command: Command): Promise<void> {
  const base = await settled(workFrom(files, { ...options, fitsMotions: true }));
  const { geometry: given, calibration: settings } = base.recipe;
  // A recipe's drawing of panels or of an arm is all that says what the detector is.
  const isDrawing = given !== null && beyondPoni(given) !== undefined && !settings.start && !fitOf(base);
  const calibration = calibrationFrom(options, settings, options.poni || isDrawing ? given : null);
  if (!calibration.calibrant && options.calibrant === undefined && options.recipe === undefined)
    throw new FiducialError('bad-option', 'Choose a calibrant, or have it recognised.', {
      setting: 'calibrant',
      value: 'NAME or auto',
    });
  return perform(
    command,
    { job: 'calibrate', given: edited(base, { calibration }) },
    ({ fit, shape, ...fitted }, { out }) => {
      const geometry = poniOf(fitted.geometry);
      const fit2d = fit2dOf(geometry, shape);
      const { detector, pose } = fitted.geometry;
      // What a PONI's values leave out goes beside them, under the names that a recipe has.
      const whole = beyondPoni(fitted.geometry)
        ? { ...geometry, pose, panels: detector.panels, groups: detector.groups }
        : geometry;
      const lines = [...describe({ ...geometry, fit }, fit2d, fitted.geometry), `Wrote ${out}.`];
      return { json: { geometry: whole, ...fit, fit2d }, lines };
    },
  );
}

export function addCalibrate(program: Command): void {
  addSaveOptions(addCorrectionOptions(addCalibrationOptions(addSeriesOptions(program.command('calibrate')))))
    .description("fit the geometry to a calibrant's powder rings")
    .requiredOption('--out <file>', 'the geometry to write: X.poni, or X.nxs for panels, arms and stages')
    .action(calibrateSeries);
}
