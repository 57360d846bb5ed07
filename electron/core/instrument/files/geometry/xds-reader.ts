// XDS.INP. Lengths are in millimetres, and the detector and each segment are placed by the foot of their normal.
import type { Detector } from '../../../../model/geometry/detector.ts';
import { cross, dot, scaled, stepped, unit, type Vector } from '../../../../model/geometry/vector.ts';
import { note, noticesOf, warning } from '../../../../model/notice.ts';
import { materialsOf } from '../../attenuation.ts';
import { remarksIn, type Remarks } from '../remarks.ts';
import {
  alongBeam,
  geometryFromPanels,
  requireFewPanels,
  sumOf,
  type DescribedPanel,
  type ReadGeometry,
} from './described.ts';
import { entriesOf, Keywords } from './xds-keywords.ts';

type Turn = (vector: Vector) => Vector;

function systemOf(x: Vector, y: Vector): Turn {
  const [first, second] = [unit(x), unit(y)];
  return ([a, b, c]) => stepped(scaled(first, a), second, b, unit(cross(first, second)), c);
}

/** XDS takes any right-handed frame. Most files have y down and z along the beam. */
function laboratoryOf(beam: Vector, { acrossx, acrossy = 0, acrossz = 0 }: Remarks = {}): Turn {
  if (acrossx === undefined) {
    const usual: Turn = ([x, y, z]) => [-y, x, z];
    const turned = alongBeam(usual(beam));
    return (vector) => turned(usual(vector));
  }
  const along = unit(beam);
  const up = unit(cross([acrossx, acrossy, acrossz], along));
  return (vector) => [dot(vector, up), dot(vector, cross(along, up)), dot(vector, along)];
}

/** What follows a SEGMENT holds for it. */
function segmentsOf({ entries }: Keywords, file: string): Keywords[] {
  const starts = entries.flatMap(({ keyword }, at) => (keyword === 'SEGMENT' ? at : []));
  requireFewPanels(starts.length, file);
  return starts.map((start, at) => new Keywords(entries.slice(start, starts[at + 1]), file));
}

/** Without SILICON, XDS takes the sensor for silicon. With it, only Fiducial's own file names the material. */
function sensorOf(keywords: Keywords, remarks?: Remarks): Detector['sensor'] {
  const thickness = keywords.number('SENSOR_THICKNESS', 0) / 1000;
  const material = remarks?.material ?? (keywords.has('SILICON') ? undefined : 'Si');
  return material && thickness > 0 ? { material, thickness } : null;
}

export function readXds(text: string, file: string): ReadGeometry {
  const [keywords, remarks] = [new Keywords(entriesOf(text), file), remarksIn(text)];
  const [columns, rows, width, height] = ['NX', 'NY', 'QX', 'QY'].map((keyword) => {
    const value = keywords.number(keyword);
    if (value > 0 && (keyword.startsWith('Q') || Number.isInteger(value))) return value;
    throw keywords.refuse(keyword, `${keyword} cannot be ${value}`);
  }) as [number, number, number, number];
  const ours = laboratoryOf(keywords.direction('INCIDENT_BEAM_DIRECTION', [0, 0, 1]), remarks);
  const ofDetector = systemOf(
    keywords.direction('DIRECTION_OF_DETECTOR_X-AXIS'),
    keywords.direction('DIRECTION_OF_DETECTOR_Y-AXIS'),
  );
  const placed: Turn = (vector) => scaled(ours(ofDetector(vector)), 1e-3);
  const origin: Vector = [
    -keywords.number('ORGX') * width,
    -keywords.number('ORGY') * height,
    keywords.number('DETECTOR_DISTANCE'),
  ];
  const panelOf = (segment: Keywords): DescribedPanel => {
    const [x1 = 0, x2 = 0, y1 = 0, y2 = 0] = segment.numbers('SEGMENT', 4, [1, columns, 1, rows]);
    if (x1 < 1 || y1 < 1 || x2 < x1 || y2 < y1 || x2 > columns || y2 > rows)
      throw segment.refuse('SEGMENT', `this segment is no rectangle of the ${rows} × ${columns} pixels`);
    const own = systemOf(
      segment.direction('DIRECTION_OF_SEGMENT_X-AXIS', [1, 0, 0]),
      segment.direction('DIRECTION_OF_SEGMENT_Y-AXIS', [0, 1, 0]),
    );
    const corner = own([
      (x1 - 0.5 - segment.number('SEGMENT_ORGX', 0)) * width,
      (y1 - 0.5 - segment.number('SEGMENT_ORGY', 0)) * height,
      segment.number('SEGMENT_DISTANCE', 0),
    ]);
    return {
      ...{ name: null, part: 0, top: y1 - 1, left: x1 - 1, height: y2 - y1 + 1, width: x2 - x1 + 1 },
      corner: placed(sumOf([origin, corner])),
      ...{ rowStep: placed(own([0, height, 0])), columnStep: placed(own([width, 0, 0])) },
    };
  };
  const segments = segmentsOf(keywords, file);
  const panels = (segments.length > 0 ? segments : [new Keywords([], file)]).map(panelOf);

  const wavelength = keywords.has('X-RAY_WAVELENGTH') ? keywords.number('X-RAY_WAVELENGTH') * 1e-10 : null;
  const sensor = sensorOf(keywords, remarks);
  const hasParallax = keywords.number('SENSOR_THICKNESS', 0) > 0 && remarks?.parallax !== 0;
  const parallax = hasParallax && wavelength !== null && materialsOf('pyfai').includes(sensor?.material ?? '');
  const overload = keywords.number('OVERLOAD', 0);
  const detector: Partial<Detector> = {
    ...{ sensor, parallax, markers: { dummy: null, saturation: overload > 0 ? overload : null } },
    masks: keywords.untrusted().map((shape) => ({ kind: 'shape', shape })),
  };
  const warn = (cause: string): ReturnType<typeof warning> => warning('geometry-read', cause, { file });
  return {
    geometry: geometryFromPanels({ panels, wavelength, shape: [rows, columns], detector }, file),
    notices: noticesOf(
      parallax && note('geometry-read', "corrects for parallax, for which Fiducial's formula is used.", { file }),
      hasParallax &&
        !parallax &&
        warn('its parallax correction is not used, for lack of a wavelength or a known sensor.'),
      keywords.has('X-GEO_CORR') && warn('its tables of pixel offsets are not used.'),
    ),
  };
}
