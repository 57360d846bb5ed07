// What a calibration takes from the user, an earlier geometry and the header, in that order.
import { FiducialError } from '../../../model/errors.ts';
import type { Detector } from '../../../model/geometry/detector.ts';
import { beamCentreOf, fit2dOf } from '../../../model/geometry/fit2d.ts';
import { poniOf, type MovedModule, type Poni } from '../../../model/geometry/poni.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Shape } from '../../../model/recipe.ts';
import type { CalibrationSettings } from '../../../model/recipe/geometry.ts';
import type { Header } from '../../../model/series.ts';
import type { Setting } from '../../../model/settings.ts';
import { norm } from '../../base/numbers.ts';
import type { Prepared } from '../../correct/prepared.ts';
import { shapeOf } from '../../frames/series/series.ts';
import { modulesOf } from '../../instrument/catalogue/gaps.ts';
import { splineForFrames } from '../../instrument/distortion/frames-spline.ts';
import { differ } from '../../instrument/placement/geometry-notices.ts';
import type { Clues } from './search/beliefs.ts';

const lacking = (message: string, setting?: Setting): FiducialError =>
  new FiducialError('bad-option', message, { setting });
const positiveValue = (quantity: Header['distance']): number | undefined =>
  quantity && quantity.value > 0 ? quantity.value : undefined;

function pixelSizeOf({ recipe, series }: Prepared, nominal?: Detector): [number, number] {
  const { calibration, geometry } = recipe;
  const known = (geometry && poniOf(geometry)) ?? splineForFrames(recipe, shapeOf(series))?.spline;
  const [height, width] = [series.header.pixelHeight, series.header.pixelWidth].map(positiveValue);
  const [pixel1, pixel2] =
    calibration.pixelSize ??
    (known ? [known.pixel1, known.pixel2] : (nominal?.pixelSize ?? [height ?? width, width ?? height]));
  if (pixel1 !== undefined && pixel2 !== undefined) return [pixel1, pixel2];
  throw lacking(`${series.source}: states no pixel size. Give one.`, 'pixelSize');
}

function sensorOf({ recipe: { calibration }, series: { header } }: Prepared): Poni['sensor'] {
  const given = calibration.sensor ?? calibration.start?.detector.sensor;
  if (given || !calibration.parallax) return given ?? null;
  const material = header.sensorMaterial?.value.replace(/^silicon$/i, 'Si');
  const thickness = positiveValue(header.sensorThickness);
  if (material !== undefined && thickness !== undefined) return { material, thickness };
  throw lacking("Parallax needs the sensor's material and thickness, which the header lacks. Give them .", 'sensor');
}

function modulesFor(
  { recipe: { calibration }, recognised, series }: Prepared,
  hasLayout: boolean,
): MovedModule[] | undefined {
  const earlier = calibration.start ? poniOf(calibration.start).modules : undefined;
  if (calibration.modules === 'none' || hasLayout) return earlier;
  const unmoved = { shiftRow: 0, shiftColumn: 0, rotation: 0, shiftNormal: 0 };
  const modules = earlier?.length
    ? earlier
    : (recognised.model ? modulesOf(recognised.model) : []).map((box) => ({ ...box, ...unmoved }));
  if (modules.length < 2) {
    throw lacking(
      `${series.source}: is not known to have several modules. Name the detector or its modules .`,
      'detector',
    );
  }
  if ((calibration.fixedModule ?? 0) >= modules.length)
    throw lacking(`The fixed module must be one of 1 to ${modules.length}.`);
  return modules;
}

/** A geometry with everything but the pose, and the values of the locked parameters. The panels of a `nominal` detector are left to it. */
export function templateOf(prepared: Prepared, nominal?: Detector): Poni {
  const { recipe, series, recognised } = prepared;
  const { locks, roughDistance, orientation } = recipe.calibration;
  const start = recipe.calibration.start && poniOf(recipe.calibration.start);
  const wavelength = recipe.calibration.wavelength ?? start?.wavelength ?? positiveValue(series.header.wavelength);
  if (wavelength === undefined) throw lacking(`${series.source}: states no wavelength. Give one.`, 'wavelength');
  const unknown = start
    ? undefined
    : locks.find((name) => name.startsWith('poni') || (name === 'distance' && roughDistance === null));
  if (unknown)
    throw lacking(
      `To lock ${unknown}, give its value in an earlier geometry${unknown === 'distance' ? ' or as the rough distance' : ''}.`,
      unknown === 'distance' ? 'lockedDistance' : 'geometry',
    );
  const [pixel1, pixel2] = pixelSizeOf(prepared, nominal);
  const sensor = sensorOf(prepared);
  const modules = modulesFor(prepared, nominal !== undefined);
  const pose = { distance: roughDistance ?? 1, poni1: 0, poni2: 0, rot1: 0, rot2: 0, rot3: 0 };
  return {
    ...(start ?? pose),
    ...(modules && { modules }),
    ...{ wavelength, pixel1, pixel2, sensor },
    orientation: orientation ?? start?.orientation ?? 3,
    orientationSource: 'stated',
    // The name brings pyFAI the gaps, but also a list of sensors that it may have.
    detector: start?.detector ?? (sensor ? null : recognised.model?.pyfaiNames[0]) ?? null,
    shape: shapeOf(series),
    parallax: recipe.calibration.parallax ?? start?.parallax ?? false,
    source: `Calibration on ${series.source}`,
  };
}

function headerCentre({ beamRow, beamColumn }: Header): Clues['centres'] {
  return beamRow && beamColumn ? [{ row: beamRow.value, column: beamColumn.value }] : [];
}

export function cluesOf(
  { roughDistance, roughCentre, start, distrustsStart, picks }: CalibrationSettings,
  header: Header,
  shape: Shape,
): Clues {
  const inHeader = positiveValue(header.distance);
  const armAngle = header.armAngle?.value;
  const given: Clues['distances'] = [
    ...(roughDistance === null ? [] : [{ value: roughDistance, from: 'user' } as const]),
    ...(start && !distrustsStart
      ? [
          {
            value: fit2dOf(poniOf(start), shape).directDistance / 1000,
            from: 'start',
            centre: beamCentreOf(poniOf(start), shape),
          } as const,
        ]
      : []),
  ];
  const centre = armAngle ? undefined : headerCentre(header)[0];
  return {
    // What the user states outranks the header.
    distances: roughDistance === null && inHeader ? [...given, { value: inHeader, from: 'header', centre }] : given,
    armAngle,
    centres: [
      ...(roughCentre ? [roughCentre] : []),
      ...(start ? [beamCentreOf(poniOf(start), shape)] : headerCentre(header)),
    ],
    picks,
  };
}

/** Where the result contradicts what was said beforehand. */
export function surprisesIn(
  geometry: Poni,
  { roughDistance }: CalibrationSettings,
  header: Header,
  shape: Shape,
): Notice[] {
  const notices: Notice[] = [];
  const millimetres = (metres: number): string => `${(metres * 1000).toFixed(1)} mm`;
  const alongBeam = geometry.distance / Math.cos(geometry.rot1) / Math.cos(geometry.rot2);
  const [whose, distance, tolerance] =
    roughDistance === null ? ["header's", positiveValue(header.distance), 0.05] : ['rough', roughDistance, 0.25];
  if (distance !== undefined && [geometry.distance, alongBeam].every((fitted) => differ(fitted, distance, tolerance))) {
    notices.push(
      warning(
        'header-differs',
        `The ${whose} distance is ${millimetres(distance)}, but the rings give ${millimetres(geometry.distance)}.`,
      ),
    );
  }
  // On an arm, a header's centre is the beam's either at 0°, which is the foot of the normal, or at the arm's angle.
  const beams = [geometry, ...(header.armAngle ? [{ ...geometry, rot1: 0, rot2: 0 }] : [])].map((each) =>
    beamCentreOf(each, shape),
  );
  const gaps = headerCentre(header).flatMap(({ row, column }) =>
    beams.map((beam) => norm(row - beam.row, column - beam.column)),
  );
  const away = gaps.length > 0 ? Math.min(...gaps) : 0;
  if (away > 20)
    notices.push(
      warning('header-differs', `The header's beam centre is ${away.toFixed(0)} pixels from that of the rings.`),
    );
  return notices;
}
