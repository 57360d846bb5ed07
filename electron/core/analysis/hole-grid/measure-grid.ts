import { FiducialError } from '../../../model/errors.ts';
import { medianOf } from '../../../model/median.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Point, Shape } from '../../../model/recipe.ts';
import type { GridMeasurement } from '../../../model/summaries/hole-grid.ts';
import type { GridImage } from '../../base/native/distortion.ts';
import type { Control } from '../../base/native/run-native.ts';
import { requireUnfolded } from '../../correct/corrections/distortion-builder.ts';
import { distortionOfSpline } from '../../instrument/distortion/frames-spline.ts';
import { formatSpline } from '../../instrument/distortion/spline-file.ts';
import { cross, findHoles, type Hole, type HoleGrid } from './find-holes.ts';
import { fitField, type Field, type Sample } from './fit-field.ts';

const [fewestHoles, fewestLines] = [25, 4];
const rejectionRounds = 4;
/** A hole is left out beyond this many median residuals, but never within this many pixels. */
const [outlierMedians, outlierPixels] = [4, 0.05];

/** In metres. One of them is known. */
export interface KnownScale {
  holePitch: number | null;
  pixelSize: [number, number] | null;
}

const sizeOf = ({ row, column }: Point): number => Math.hypot(row, column);
const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const largestOf = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

function requireEnough(holes: Hole[] | undefined, source: string): asserts holes {
  const lines = Math.min(new Set(holes?.map(({ i }) => i)).size, new Set(holes?.map(({ j }) => j)).size);
  if (holes && holes.length >= fewestHoles && lines >= fewestLines) return;
  const found = holes ? `A grid of ${holes.length}` : 'No regular grid';
  throw new FiducialError(
    'unsupported-file',
    `${source}: too few holes. ${found} was found, and a fit needs ${fewestHoles} in at least ${fewestLines} rows and ` +
      `columns. Holes that are saturated, masked or cut by the edge do not count.`,
  );
}

/** Between the grid's axes: the nearest to what was seen of 60°, 90° and 120°. */
function angleOf([a, b]: HoleGrid['axes'], [pixel1, pixel2]: [number, number]): number {
  const seen = Math.atan2(
    cross(a, b) * pixel1 * pixel2,
    a.row * b.row * pixel1 ** 2 + a.column * b.column * pixel2 ** 2,
  );
  return (Math.min(Math.max(Math.round(seen / (Math.PI / 6)), 2), 4) * Math.PI) / 6;
}

interface IdealGrid {
  samples: Sample[];
  fittedPitch: number;
}

/** Lays the ideal grid over the holes by least squares: shifted, turned and, unless `heldPitch` is given, scaled. */
function shiftsToIdeal(
  holes: Hole[],
  angle: number,
  [pixel1, pixel2]: [number, number],
  heldPitch: number | null,
): IdealGrid {
  const centred = (values: number[]): number[] => {
    const mean = meanOf(values);
    return values.map((value) => value - mean);
  };
  const [u, v] = [
    centred(holes.map(({ i, j }) => i + j * Math.cos(angle))),
    centred(holes.map(({ j }) => j * Math.sin(angle))),
  ];
  const [y, x] = [centred(holes.map(({ row }) => row * pixel1)), centred(holes.map(({ column }) => column * pixel2))];
  const pairs = holes.map((hole, k) => ({ hole, u: u[k] ?? NaN, v: v[k] ?? NaN, y: y[k] ?? NaN, x: x[k] ?? NaN }));
  const along = meanOf(pairs.map(({ u, v, y, x }) => u * y + v * x));
  const across = meanOf(pairs.map(({ u, v, y, x }) => u * x - v * y));
  const fittedPitch = Math.hypot(along, across) / meanOf(pairs.map(({ u, v }) => u * u + v * v));
  const [cosine = NaN, sine = NaN] = [along, across].map(
    (part) => ((heldPitch ?? fittedPitch) * part) / Math.hypot(along, across),
  );
  const samples = pairs.map(({ hole: { row, column }, u, v, y, x }) => ({
    row,
    column,
    shift: { row: (cosine * u - sine * v - y) / pixel1, column: (sine * u + cosine * v - x) / pixel2 },
  }));
  return { samples, fittedPitch };
}

function noticesAbout(
  { holes, axes }: HoleGrid,
  [rows, columns]: Shape,
  pixelSize: number[],
  rmsPixels: number,
): Notice[] {
  const share = (holes.length * cross(...axes)) / (rows * columns);
  const [pixel1 = 1, pixel2 = 1] = pixelSize;
  const steps = axes.map(({ row, column }) => Math.hypot(row * pixel1, column * pixel2));
  const stretch = Math.max(...steps) / Math.min(...steps) - 1;
  return [
    share < 0.7 &&
      warning(
        'hole-grid',
        `The holes cover only ${Math.round(100 * share)}% of the detector. Elsewhere the spline is not measured.`,
      ),
    stretch > 0.1 &&
      warning(
        'hole-grid',
        `The holes are ${Math.round(100 * stretch)}% further apart one way than the other, which is taken as distortion.`,
      ),
    rmsPixels > 0.3 &&
      warning(
        'hole-grid',
        `The holes scatter by ${rmsPixels.toFixed(2)} px RMS about the field. Check the residuals for a pattern.`,
      ),
  ].filter((notice) => typeof notice === 'object');
}

/** Finds and indexes the holes in an image, and fits the spline that takes them to a perfect grid. */
export async function measureGrid(
  image: Omit<GridImage, 'isDark'>,
  source: string,
  known: KnownScale,
  context: Control = {},
): Promise<GridMeasurement> {
  const shape: Shape = [image.rows, image.columns];
  const grid = await findHoles(image, fewestHoles, context);
  requireEnough(grid?.holes, source);
  const pixelSize = known.pixelSize ?? [1, 1];
  const heldPitch = known.pixelSize && known.holePitch;
  const angle = angleOf(grid.axes, pixelSize);

  const fit = async (holes: Hole[]): Promise<IdealGrid & Field> => {
    const ideal = shiftsToIdeal(holes, angle, pixelSize, heldPitch);
    return { ...ideal, ...(await fitField(ideal.samples, shape, context.signal)) };
  };
  let holes = grid.holes;
  let field = await fit(holes);
  for (let round = 0; round < rejectionRounds; round++) {
    const sizes = field.residuals.map(sizeOf);
    // The worst go first, since they drag their neighbours' residuals up too.
    const limit = Math.max(
      outlierMedians * medianOf(sizes),
      outlierPixels,
      round < rejectionRounds - 1 ? largestOf(sizes) / 3 : 0,
    );
    if (largestOf(sizes) <= limit) break;
    holes = holes.filter((_, k) => (sizes[k] ?? NaN) <= limit);
    requireEnough(holes, source);
    field = await fit(holes);
  }

  const { samples, residuals, fittedPitch, rowShift, columnShift } = field;
  if (heldPitch && Math.abs(fittedPitch / heldPitch - 1) > 0.1) {
    const [seen, given] = [fittedPitch, heldPitch].map((pitch) => Number((pitch * 1e3).toPrecision(4)));
    throw new FiducialError(
      'bad-option',
      `${source}: with this pixel size the holes are ${seen} mm apart, not ${given} mm. Check both.`,
    );
  }
  const rmsPixels = Math.sqrt(meanOf(residuals.map((residual) => sizeOf(residual) ** 2)));
  if (!(rmsPixels < 0.04 * Math.min(...grid.axes.map(sizeOf)))) {
    throw new FiducialError(
      'untrustworthy',
      `${source}: no smooth field fits the holes, which scatter by ${rmsPixels.toFixed(2)} px RMS.`,
    );
  }

  const holePitch = known.holePitch ?? fittedPitch;
  const [pixel1, pixel2] = known.pixelSize ?? [holePitch / fittedPitch, holePitch / fittedPitch];
  const region = { left: 0, top: 0, right: image.columns, bottom: image.rows };
  const spline = { region, holePitch, pixel1, pixel2, rowShift, columnShift };
  requireUnfolded(distortionOfSpline(spline, shape), source, shape, [
    { top: 0, left: 0, height: image.rows, width: image.columns },
  ]);
  const kept = new Set(holes);
  return {
    holes: samples.map((sample, k) => ({ ...sample, residual: residuals[k] ?? sample.shift })),
    rejected: grid.holes.filter((hole) => !kept.has(hole)).map(({ row, column }) => ({ row, column })),
    lattice: Math.abs(Math.cos(angle)) < 0.1 ? 'square' : 'hexagonal',
    ...{ holePitch, pixel1, pixel2, rmsPixels },
    largestResidual: largestOf(residuals.map(sizeOf)),
    largestShift: largestOf(samples.map(({ shift }) => sizeOf(shift))),
    spline: formatSpline(spline),
    notices: noticesAbout(grid, shape, pixelSize, rmsPixels),
  };
}
