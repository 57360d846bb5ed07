import { geometryOf, withRowsFlipped, type Poni } from '../../model/geometry/poni.ts';
import { warning } from '../../model/notice.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { formatPoni } from '../instrument/files/poni-writer.ts';
import { flipRows, writeTiff } from './image-files.ts';
import { loseAzimuth, loseFeatures, loseMaps } from './losses.ts';
import { plainGeometry } from './plain-geometry.ts';
import type { PlannedExport } from './planned-export.ts';
import { splineText } from './poni-files.ts';

/**
 * Dioptas flips the rows of every image, and then drops the PONI's orientation with the rest of its detector. So the
 * numbers describe the flipped image in orientation 3. Stated as orientation 2, they also give pyFAI the right 2θ.
 */
function addPoni(planned: PlannedExport, source: Poni): void {
  const { shape, spline } = planned.content;
  const { geometry, mirror } = plainGeometry(withRowsFlipped(source), shape);
  const written: Poni = { ...geometry, orientation: 2, spline: null, sensor: null, parallax: false };
  if (mirror) loseAzimuth(planned, geometryOf(source), 'the sense of the azimuth, as Dioptas flips the rows', mirror);
  loseFeatures(planned, geometryOf(source), 'modules', 'parallax');
  if (spline) {
    planned.addText('spline', 'distortion.spline', () => [splineText(spline, source, 2).trimEnd()]);
    planned.notices.push(
      warning('receiver', 'Dioptas takes no spline from a PONI. Load distortion.spline there, after the calibration.'),
    );
  } else {
    loseFeatures(planned, geometryOf(source), 'distortion');
  }
  planned.addText('geometry', 'geometry.poni', () => [
    formatPoni(written, shape, planned.credit, undefined, planned.caveats).trimEnd(),
  ]);
}

export function planDioptas(planned: PlannedExport): void {
  const { shape, geometry, mask } = planned.content;
  if (geometry) addPoni(planned, planned.requirePoni());
  if (mask) planned.add('mask', 'mask.mask', (file) => writeTiff(file, shape, flipRows(flattenMask(mask), shape)));
  loseMaps(planned, 'dark', 'flat');
}
