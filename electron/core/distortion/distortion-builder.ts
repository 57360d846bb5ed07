import { FiducialError } from '../../contract/errors.ts';
import type { Geometry, Recipe, Shape } from '../../contract/recipe.ts';
import type { DetectorModel } from '../detectors/catalogue.ts';
import { modulesOf } from '../detectors/gaps.ts';
import { distortionKernels, type PixelBox } from '../native/distortion.ts';
import type { Distortion } from '../native/geometry.ts';
import { keyOf, Memo } from '../recipe/memo.ts';
import type { PartInput, PartResult } from '../recipe/part.ts';
import { readDisplacement } from './displacement-maps.ts';
import {
  distortionOfSpline,
  splineFileOf,
  splineForFrames,
  type DistortionSettings,
  type FramesSpline,
} from './frames-spline.ts';

interface Built {
  distortion: Distortion;
  spline?: FramesSpline;
  files: string[];
}

/** The parts of the frame within which the distortion is smooth. Only a displacement map can jump between modules. */
export function smoothParts(recipe: DistortionSettings, [height, width]: Shape, model?: DetectorModel): PixelBox[] {
  const hasMaps = recipe.distortion.enabled && recipe.distortion.spline === null;
  const boxes = hasMaps && model ? modulesOf(model) : [];
  return boxes.length > 0 ? boxes : [{ top: 0, left: 0, height, width }];
}

export function requireUnfolded(
  distortion: Distortion,
  source: string,
  [rows, columns]: Shape,
  boxes: PixelBox[],
): void {
  for (const box of boxes) {
    const fold = distortionKernels.findFold({ rows, columns, box, distortion });
    if (!fold) continue;
    const corners = [0, 1, columns + 1, columns + 2].map((step) => fold.row * (columns + 1) + fold.column + step);
    const isFinite = corners.every((at) =>
      Number.isFinite((distortion.row[at] ?? NaN) + (distortion.column[at] ?? NaN)),
    );
    const where = `row ${fold.row}, column ${fold.column}`;
    throw new FiducialError(
      'unsupported-file',
      isFinite
        ? `${source}: the mapping folds over at ${where}, so two pixels would lie in one place.`
        : `${source}: the displacement near ${where} is not a number.`,
    );
  }
}

async function buildDistortion(recipe: DistortionSettings, shape: Shape, boxes: PixelBox[]): Promise<Built> {
  const spline = splineForFrames(recipe, shape);
  if (spline) return { spline, distortion: distortionOfSpline(spline.spline, shape), files: [spline.file] };
  const row = await readDisplacement(recipe.distortion.rowDisplacement, shape, boxes);
  const column = await readDisplacement(recipe.distortion.columnDisplacement, shape, boxes);
  return { distortion: { row: row.corners, column: column.corners }, files: [...row.files, ...column.files] };
}

/** A geometry for the unbinned detector serves binned frames too, with larger pixels. */
function geometryUnder(
  { spline, file, binning }: FramesSpline,
  geometry: Geometry,
  shape: Shape,
): [Geometry, string[]] {
  const { pixel1, pixel2 } = spline;
  const isNear = (size: number, other: number, tolerance: number): boolean => Math.abs(size / other - 1) < tolerance;
  const hasPixels = ([down, across]: Shape, tolerance: number): boolean =>
    isNear(geometry.pixel1 * down, pixel1, tolerance) && isNear(geometry.pixel2 * across, pixel2, tolerance);
  if (hasPixels([1, 1], 1e-5))
    return [geometry.shape && binning.some((bin) => bin > 1) ? { ...geometry, shape } : geometry, []];
  if (hasPixels(binning, 1e-5)) return [{ ...geometry, pixel1, pixel2, shape }, []];
  const sizes = (...metres: number[]): string => metres.map((size) => Number((size * 1e6).toPrecision(7))).join(' × ');
  const warning =
    `${file}: gives these frames pixels of ${sizes(pixel1, pixel2)} µm, but the geometry has ` +
    `${sizes(geometry.pixel1, geometry.pixel2)} µm. The geometry's are used, so check that it was made with this spline.`;
  return [geometry, [warning]];
}

export class DistortionBuilder {
  private readonly built = new Memo<Built>();

  /** `recipe` is the one to go on with. */
  async build({ recipe, opened, shape }: PartInput): Promise<PartResult & { distortion?: Distortion; recipe: Recipe }> {
    const { geometry, ...result } = await this.forFrames(recipe, shape, opened.survey.model);
    return { ...result, recipe: geometry === recipe.geometry ? recipe : { ...recipe, geometry } };
  }

  /** Needs no series. `geometry` has the pixel size of the frames, if they are binned. */
  async forFrames(
    recipe: DistortionSettings,
    shape: Shape,
    model?: DetectorModel,
  ): Promise<PartResult & Partial<Built> & Pick<Recipe, 'geometry'>> {
    const { distortion: own, geometry } = recipe;
    const splineFile = splineFileOf(recipe);
    const inputs = splineFile === null && own.enabled ? [own.rowDisplacement, own.columnDisplacement] : [splineFile];
    if (inputs.every((input) => input === null)) return { geometry, files: [], warnings: [] };

    const boxes = smoothParts(recipe, shape, model);
    const orientation = geometry?.spline === splineFile ? geometry.orientation : 3;
    const key = keyOf([shape, boxes, own.binning, orientation], ...inputs);
    const { distortion, spline, files } = await this.built.get([key], async () => {
      const built = await buildDistortion(recipe, shape, boxes);
      requireUnfolded(built.distortion, inputs.filter((input) => input !== null).join(' and '), shape, boxes);
      return built;
    });

    const warnings: string[] = [];
    if (spline && own.binning === null && spline.binning[0] > 1) {
      warnings.push(
        `${spline.file}: is for a larger detector, so the frames are taken as binned ${spline.binning.join(' × ')}.`,
      );
    }
    if (geometry?.spline && geometry.spline !== splineFile) {
      warnings.push(`${geometry.source}: its spline ${geometry.spline} is replaced by the distortion that was chosen.`);
    }
    if (!spline || !geometry) return { distortion, spline, geometry, files, warnings };
    const [adjusted, doubts] = geometryUnder(spline, geometry, shape);
    return { distortion, spline, geometry: adjusted, files, warnings: [...warnings, ...doubts] };
  }
}
