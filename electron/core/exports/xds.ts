import { FiducialError } from '../../model/errors.ts';
import { hasFreePanels } from '../../model/geometry/detector.ts';
import type { Geometry } from '../../model/geometry/geometry.ts';
import { cross, dot, stepped, unit, type Vector } from '../../model/geometry/vector.ts';
import { warning } from '../../model/notice.ts';
import type { Panel } from '../base/native/geometry.ts';
import { formatRemarks } from '../instrument/files/remarks.ts';
import { placementOf } from '../instrument/placement/placement.ts';
import { largestValid, sensorOf } from './detector-facts.ts';
import { loseMaps, loseSmallPatches, shiftWithout } from './losses.ts';
import { decimal, haveOnePixelSize, panelsFor, polarizationOf, type Frame } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';
import { maskedRectangles } from './rectangles.ts';

/** As in most XDS.INP files: y is down and z runs with the beam. */
const laboratory: Frame = ([up, across, along]) => [across, -up, along];

/** XDS's normal is X × Y. It points at the sample, and the distance is negative, where the image is mirrored. */
function axesOf({ columnStep, rowStep }: Panel): [Vector, Vector, Vector] {
  const [x, y] = [unit(columnStep), unit(rowStep)];
  return [x, y, cross(x, y)];
}

function frameOf(panel: Panel): Frame {
  const [x, y, normal] = axesOf(panel);
  return (vector) => [dot(vector, x), dot(vector, y), dot(vector, normal)];
}

const line = (keyword: string, ...values: number[]): string => `${keyword}= ${values.map(decimal).join(' ')}`;

/** The place of pixel IX = IY = 0, since the first pixel's centre is 1, 1. */
function pixelZero({ corner, rowStep, columnStep, top, left }: Panel): Vector {
  return stepped(corner, rowStep, -top - 0.5, columnStep, -left - 0.5);
}

/** ORGX, ORGY and the distance of a panel whose pixel zero lies at `offset`. */
function originOf(panel: Panel, offset: Vector, [pixel1, pixel2]: Panel['pixelSize']): Vector {
  const [x, y, distance] = frameOf(panel)(offset);
  return [-x / pixel2, -y / pixel1, distance * 1000];
}

function segmentLines(panel: Panel, plane: Panel): string[] {
  const { top, left, height, width } = panel;
  const [x, y, distance] = originOf(
    panel,
    stepped(pixelZero(panel), pixelZero(plane), -1, plane.normal, 0),
    panel.pixelSize,
  );
  return [
    '',
    line('SEGMENT', left + 1, left + width, top + 1, top + height),
    line('DIRECTION_OF_SEGMENT_X-AXIS', ...frameOf(plane)(unit(panel.columnStep))),
    line('DIRECTION_OF_SEGMENT_Y-AXIS', ...frameOf(plane)(unit(panel.rowStep))),
    `${line('SEGMENT_ORGX', x)} ${line('SEGMENT_ORGY', y)}`,
    line('SEGMENT_DISTANCE', distance),
  ];
}

function geometryLines(planned: PlannedExport, geometry: Geometry, panels: Panel[]): string[] {
  const { plane } = placementOf(geometry, planned.content.shape);
  const [first = plane] = panels;
  const isWhole = panels.length === 1 && first.height === plane.height && first.width === plane.width;
  const detector = isWhole ? first : plane;
  // dxtbx reads segments only in a frame that is fixed to the detector, which XDS takes as well as any other.
  const frame = isWhole ? laboratory : frameOf(plane);
  const [x, y, distance] = originOf(detector, pixelZero(detector), first.pixelSize);
  const sensor = sensorOf(planned.content, geometry);
  const overload = largestValid(planned.content);
  const polarization = polarizationOf(planned);
  const [acrossx, acrossy, acrossz] = isWhole ? [] : frame([0, 1, 0]);
  const remarks = {
    parallax: Number(geometry.detector.parallax),
    material: sensor?.material,
    acrossx,
    acrossy,
    acrossz,
  };
  return [
    `! ${planned.credit}. Add DETECTOR, the frames and the scan.`,
    ...planned.comments('!'),
    `! ${formatRemarks(remarks)}`,
    `${line('NX', plane.width)} ${line('NY', plane.height)}`,
    `${line('QX', first.pixelSize[1] * 1000)} ${line('QY', first.pixelSize[0] * 1000)}`,
    ...(overload === undefined ? [] : [line('OVERLOAD', overload)]),
    ...(sensor ? [line('SENSOR_THICKNESS', sensor.thickness * 1000)] : []),
    ...(sensor?.attenuation && sensor.material !== 'Si' ? [line('SILICON', sensor.attenuation / 1000)] : []),
    line('DIRECTION_OF_DETECTOR_X-AXIS', ...frame(unit(detector.columnStep))),
    line('DIRECTION_OF_DETECTOR_Y-AXIS', ...frame(unit(detector.rowStep))),
    line('DETECTOR_DISTANCE', distance),
    '! The foot of the normal, not the direct beam.',
    `${line('ORGX', x)} ${line('ORGY', y)}`,
    line('INCIDENT_BEAM_DIRECTION', ...frame([0, 0, 1])),
    ...(geometry.beam.wavelength === null ? [] : [line('X-RAY_WAVELENGTH', geometry.beam.wavelength * 1e10)]),
    ...(polarization
      ? [
          line('FRACTION_OF_POLARIZATION', polarization.fraction),
          line('POLARIZATION_PLANE_NORMAL', ...frame(polarization.normal)),
        ]
      : []),
    '! Not calibrated: a horizontal axis across the beam. Check it and its sign.',
    line('ROTATION_AXIS', ...frame([0, 1, 0])),
    ...(isWhole ? [] : panels.flatMap((panel) => segmentLines(panel, plane))),
  ];
}

function maskLines(planned: PlannedExport): string[] {
  const { mask, shape } = planned.content;
  if (!mask) return [];
  const { rectangles, leftOut } = maskedRectangles(mask, shape[1], [
    { top: 0, left: 0, height: shape[0], width: shape[1] },
  ]);
  loseSmallPatches(planned, mask, leftOut);
  // The bounds count from 1, and both are outside the rectangle.
  return [
    '',
    ...rectangles
      .flat()
      .map(({ top, left, height, width }) =>
        line('UNTRUSTED_RECTANGLE', left, left + width + 1, top, top + height + 1),
      ),
  ];
}

export function planXds(planned: PlannedExport): void {
  const geometry = planned.requireGeometry();
  const hasSensor = sensorOf(planned.content, geometry) !== undefined;
  const panels = panelsFor(planned, geometry, 'one', hasSensor ? [] : ['parallax']);
  if (!haveOnePixelSize(panels)) {
    throw new FiducialError(
      'bad-option',
      `${geometry.source}: has panels with different pixel sizes, and XDS has one size for all its segments.`,
    );
  }
  if (geometry.detector.groups.length > 0)
    planned.omit("the panels' groups: each panel is written with its whole pose");
  if (panels.length > 1 && hasFreePanels(geometry.detector)) {
    planned.notices.push(
      warning(
        'receiver',
        "The segments follow XDS's manual. DIALS reads a turned segment up to 1.5 pixels off, so give it its own export.",
      ),
    );
  }
  loseMaps(planned, 'dark', 'flat');
  if (hasSensor) {
    planned.lose('the parallax correction', shiftWithout(planned, geometry, 'parallax'));
    planned.notices.push(warning('receiver', 'XDS makes a parallax correction of its own from SENSOR_THICKNESS.'));
  }
  const untrusted = maskLines(planned);
  planned.addText('geometry', 'XDS.INP', () => [...geometryLines(planned, geometry, panels), ...untrusted]);
}
