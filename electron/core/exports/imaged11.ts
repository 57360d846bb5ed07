// ImageD11's parameters, in µm and Å. Each line has to be two words with one space between them.
import { FiducialError } from '../../model/errors.ts';
import { reversedAxes } from '../../model/geometry/detector.ts';
import { beamCentreOf } from '../../model/geometry/fit2d.ts';
import { geometryOf } from '../../model/geometry/poni.ts';
import { flattenMask } from '../correct/painting/compose.ts';
import { formatRemarks } from '../instrument/files/remarks.ts';
import { closestPoni } from './closest-geometry.ts';
import { handNotices } from './hand.ts';
import { imageFiles } from './image-files.ts';
import { loseMaps } from './losses.ts';
import { decimal } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';

export function planImaged11(planned: PlannedExport): void {
  const { content, settings } = planned;
  const { shape, mask } = content;
  const poni = closestPoni(planned);
  const { distance, rot1, rot2, rot3, pixel1, pixel2, wavelength } = poni;
  const facing = Math.cos(rot1) * Math.cos(rot2);
  if (Math.abs(facing) < 1e-6)
    throw new FiducialError('bad-option', 'ImageD11 needs the line of the beam to meet the plane of the detector.');
  planned.warnOfNoWavelength();
  if (content.model) planned.notices.push(...handNotices(geometryOf(poni), content, settings));
  loseMaps(planned, 'dark', 'flat');

  const [{ row, column }, reversed] = [beamCentreOf(poni, shape), reversedAxes(poni)];
  const values = {
    ...{ distance: (distance / facing) * 1e6, tilt_x: rot3, tilt_y: rot2, tilt_z: -rot1 },
    // A pixel's centre lies at whole numbers, and y runs against the PONI's axis 2.
    ...{ y_center: column - 0.5, z_center: row - 0.5, y_size: pixel2 * 1e6, z_size: pixel1 * 1e6 },
    ...{ o11: reversed.rows ? -1 : 1, o12: 0, o21: 0, o22: reversed.columns ? 1 : -1 },
    ...(wavelength !== null && { wavelength: wavelength * 1e10 }),
    // The goniometer and the grain are not calibrated, and have ImageD11's defaults.
    ...{ omegasign: 1, wedge: 0, chi: 0, t_x: 0, t_y: 0, t_z: 0 },
  };
  const comments = [planned.credit, ...planned.comments('')].map((text) => text.trim().replaceAll(' ', '_'));
  planned.addText('geometry', 'geometry.par', () => [
    ...comments.map((text, index) => `#Fiducial_${index + 1} ${text}`),
    `#${formatRemarks({ rows: shape[0], columns: shape[1] })}`,
    ...Object.entries(values).map(([name, value]) => `${name} ${decimal(value)}`),
  ]);
  if (mask) planned.add('mask', 'mask.edf', (file) => imageFiles.edf.write(file, shape, flattenMask(mask)));
}
