import { isGuess } from '../../model/geometry/detector.ts';
import { geometryOf, withRowsFlipped, type Poni } from '../../model/geometry/poni.ts';
import { warning } from '../../model/notice.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { forFlippedRows, formatPoni, looseSplineName } from '../instrument/files/poni-writer.ts';
import { closestPoni } from './closest-geometry.ts';
import { flipRows, writeTiff } from './image-files.ts';
import { loseAzimuth, loseMaps } from './losses.ts';
import { plainGeometry } from './plain-geometry.ts';
import type { PlannedExport } from './planned-export.ts';
import { splineText } from './poni-files.ts';

/**
 * Dioptas flips the rows of every image, and then drops the PONI's orientation with the rest of its detector. So the
 * numbers describe the flipped image in orientation 3. Stated as orientation 2, they also give pyFAI the right 2θ.
 * For a guess that is left unstated, as in the files of older Dioptas.
 */
function addPoni(planned: PlannedExport, source: Poni): void {
  const { shape, spline } = planned.content;
  const { geometry, mirror } = plainGeometry(withRowsFlipped(source), shape);
  const { orientationSource } = source;
  const isStated = !isGuess(orientationSource);
  const written: Poni = {
    ...geometry,
    ...{ orientation: isStated ? 2 : 3, orientationSource, spline: null, sensor: null, parallax: false },
  };
  const comment = planned.credit + (isStated ? '' : forFlippedRows);
  if (mirror) loseAzimuth(planned, geometryOf(source), 'the sense of the azimuth, as Dioptas flips the rows', mirror);
  const ofSpline = spline && splineText(spline, source, 2);
  if (ofSpline) {
    planned.addText('spline', looseSplineName, () => [ofSpline.trimEnd()]);
    planned.notices.push(
      warning('receiver', `Dioptas takes no spline from a PONI. Load ${looseSplineName} there, after the calibration.`),
    );
  }
  planned.addText('geometry', 'geometry.poni', () => [
    formatPoni(written, shape, comment, undefined, planned.caveats, ofSpline).trimEnd(),
  ]);
}

export function planDioptas(planned: PlannedExport): void {
  const { shape, geometry, mask } = planned.content;
  if (geometry) addPoni(planned, closestPoni(planned, { takesSpline: true }));
  if (mask) planned.add('mask', 'mask.mask', (file) => writeTiff(file, shape, flipRows(flattenMask(mask), shape)));
  loseMaps(planned, 'dark', 'flat');
}
