import type { Geometry } from '../../contract/recipe.ts';
import { placementOf } from '../geometry/placement.ts';
import { dot, stepped } from '../geometry/vector.ts';
import type { Panel, Vector } from '../native/geometry.ts';
import { largestValid, sensorOf } from './detector-facts.ts';
import type { Draft } from './draft.ts';
import { loseFeatures, loseMaps } from './losses.ts';
import { decimal, panelsFor, polarizationOf, unit, type Frame } from './panels.ts';
import { maskedRectangles } from './rectangles.ts';

/** As in most XDS.INP files: y is down and z runs with the beam. */
const laboratory: Frame = ([up, across, along]) => [across, -up, along];

/** XDS's normal is X × Y. It points at the sample, and the distance is negative, where the image is mirrored. */
function axesOf({ columnStep, rowStep }: Panel): [Vector, Vector, Vector] {
  const [x, y] = [unit(columnStep), unit(rowStep)];
  return [x, y, [x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]]];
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
function originOf(panel: Panel, offset: Vector, { pixel1, pixel2 }: Geometry): Vector {
  const [x, y, distance] = frameOf(panel)(offset);
  return [-x / pixel2, -y / pixel1, distance * 1000];
}

function segmentLines(panel: Panel, plane: Panel, geometry: Geometry): string[] {
  const { top, left, height, width } = panel;
  const [x, y, distance] = originOf(panel, stepped(pixelZero(panel), pixelZero(plane), -1, plane.normal, 0), geometry);
  return [
    '',
    line('SEGMENT', left + 1, left + width, top + 1, top + height),
    line('DIRECTION_OF_SEGMENT_X-AXIS', ...frameOf(plane)(unit(panel.columnStep))),
    line('DIRECTION_OF_SEGMENT_Y-AXIS', ...frameOf(plane)(unit(panel.rowStep))),
    `${line('SEGMENT_ORGX', x)} ${line('SEGMENT_ORGY', y)}`,
    line('SEGMENT_DISTANCE', distance),
  ];
}

function geometryLines(draft: Draft, geometry: Geometry, panels: Panel[]): string[] {
  const { plane } = placementOf(geometry, draft.calibration.shape);
  const [first = plane] = panels;
  const isWhole = panels.length === 1 && first.height === plane.height && first.width === plane.width;
  const detector = isWhole ? first : plane;
  // dxtbx reads segments only in a frame that is fixed to the detector, which XDS takes as well as any other.
  const frame = isWhole ? laboratory : frameOf(plane);
  const [x, y, distance] = originOf(detector, pixelZero(detector), geometry);
  const sensor = sensorOf(draft.calibration, geometry);
  const overload = largestValid(draft.calibration);
  const polarization = polarizationOf(draft);
  return [
    `! ${draft.credit}. Add DETECTOR, the frames and the scan.`,
    `${line('NX', plane.width)} ${line('NY', plane.height)}`,
    `${line('QX', geometry.pixel2 * 1000)} ${line('QY', geometry.pixel1 * 1000)}`,
    ...(overload === undefined ? [] : [line('OVERLOAD', overload)]),
    ...(sensor ? [line('SENSOR_THICKNESS', sensor.thickness * 1000)] : []),
    ...(sensor?.attenuation && sensor.material !== 'Si' ? [line('SILICON', sensor.attenuation / 1000)] : []),
    line('DIRECTION_OF_DETECTOR_X-AXIS', ...frame(unit(detector.columnStep))),
    line('DIRECTION_OF_DETECTOR_Y-AXIS', ...frame(unit(detector.rowStep))),
    line('DETECTOR_DISTANCE', distance),
    '! The foot of the normal, not the direct beam.',
    `${line('ORGX', x)} ${line('ORGY', y)}`,
    line('INCIDENT_BEAM_DIRECTION', ...frame([0, 0, 1])),
    ...(geometry.wavelength === null ? [] : [line('X-RAY_WAVELENGTH', geometry.wavelength * 1e10)]),
    ...(polarization
      ? [
          line('FRACTION_OF_POLARIZATION', polarization.fraction),
          line('POLARIZATION_PLANE_NORMAL', ...frame(polarization.normal)),
        ]
      : []),
    '! Not calibrated: a horizontal axis across the beam. Check it and its sign.',
    line('ROTATION_AXIS', ...frame([0, 1, 0])),
    ...(isWhole ? [] : panels.flatMap((panel) => segmentLines(panel, plane, geometry))),
  ];
}

function maskLines({ calibration: { mask, shape } }: Draft): string[] {
  if (!mask) return [];
  const rectangles = maskedRectangles(mask, shape[1], { top: 0, left: 0, height: shape[0], width: shape[1] });
  // The bounds count from 1, and both are outside the rectangle.
  return [
    '',
    ...rectangles.map(({ top, left, height, width }) =>
      line('UNTRUSTED_RECTANGLE', left, left + width + 1, top, top + height + 1),
    ),
  ];
}

export function draftXds(draft: Draft): void {
  const geometry = draft.requireGeometry();
  const panels = panelsFor(draft, geometry, 'one');
  loseFeatures(draft, geometry, 'parallax');
  loseMaps(draft, 'dark', 'flat');
  if (sensorOf(draft.calibration, geometry)) {
    draft.warnings.push('XDS makes a parallax correction of its own from SENSOR_THICKNESS.');
  }
  draft.addText('geometry', 'XDS.INP', () => [...geometryLines(draft, geometry, panels), ...maskLines(draft)]);
}
