import { FiducialError } from '../../../model/errors.ts';
import { hasFreePanels, reversedAxes } from '../../../model/geometry/detector.ts';
import { geometryOf, poniOf, type Poni } from '../../../model/geometry/poni.ts';
import { formatInput, wholeFile } from '../../../model/input.ts';
import { warning, type Notice } from '../../../model/notice.ts';
import type { Recipe, Shape } from '../../../model/recipe.ts';
import { isSame } from '../../../model/same.ts';
import { keyOf, Memo } from '../../base/memo.ts';
import { native } from '../../base/native/addon.ts';
import type { PixelBox } from '../../base/native/distortion.ts';
import type { Distortion } from '../../base/native/geometry.ts';
import type { DetectorModel } from '../../instrument/catalogue/catalogue.ts';
import { modulesOf } from '../../instrument/catalogue/gaps.ts';
import { readDisplacement } from '../../instrument/distortion/displacement-maps.ts';
import { distortionWith } from '../../instrument/distortion/fitted-field.ts';
import {
  distortionOfSpline,
  filedSpline,
  offsetsOf,
  splineFileOf,
  type DistortionSettings,
  type FramesSpline,
} from '../../instrument/distortion/frames-spline.ts';
import type { PartInput, PartResult } from '../opening/part.ts';

interface Built {
  distortion: Distortion;
  spline?: FramesSpline;
  files: string[];
}

/** The parts of the frame within which the distortion is smooth. Only a displacement map can jump between modules. */
export function smoothParts(recipe: DistortionSettings, [height, width]: Shape, model?: DetectorModel): PixelBox[] {
  const hasMaps = (recipe.distortion.enabled && recipe.distortion.spline === null) || offsetsOf(recipe) !== undefined;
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
    const fold = native.findFold({ rows, columns, box, distortion });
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
  const spline = filedSpline(recipe, shape);
  if (spline) return { spline, distortion: distortionOfSpline(spline.spline, shape), files: [spline.file] };
  const offsets = offsetsOf(recipe);
  const { rowDisplacement, columnDisplacement } = recipe.distortion;
  const reversed = reversedAxes(recipe.geometry?.detector ?? { orientation: 3 });
  const scaleOf = (isReversed: boolean): number => (offsets ? (isReversed ? 0.01 : -0.01) : 1);
  const row = await readDisplacement(offsets?.rows ?? rowDisplacement, shape, boxes, scaleOf(reversed.rows));
  const column = await readDisplacement(
    offsets?.columns ?? columnDisplacement,
    shape,
    boxes,
    scaleOf(reversed.columns),
  );
  return { distortion: { row: row.corners, column: column.corners }, files: [...row.files, ...column.files] };
}

/** A geometry for the unbinned detector serves binned frames too, with larger pixels. */
function geometryUnder({ spline, file, binning }: FramesSpline, geometry: Poni, shape: Shape): [Poni, Notice[]] {
  const { pixel1, pixel2 } = spline;
  const isNear = (size: number, other: number, tolerance: number): boolean => Math.abs(size / other - 1) < tolerance;
  const hasPixels = ([down, across]: Shape, tolerance: number): boolean =>
    isNear(geometry.pixel1 * down, pixel1, tolerance) && isNear(geometry.pixel2 * across, pixel2, tolerance);
  if (hasPixels([1, 1], 1e-5))
    return [geometry.shape && binning.some((bin) => bin > 1) ? { ...geometry, shape } : geometry, []];
  if (hasPixels(binning, 1e-5)) return [{ ...geometry, pixel1, pixel2, shape }, []];
  const sizes = (...metres: number[]): string => metres.map((size) => Number((size * 1e6).toPrecision(7))).join(' × ');
  const differing = warning(
    'pixel-size-differs',
    `gives these frames pixels of ${sizes(pixel1, pixel2)} µm, but the geometry has ` +
      `${sizes(geometry.pixel1, geometry.pixel2)} µm. The geometry's are used, so check that it was made with this spline.`,
    { file },
  );
  return [geometry, [differing]];
}

export class DistortionBuilder {
  private readonly built = new Memo<Built>();

  /** `recipe` is the one to go on with. */
  async build({ recipe, opened, shape }: PartInput): Promise<PartResult & { distortion?: Distortion; recipe: Recipe }> {
    const { geometry, ...result } = await this.forFrames(recipe, shape, opened.recognised.model);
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
    const offsets = offsetsOf(recipe);
    const inputs = offsets
      ? [offsets.rows, offsets.columns]
      : splineFile === null && own.enabled
        ? [own.rowDisplacement, own.columnDisplacement]
        : [splineFile === null ? null : wholeFile(splineFile)];
    const field = geometry?.detector.fittedField;
    if (inputs.every((input) => input === null) && !field) return { geometry, files: [], notices: [] };

    const boxes = smoothParts(recipe, shape, model);
    const orientation = geometry?.detector.spline === splineFile ? geometry.detector.orientation : 3;
    const key = keyOf([shape, boxes, own.binning, orientation, field, offsets], ...inputs);
    const { distortion, spline, files } = await this.built.get([key], async () => {
      const filed = inputs.some((input) => input !== null) ? await buildDistortion(recipe, shape, boxes) : undefined;
      const built = field
        ? { files: [], ...filed, distortion: distortionWith(field, shape, filed?.distortion) }
        : filed;
      if (!built) throw new Error('A distortion needs a source.');
      requireUnfolded(
        built.distortion,
        inputs
          .filter((input) => input !== null)
          .map(formatInput)
          .join(' and ') || 'The fitted distortion',
        shape,
        boxes,
      );
      return built;
    });

    const notices: Notice[] = [];
    if (spline && own.binning === null && spline.binning[0] > 1) {
      notices.push(
        warning(
          'binning-assumed',
          `is for a larger detector, so the frames are taken as binned ${spline.binning.join(' × ')}.`,
          { file: spline.file },
        ),
      );
    }
    if (geometry?.detector.spline && geometry.detector.spline !== splineFile) {
      notices.push(
        warning(
          'spline-replaced',
          `its spline ${geometry.detector.spline} is replaced by the distortion that was chosen.`,
          { file: geometry.source },
        ),
      );
    }
    if (geometry?.detector.offsets && !offsets) {
      const text = 'its tables of pixel offsets are replaced by the distortion that was chosen.';
      notices.push(warning('spline-replaced', text, { file: geometry.source }));
    }
    if (!spline || !geometry) return { distortion, spline, geometry, files, notices };
    const [adjusted, doubts] = geometryUnder(spline, poniOf(geometry), shape);
    if (hasFreePanels(geometry.detector) && !isSame([adjusted.pixel1, adjusted.pixel2], geometry.detector.pixelSize)) {
      throw new FiducialError(
        'bad-option',
        `${geometry.source}: describes the unbinned detector, and free panels cannot be binned. ` +
          "Give their rectangles and pixel sizes in the frames' own pixels.",
      );
    }
    return { distortion, spline, geometry: geometryOf(adjusted, geometry), files, notices: [...notices, ...doubts] };
  }
}
