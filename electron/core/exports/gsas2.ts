// GSAS-II's image controls and its mask. It runs each value as Python, and stops at a blank line.
import { geometryOf, type Poni } from '../../model/geometry/poni.ts';
import { warning } from '../../model/notice.ts';
import { rowOrderMarks } from '../frames/formats/fit2d-mask.ts';
import { formatRemarks } from '../instrument/files/remarks.ts';
import { closestPoni } from './closest-geometry.ts';
import { largestValid } from './detector-facts.ts';
import { flipRows } from './image-files.ts';
import { loseAzimuth, loseMaps, loseSmallPatches } from './losses.ts';
import { decimal } from './panels.ts';
import type { PlannedExport } from './planned-export.ts';
import { maskedPatches, overlapping, type Patch } from './rectangles.ts';
import { tiltedValuesOf } from './tilted-values.ts';

/** With a point in it, so that Python takes it for a float. */
const float = (value: number): string => decimal(value).replace(/^-?\d+$/, '$&.0');
const list = (items: string[]): string => `[${items.join(', ')}]`;
const withinTurn = (degrees: number): number => ((degrees % 360) + 360) % 360;

function headOf({ content: { shape }, credit }: PlannedExport, { pixel1, pixel2 }: Poni, isFlipped: boolean): string[] {
  const remarks = { rows: shape[0], columns: shape[1], pixel1, pixel2, flipped: Number(isFlipped) };
  return [`# ${credit}`, `# ${formatRemarks(remarks)}`];
}

function addControls(planned: PlannedExport, source: Poni, isFlipped: boolean): void {
  const { geometry, mirror, values, turn } = tiltedValuesOf(planned, source, isFlipped);
  if (mirror) loseAzimuth(planned, geometryOf(source), 'the sense of the azimuth', mirror);
  const { pixel1, pixel2, distance, wavelength } = geometry;
  planned.addText('geometry', 'geometry.imctrl', () => [
    ...headOf(planned, source, isFlipped),
    ...planned.comments('#'),
    'type:PWDR',
    ...(wavelength === null ? [] : [`wavelength:${float(wavelength * 1e10)}`]),
    `distance:${float(distance * 1000)}`,
    `center:${list([values.centreX * pixel2 * 1000, values.centreY * pixel1 * 1000].map(float))}`,
    `tilt:${float(values.tilt)}`,
    `rotation:${float(values.tilt > 0 ? withinTurn(values.tiltPlaneRotation - 90) : 0)}`,
    `azmthOff:${float(withinTurn((turn * 180) / Math.PI + 180) - 180)}`,
    'DetDepth:0.0',
  ]);
  const sizes = [pixel2, pixel1].map((size) => Number((size * 1e6).toPrecision(7))).join(' by ');
  const arm = planned.content.header?.armAngle?.value
    ? ' Set its detector 2-theta to 0, since the tilt holds the arm.'
    : '';
  planned.notices.push(
    warning('receiver', `GSAS-II's file has no pixel size. Check that it takes ${sizes} µm for these frames.${arm}`),
  );
}

/** Down the right side and up the left, along the pixels' edges, and back to the start. */
function outlineOf({ steps }: Patch): [number, number][] {
  const side = (across: (step: Patch['steps'][0]) => number): [number, number][] =>
    steps.flatMap((step): [number, number][] => [
      [across(step), step.top],
      [across(step), step.top + step.height],
    ]);
  const corners = [...side(({ left, width }) => left + width), ...side(({ left }) => left).reverse()];
  return [...corners, ...corners.slice(0, 1)];
}

/** Its lists of whole rows and columns are not used, because it fails on one that ends a block of its integration. */
function addMask(planned: PlannedExport, source: Poni, mask: Uint8Array, isFlipped: boolean): void {
  const { shape } = planned.content;
  const whole = { top: 0, left: 0, height: shape[0], width: shape[1] };
  const {
    patches: [patches = []],
    leftOut,
  } = maskedPatches(isFlipped ? flipRows(mask, shape) : mask, shape[1], [whole], overlapping);
  loseSmallPatches(planned, mask, leftOut);
  const [height, width] = [source.pixel1 * 1000, source.pixel2 * 1000];
  const place = (column: number, row: number): string[] => [float(column * width), float(row * height)];
  const spot = ({ steps: [{ top, left }] }: Patch): string =>
    list([...place(left + 0.5, top + 0.5), float(Math.min(height, width) / 2)]);
  const polygon = (patch: Patch): string => list(outlineOf(patch).map((corner) => list(place(...corner))));
  const most = largestValid(planned.content) ?? 2 ** 31 - 1;
  planned.addText('mask', 'mask.immask', () => [
    ...headOf(planned, source, isFlipped),
    ...(isFlipped ? [`# ${rowOrderMarks.reversed}`] : []),
    `Points:${list(patches.filter(({ pixels }) => pixels === 1).map(spot))}`,
    ...['Rings:[]', 'Arcs:[]'],
    `Polygons:${list(patches.filter(({ pixels }) => pixels > 1).map(polygon))}`,
    ...['Xlines:[]', 'Ylines:[]', 'Frames:[]'],
    `Thresholds:[(0, ${most}), [0, ${most}]]`,
  ]);
  if (Math.abs(height / width - 1) < 1e-6) return;
  const text = 'The pixels are not square, and some releases of GSAS-II exchange their sizes when they apply a mask.';
  planned.notices.push(warning('receiver', `${text} Check its integration.`));
}

export function planGsas2(planned: PlannedExport): void {
  const { mask } = planned.content;
  const [source, isFlipped] = [closestPoni(planned), planned.settings.flipRows ?? false];
  planned.warnOfNoWavelength();
  addControls(planned, source, isFlipped);
  if (mask) addMask(planned, source, mask, isFlipped);
  loseMaps(planned, 'dark', 'flat');
}
