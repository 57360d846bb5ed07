import type { Geometry } from '../../contract/recipe.ts';
import { pyfaiDetectorName } from '../formats/poni-writer.ts';
import { flattenMask } from '../masks/compose.ts';
import { formatRecipe } from '../recipe/recipe-file.ts';
import type { Draft } from './draft.ts';
import { imageFiles } from './image-files.ts';
import { plainGeometry } from './plain-geometry.ts';
import { poniOutputs } from './poni-files.ts';

function addPoni(draft: Draft, source: Geometry): void {
  const { shape, distortion, spline } = draft.calibration;
  const isRestated = draft.settings.anyPyfai === true && source.orientation !== 3;
  // Half a turn undoes orientation 1. A mirrored image needs each pixel's corners.
  const isTurned = isRestated && source.orientation === 1 && !source.modules?.length;
  const geometry = isTurned ? plainGeometry(source, shape).geometry : source;
  const extras = { comment: draft.credit, distortion, spline, needsCorners: isRestated && !isTurned };
  const outputs = poniOutputs(geometry, shape, draft.pathOf('geometry.poni'), extras);
  Object.assign(draft.outputs, outputs);

  const namesFile = 'detector' in outputs || 'spline' in outputs;
  if (geometry.detector && (namesFile || !pyfaiDetectorName(geometry, shape))) {
    draft.omit(`the detector's name (${geometry.detector}), and any mask that pyFAI has built in for it`);
  }
  if (namesFile)
    draft.warnings.push('The PONI names a file beside it by its full path. Edit that if the folder moves.');
  if (geometry.orientation !== 3 && !('detector' in outputs)) {
    draft.warnings.push(
      `The PONI has orientation ${geometry.orientation}. pyFAI before 2026.9 gives the same 2θ for it, ` +
        'but counts the azimuth differently, unless you export for any release (--any-pyfai).',
    );
  }
}

/** A PONI, a mask and the maps as pyFAI takes them: rows in file order, 1 for a bad pixel. */
export function draftPyfai(draft: Draft): void {
  const { shape, geometry, mask, dark, flat, recipe } = draft.calibration;
  const { extension, write } = imageFiles[draft.settings.imageFormat ?? 'tiff'];
  if (geometry) addPoni(draft, geometry);
  if (mask) draft.add('mask', `mask.${extension}`, (file) => write(file, shape, flattenMask(mask)));
  if (dark) draft.add('dark', `dark.${extension}`, (file) => write(file, shape, dark));
  if (flat) draft.add('flat', `flat.${extension}`, (file) => write(file, shape, flat));
  if (recipe) draft.addText('recipe', 'recipe.json', () => [formatRecipe(recipe).trimEnd()]);
}
