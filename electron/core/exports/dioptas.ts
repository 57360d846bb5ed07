import { withRowsFlipped, type Geometry } from '../../contract/recipe.ts';
import { formatPoni } from '../formats/poni-writer.ts';
import { flattenMask } from '../masks/compose.ts';
import type { Draft } from './draft.ts';
import { flipRows, writeTiff } from './image-files.ts';
import { loseAzimuth, loseFeatures, loseMaps } from './losses.ts';
import { plainGeometry } from './plain-geometry.ts';
import { splineText } from './poni-files.ts';

/**
 * Dioptas flips the rows of every image, and then drops the PONI's orientation with the rest of its detector. So the
 * numbers describe the flipped image in orientation 3. Stated as orientation 2, they also give pyFAI the right 2θ.
 */
function addPoni(draft: Draft, source: Geometry): void {
  const { shape, spline } = draft.calibration;
  const { geometry, mirror } = plainGeometry(withRowsFlipped(source), shape);
  const written: Geometry = { ...geometry, orientation: 2, spline: null, sensor: null, parallax: false };
  if (mirror) loseAzimuth(draft, source, 'the sense of the azimuth, as Dioptas flips the rows', mirror);
  loseFeatures(draft, source, 'modules', 'parallax');
  if (spline) {
    draft.addText('spline', 'distortion.spline', () => [splineText(spline, source, 2).trimEnd()]);
    draft.warnings.push('Dioptas takes no spline from a PONI. Load distortion.spline there, after the calibration.');
  } else {
    loseFeatures(draft, source, 'distortion');
  }
  draft.addText('geometry', 'geometry.poni', () => [formatPoni(written, shape, draft.credit).trimEnd()]);
}

export function draftDioptas(draft: Draft): void {
  const { shape, geometry, mask } = draft.calibration;
  if (geometry) addPoni(draft, geometry);
  if (mask) draft.add('mask', 'mask.mask', (file) => writeTiff(file, shape, flipRows(flattenMask(mask), shape)));
  loseMaps(draft, 'dark', 'flat');
}
