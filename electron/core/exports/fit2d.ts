import { geometryOf, type Poni } from '../../model/geometry/poni.ts';
import { warning } from '../../model/notice.ts';
import { rowOrderMarks } from '../frames/formats/fit2d-mask.ts';
import { looseSplineName } from '../instrument/files/poni-writer.ts';
import { formatRemarks } from '../instrument/files/remarks.ts';
import { closestPoni } from './closest-geometry.ts';
import { flipRows, writeMsk } from './image-files.ts';
import { loseAzimuth, loseMaps } from './losses.ts';
import { decimal } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';
import { splineText } from './poni-files.ts';
import { tiltedValuesOf } from './tilted-values.ts';

function addParameters(planned: PlannedExport, source: Poni, isFlipped: boolean): void {
  const { shape, spline } = planned.content;
  const { geometry, mirror, values, turn } = tiltedValuesOf(planned, source, isFlipped);
  const [cosine, sine] = [Math.cos(turn), Math.sin(turn)];
  const what = [turn !== 0 && 'the rotation about the beam (rot3)', mirror && 'the sense of the azimuth'];
  loseAzimuth(planned, geometryOf(source), what.filter(Boolean).join(' and '), (position) => {
    const [up, across, along] = mirror?.(position) ?? position;
    return [cosine * up - sine * across, sine * up + cosine * across, along];
  });
  if (spline)
    planned.addText('spline', looseSplineName, () => [splineText(spline, source, isFlipped ? 2 : 3).trimEnd()]);

  const line = (key: string, value: number, meaning: string): string => `${key} = ${decimal(value)}  # ${meaning}`;
  planned.addText('geometry', 'fit2d.txt', () => [
    `# ${planned.credit}. X counts columns and Y rows, from the outer corner of the first pixel.`,
    ...planned.comments('#'),
    `# These values and the mask have the rows in ${isFlipped ? 'reverse' : "the file's"} order.`,
    `# ${formatRemarks({ rows: shape[0], columns: shape[1] })}`,
    line('pixelX', geometry.pixel2 * 1e6, 'X-PIXEL SIZE, microns'),
    line('pixelY', geometry.pixel1 * 1e6, 'Y-PIXEL SIZE, microns'),
    line('directDist', values.directDistance, 'DISTANCE along the beam, mm'),
    ...(geometry.wavelength === null ? [] : [line('wavelength', geometry.wavelength * 1e10, 'WAVELENGTH, Angstroms')]),
    line('centerX', values.centreX, 'X-BEAM CENTRE, pixels'),
    line('centerY', values.centreY, 'Y-BEAM CENTRE, pixels'),
    line('tiltPlanRotation', values.tiltPlaneRotation, 'TILT ROTATION, degrees'),
    line('tilt', values.tilt, 'ANGLE OF TILT, degrees'),
    ...(spline ? [`splineFile = "${looseSplineName}"`] : []),
  ]);
}

export function planFit2d(planned: PlannedExport): void {
  const { shape, geometry, mask, isTiff } = planned.content;
  // FIT2D reads TIFF frames from their last row on.
  const wanted = planned.settings.flipRows ?? isTiff;
  const isFlipped = wanted ?? false;
  const mark = rowOrderMarks[isFlipped ? 'reversed' : 'same'];
  if (geometry) addParameters(planned, closestPoni(planned, { takesSpline: true }), isFlipped);
  if (mask)
    planned.add('mask', 'mask.msk', (file) => writeMsk(file, shape, isFlipped ? flipRows(mask, shape) : mask, mark));
  loseMaps(planned, 'dark', 'flat');
  if (wanted === undefined) {
    planned.notices.push(
      warning(
        'receiver',
        "The frames' format is not known here. If they are TIFF files, which FIT2D reads in reverse order, flip the rows.",
        { setting: 'flipRows' },
      ),
    );
  }
}
