import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExportResult } from '../../contract/calls/exports.ts';
import type { Geometry, Recipe, Shape } from '../../contract/recipe.ts';
import { makeDirectory, publish, type Output } from '../files/publish.ts';
import { formatPoni, pyfaiDetectorName } from '../formats/poni-writer.ts';
import { requireFittingShape } from '../geometry/placement.ts';
import { flattenMask } from '../masks/compose.ts';
import { native } from '../native/module.ts';
import { formatRecipe } from '../recipe/recipe-file.ts';
import { assumedOrientationWarning } from '../geometry/warnings.ts';

export interface Calibration {
  shape: Shape;
  geometry: Geometry | null;
  /** Nonzero is bad. */
  mask?: Uint8Array;
  recipe?: Recipe;
  unmaskedErrors?: number;
  simulated?: boolean;
}

export interface ExportOptions {
  directory: string;
  overwrite: boolean;
}

function warningsFor({ geometry, unmaskedErrors }: Calibration): string[] {
  const warnings = geometry ? assumedOrientationWarning(geometry) : ['There is no geometry, so no PONI was written.'];
  if (geometry && geometry.orientation !== 3) {
    warnings.push(
      `The PONI has orientation ${geometry.orientation}. pyFAI before 2026.9 gives the same 2θ for it, ` +
        'but counts the azimuth differently.',
    );
  }
  if (unmaskedErrors) {
    warnings.push(
      `${unmaskedErrors} pixels of the first frame hold error values and are not in the mask. ` +
        "pyFAI may take them for counts: mask the first frame's errors, or set its dummy.",
    );
  }
  return warnings;
}

/** A PONI and a mask as pyFAI takes them: rows in file order, 1 for a bad pixel. */
export async function exportForPyfai(calibration: Calibration, options: ExportOptions): Promise<ExportResult> {
  const { shape, geometry, mask, recipe, simulated } = calibration;
  const [rows, columns] = shape;
  const outputs: Record<string, Output> = {};
  const add = (role: string, name: string, write: Output['write']): void => {
    outputs[role] = { path: join(options.directory, name), write };
  };
  const lost: ExportResult['lost'] = [];

  if (geometry) {
    requireFittingShape(geometry, shape);
    const poni = formatPoni(geometry, shape, simulated ? 'Written by Fiducial for simulated data' : undefined);
    add('geometry', 'geometry.poni', (file) => writeFile(file, poni));
    if (geometry.detector && !pyfaiDetectorName(geometry, shape)) {
      const what = `the detector's name (${geometry.detector}), and any mask that pyFAI has built in for it`;
      lost.push({ what, maxErrorPixels: 0 });
    }
  }
  if (mask) {
    add('mask', 'mask.tif', (file) => {
      native.writeTiff({ file, dtype: 'uint8', rows, columns, pixels: flattenMask(mask) });
    });
  }
  if (recipe) add('recipe', 'recipe.json', (file) => writeFile(file, formatRecipe(recipe)));

  await makeDirectory(options.directory);
  await publish(Object.values(outputs), options);
  const files = Object.fromEntries(Object.entries(outputs).map(([role, { path }]) => [role, path]));
  return { files, lost, warnings: warningsFor(calibration) };
}
