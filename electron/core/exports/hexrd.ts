// HEXRD's instrument file. Lengths are in millimetres, and a panel is placed by its middle, with its first row on top.
import { FiducialError } from '../../model/errors.ts';
import { cross, dot, lengthOf, scaled, unit, type Vector } from '../../model/geometry/vector.ts';
import { photonEnergy } from '../instrument/attenuation.ts';
import { middleOf } from '../instrument/files/geometry/described.ts';
import { largestValid } from './detector-facts.ts';
import { writeValidPixels } from './image-files.ts';
import { loseMaps } from './losses.ts';
import { decimal, imgCif, panelsFor, type ExportedPanel } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';

const list = (values: number[]): string => `[${values.map(decimal).join(', ')}]`;

/** The turn that takes the laboratory's axes to these, as its axis times its angle. */
function turnTo(x: Vector, y: Vector, z: Vector): Vector {
  // Each row is the quaternion times one of its own parts, so the one with the largest part is the most exact.
  const rows = [
    [1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
    [y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]],
    [z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]],
    [x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]],
  ];
  const [cosine = 1, ...rest] = rows.find((row, part) => (row[part] ?? 0) >= 0.99) ?? [];
  const axis = scaled(rest as Vector, cosine < 0 ? -1 : 1);
  return lengthOf(axis) > 0 ? scaled(unit(axis), 2 * Math.atan2(lengthOf(axis), Math.abs(cosine))) : axis;
}

function panelLines(planned: PlannedExport, panel: ExportedPanel, name: string, buffer: string | undefined): string[] {
  const { top, left, height, width, rowStep, columnStep, pixelSize } = panel;
  const { shape } = planned.content;
  const [x, y] = [imgCif(unit(columnStep)), imgCif(scaled(unit(rowStep), -1))];
  const isWhole = height === shape[0] && width === shape[1];
  const saturation = largestValid(planned.content);
  return [
    `  ${name}:`,
    '    detector_type: planar',
    // Panels with a region share the image of their group.
    ...(isWhole ? [] : ['    group: detector']),
    '    pixels:',
    `      rows: ${height}`,
    `      columns: ${width}`,
    `      size: ${list(pixelSize.map((size) => size * 1000))}`,
    ...(isWhole ? [] : [`      roi: ${list([top, left])}`]),
    ...(saturation === undefined ? [] : [`    saturation_level: ${saturation}`]),
    `    buffer: ${buffer === undefined ? '[0.0, 0.0]' : `!include ${buffer}`}`,
    '    transform:',
    `      tilt: ${list(turnTo(x, y, cross(x, y)))}`,
    `      translation: ${list(imgCif(scaled(middleOf(panel), 1000)))}`,
  ];
}

export function planHexrd(planned: PlannedExport): void {
  const geometry = planned.requireGeometry();
  const { mask, shape } = planned.content;
  const panels = panelsFor(planned, geometry, 'one', ['parallax']);
  if (panels.some(({ rowStep, columnStep, normal }) => dot(cross(rowStep, columnStep), normal) > 0)) {
    throw new FiducialError(
      'bad-option',
      `${geometry.source}: has panels of both hands, and HEXRD finds no ray on one that is mirrored.`,
    );
  }
  if (panels.some(({ groups }) => groups.length > 0))
    planned.omit("the panels' groups: each panel is written with its whole pose");
  loseMaps(planned, 'dark', 'flat');

  const isOne = panels.length === 1;
  const number = (index: number): string => String(index).padStart(String(panels.length - 1).length, '0');
  const bufferOf = (index: number): string => `valid-pixels${isOne ? '' : `-${number(index)}`}.npy`;
  const { wavelength } = geometry.beam;
  planned.addText('geometry', 'instrument.yml', () => [
    `# ${planned.credit}`,
    ...planned.comments('#'),
    'id: instrument',
    'beam:',
    `  energy: ${wavelength === null ? 'null' : decimal(photonEnergy(wavelength))}`,
    '  vector:',
    '    azimuth: 90.0',
    '    polar_angle: 90.0',
    'detectors:',
    ...panels.flatMap((panel, index) =>
      panelLines(planned, panel, isOne ? 'detector' : `detector_${number(index)}`, mask && bufferOf(index)),
    ),
    'oscillation_stage:',
    '  chi: 0.0',
    '  translation: [0.0, 0.0, 0.0]',
  ]);
  if (!mask) return;
  panels.forEach((panel, index) => {
    planned.add(isOne ? 'mask' : `buffer${number(index)}`, bufferOf(index), (file) =>
      writeValidPixels(file, mask, shape[1], panel),
    );
  });
}
